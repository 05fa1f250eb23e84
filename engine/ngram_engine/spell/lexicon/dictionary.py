"""Which words to doubt, and the few words that each is likeliest to stand for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64, U8
from ngram_engine.runtime.parallel import ranges
from ngram_engine.spell.lexicon.compounds import take_apart
from ngram_engine.spell.lexicon.known_words import Lexicon, Neighbours, Standing
from ngram_engine.spell.lexicon.letters import code_points
from ngram_engine.spell.lexicon.typing_model import TypingCosts, TypingModel

MOST_CANDIDATES = 8
_FAR_BEHIND = 4.5  # log10: no context makes up for this much
_NEVER_MET = -8.7  # log10 probability
_BATCH = 4096  # words searched for at once, to bound the memory of their pairs


class TypoWeights(NamedTuple):
    """In log10, from tests/benchmarks/fit_typo_weights.py."""

    # For a candidate:
    frequency: float = 0.78
    name: float = -1.07  # in place of a word without a capital
    context: float = 0.6  # as the n-grams have for confusable words
    # For the word as written:
    letters: float = 0.03
    length: float = -4.03
    listed: float = 0.13  # for its frequency, where a list has it
    rare: float = -2.57
    obscure: float = -2.64
    heard: float = -2.72
    derived: float = -3.02
    unlisted: float = -3.05
    capital: float = 0.73


class Readings(NamedTuple):
    """Doubted words, and the candidates for each, best first."""

    words: list[str]
    standings: U8
    log_probs: F64
    spellings: F64  # log10 chance that a new word is spelled so
    candidates: Neighbours


class Dictionary:
    """Several lexicons as one. The first is the language's."""

    def __init__(self, lexicons: list[Lexicon], *, english: bool) -> None:
        self.english = english
        self.weights, self.typing = TypoWeights(), TypingModel(TypingCosts())
        self._lexicons = lexicons

    def look_up(self, words: Sequence[str]) -> tuple[U8, F64]:
        standings, log_probs = zip(*(each.look_up(words) for each in self._lexicons), strict=True)
        ranks = np.where(np.array(standings) == Standing.ACCEPTED, Standing.RIGHT, standings)
        return ranks.min(0).astype(np.uint8), np.max(log_probs, 0)

    def read(self, words: list[str]) -> Readings:
        standings, log_probs = self.look_up(words)
        shortlists = []
        for start, stop in ranges(len(words), _BATCH):
            batch, some = words[start:stop], standings[start:stop]
            derived, spaced = take_apart(batch, self.look_up)
            some[derived & (some == Standing.UNLISTED)] = Standing.DERIVED
            found = _joined([spaced, *(lexicon.near(batch) for lexicon in self._lexicons)])
            frequency, typing, _ = self.for_candidates(batch, found)
            found = found.take(_leaders(found.asked, frequency + typing))
            shortlists.append(found._replace(asked=found.asked + start))
        spellings = self._lexicons[0].as_new_words(words)
        return Readings(words, standings, log_probs, spellings, _joined(shortlists))

    def for_candidates(self, words: list[str], found: Neighbours) -> tuple[F64, F64, np.ndarray]:
        """The log10 evidence of frequency and of typing, and which candidates are names."""
        meant = code_points(found.words, max(map(len, found.words), default=0) + 2)
        capitals = meant - np.uint32(ord("A")) < 26
        names = capitals.any(1) & (meant[:, 1] != ord("'"))
        meant[capitals] += ord("a") - ord("A")
        costs = self.typing.cost(words, found.asked, meant, found.sound_edits)
        return self.weights.frequency * found.log_probs, -costs, names

    def for_written(self, readings: Readings) -> F64:
        """The log10 evidence that each word is right as it is."""
        w = self.weights
        by_standing = np.array([0, w.rare, 0, w.obscure, w.heard, w.derived, w.unlisted])
        lengths = np.log10(np.fromiter(map(len, readings.words), float))
        listed = np.maximum(readings.log_probs - _NEVER_MET, 0)
        spelled = w.letters * readings.spellings + w.length * lengths
        return np.asarray(spelled + w.listed * listed + by_standing[readings.standings])


def _joined(parts: list[Neighbours]) -> Neighbours:
    return Neighbours(*map(np.concatenate, zip(*parts, strict=True)))


def _leaders(asked: I64, scores: F64) -> I64:
    """The best few rows for each word asked about, in its order and then theirs."""
    order = np.argsort(asked * 1000.0 - scores, kind="stable")
    firsts = np.searchsorted(asked[order], asked[order])
    close = scores[order] > scores[order][firsts] - _FAR_BEHIND
    return order[close & (np.arange(len(order)) - firsts < MOST_CANDIDATES)]
