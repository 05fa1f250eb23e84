"""Which words to doubt, and the few words that each is likeliest to stand for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64, U8
from ngram_engine.runtime.parallel import map_parts, ranges
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.lexicon.compounds import could_be_coined, take_apart
from ngram_engine.spell.lexicon.known_words import Lexicon, Neighbours, Standing
from ngram_engine.spell.lexicon.letters import code_points
from ngram_engine.spell.lexicon.typing_model import TypingCosts, TypingModel

MOST_CANDIDATES = 8
_FAR_BEHIND = 4.5  # log10: no context makes up for this much
NEVER_MET = -8.7  # log10 probability
_ANY_KEY = 2.6  # log10 cost of hitting a wrong key, which needs no reason
_BATCH = 2048  # words searched for at once, to bound the memory of their pairs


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
    coined: NDArray[np.bool_]  # it may be made of known parts
    bounds: I64  # word i has the candidates `bounds[i]:bounds[i + 1]`
    candidates: Neighbours
    as_written: F64 = np.empty(0)  # by word: log10 evidence that it is right
    costs: F64 = np.empty(0)  # by candidate: log10, of typing the word for it
    names: NDArray[np.bool_] = np.empty(0, bool)  # by candidate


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

    def read(
        self,
        words: list[str],
        terms: list[Lexicon],
        as_used: Callable[[Sequence[str], F64], F64],
    ) -> Readings:
        """`terms` are offered too, and `as_used` gives the frequencies of the text at hand."""
        standings, log_probs = self.look_up(words)
        if not words:
            none, numbers = np.empty(0, int), np.empty(0)
            nobody = Neighbours(none, np.empty(0, object), numbers, none, none)
            return Readings(words, standings, numbers, numbers, none > 0, bounds_of(none), nobody)

        def shortlist(span: tuple[int, int]) -> tuple[Neighbours, NDArray[np.bool_]]:
            some, their_standings = words[slice(*span)], standings[slice(*span)]
            derived, spaced = take_apart(some, self.look_up)
            their_standings[derived & (their_standings == Standing.UNLISTED)] = Standing.DERIVED
            found = _joined([spaced, *(each.near(some) for each in (*self._lexicons, *terms))])
            lowered = [word.lower() for word in found.words]
            found = found._replace(log_probs=as_used(lowered, found.log_probs))
            scores = self.weights.frequency * found.log_probs - self._costs(some, found)[0]
            found = found.take(_leaders(found.asked, scores))
            return found._replace(asked=found.asked + span[0]), could_be_coined(some, self.look_up)

        shortlists, coined = zip(*map_parts(shortlist, ranges(len(words), _BATCH)), strict=True)
        found, spellings = _joined(shortlists), self._lexicons[0].as_new_words(words)
        bounds = bounds_of(np.bincount(found.asked, minlength=len(words)))
        readings = Readings(
            words, standings, log_probs, spellings, np.concatenate(coined), bounds, found
        )
        return self.weighed(readings)

    def weighed(self, readings: Readings) -> Readings:
        """With the evidence that depends on the weights."""
        words, standings, log_probs, spellings, *_ = readings
        costs, names = self._costs(words, readings.candidates)
        as_written = self._as_written(words, standings, log_probs, spellings)
        return readings._replace(as_written=as_written, costs=costs, names=names)

    def best_odds(self, readings: Readings) -> F64:
        """For each word: the log10 odds of its first candidate, out of context."""
        scores = self.weights.frequency * readings.candidates.log_probs - readings.costs
        firsts = np.where(np.diff(readings.bounds), readings.bounds[:-1], -1)
        return np.asarray(np.append(scores, -np.inf)[firsts] - readings.as_written)

    def _costs(self, words: list[str], found: Neighbours) -> tuple[F64, NDArray[np.bool_]]:
        """The log10 cost of typing each word for its candidates, and which of those are names."""
        meant = code_points(found.words, max(map(len, found.words), default=0) + 2)
        capitals = meant - np.uint32(ord("A")) < 26
        names = capitals.any(1) & (meant[:, 1] != ord("'"))
        meant[capitals] += ord("a") - ord("A")
        costs = self.typing.cost(words, found.asked, meant, found.sound_edits)
        return np.where(found.edits <= 1, np.minimum(costs, (costs + _ANY_KEY) / 2), costs), names

    def _as_written(self, words: list[str], standings: U8, log_probs: F64, spellings: F64) -> F64:
        w = self.weights
        by_standing = np.array([0, w.rare, 0, w.obscure, w.heard, w.derived, w.unlisted])
        spelled = w.letters * spellings + w.length * np.log10(np.fromiter(map(len, words), float))
        listed = np.maximum(log_probs - NEVER_MET, 0)
        return np.asarray(spelled + w.listed * listed + by_standing[standings])


def _joined(parts: Sequence[Neighbours]) -> Neighbours:
    return Neighbours(*map(np.concatenate, zip(*parts, strict=True)))


def _leaders(asked: I64, scores: F64) -> I64:
    """The best few rows for each word asked about, in its order and then theirs."""
    order = np.argsort(asked * 1000.0 - scores, kind="stable")
    firsts = np.searchsorted(asked[order], asked[order])
    close = scores[order] > scores[order][firsts] - _FAR_BEHIND
    return order[close & (np.arange(len(order)) - firsts < MOST_CANDIDATES)]
