"""Which words to doubt, and the few words that each is likeliest to stand for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64, U8
from ngram_engine.spell.choices import bounds_of
from ngram_engine.spell.typos.letters import code_points
from ngram_engine.spell.typos.lexicon import Lexicon, Standing
from ngram_engine.spell.typos.typing_model import Costs, TypingModel

MOST_CANDIDATES = 8
_FAR_BEHIND = 5.0  # log10: no context makes up for this much

_PREFIXES = re.compile(
    r"(?:un|re|non|pre|de|sub|mis|co|anti|bio|geo|eco|neo|over|under|inter|intra|multi|micro|"
    r"macro|nano|neuro|meta|mega|mini|semi|super|hyper|auto|post|pseudo|ultra|cyber|para|poly)"
)
_SUFFIXES = re.compile(r"s|e?d|e?rs?|ly|ness|less|like|ish|able|ful|wise|ism|ists?|i[sz]ed?|ing")
_COMMON_HALF = -6.0  # log10 probability of each half of a compound


class Weights(NamedTuple):
    """What speaks for a doubted word as it is written, in log10. Fitted with `Costs`."""

    frequency: float = 0.7
    letters: float = 0.25
    by_standing: tuple[float, ...] = (0, 0, 0, 0, -1, -1, -2)
    new_word: float = -3.0
    name: float = -0.6  # for suggesting one


class Shortlist(NamedTuple):
    """For word i, rows `bounds[i]:bounds[i + 1]`: itself, then its candidates."""

    bounds: I64
    words: list[str]
    frequency: F64  # log10 evidence
    typing: F64


class Dictionary:
    """Several lexicons as one. The first is the language's."""

    def __init__(self, lexicons: list[Lexicon], *, english: bool) -> None:
        self.english = english
        self.weights, self.typing = Weights(), TypingModel(Costs())
        self._lexicons = lexicons

    def look_up(self, words: Sequence[str]) -> tuple[U8, F64]:
        standings, log_probs = zip(*(each.look_up(words) for each in self._lexicons), strict=True)
        ranks = np.where(np.array(standings) == Standing.ACCEPTED, Standing.RIGHT, standings)
        return ranks.min(0).astype(np.uint8), np.max(log_probs, 0)

    def shortlist(self, words: list[str]) -> tuple[Shortlist, U8]:
        """The candidates, and each word's own standing."""
        standings, listed = self.look_up(words)
        derived, (asked, phrases, log_probs) = self._halves(words)
        standings[derived & (standings == Standing.UNLISTED)] = Standing.DERIVED
        found = [(asked, phrases, log_probs, np.full(len(asked), self.typing.costs.omitted_space))]
        typed, weights = code_points(words), self.weights
        for lexicon in self._lexicons:
            near = lexicon.near(words)
            meant = code_points(near.words.tolist())
            capitals = meant - np.uint32(ord("A")) < 26
            names = capitals[:, 0] & (meant[:, 1] != ord("'"))
            meant[capitals] += ord("a") - ord("A")
            costs = self.typing.cost(typed, near.asked, meant, near.sound_edits)
            found.append((near.asked, near.words, near.log_probs, costs - weights.name * names))
        asked, phrases, log_probs, costs = map(np.concatenate, zip(*found, strict=True))
        rows = _leaders(asked, weights.frequency * log_probs - costs)
        as_new = weights.new_word + weights.letters * self._lexicons[0].as_new_words(words)
        written = np.maximum(as_new, weights.frequency * listed)
        written += np.array(weights.by_standing)[standings]
        at = np.searchsorted(asked[rows], np.arange(len(words)))
        return Shortlist(
            bounds_of(np.bincount(asked[rows], minlength=len(words)) + 1),
            np.insert(phrases[rows], at, np.array(words, object)).tolist(),
            np.insert(weights.frequency * log_probs[rows], at, written),
            np.insert(-costs[rows], at, 0),
        ), standings

    def _halves(self, words: list[str]) -> tuple[np.ndarray, tuple[I64, np.ndarray, F64]]:
        """Cut each word everywhere: which are made of known parts, and their two-word readings."""
        asked = np.repeat(np.arange(len(words)), [len(word) - 1 for word in words])
        heads = [word[:at] for word in words for at in range(1, len(word))]
        tails = [word[at:] for word in words for at in range(1, len(word))]
        (head_ranks, head_logs), (tail_ranks, tail_logs) = self.look_up(heads), self.look_up(tails)
        head_known, tail_known = head_ranks <= Standing.RARE, tail_ranks <= Standing.RARE
        head_size, tail_size = (
            np.fromiter(map(len, part), int, len(part)) for part in (heads, tails)
        )
        derived = head_known & tail_known & (np.minimum(head_size, tail_size) >= 3)
        derived &= np.minimum(head_logs, tail_logs) > _COMMON_HALF
        for cut in np.flatnonzero(tail_known & (tail_size > 3)).tolist():
            derived[cut] |= bool(_PREFIXES.fullmatch(heads[cut]))
        for cut in np.flatnonzero(head_known & (head_size > 3)).tolist():
            derived[cut] |= bool(_SUFFIXES.fullmatch(tails[cut]))
        # The shorter a half, the commoner it must be: `a lot`, but not `alo t`.
        two = (head_logs > _least_log_prob(head_size)) & (tail_logs > _least_log_prob(tail_size))
        two &= head_known & tail_known
        phrases = [f"{heads[cut]} {tails[cut]}" for cut in np.flatnonzero(two).tolist()]
        readings = asked[two], np.array(phrases, object), (head_logs + tail_logs)[two]
        return np.bincount(asked[derived], minlength=len(words)) > 0, readings


def _least_log_prob(lengths: I64) -> F64:
    return np.array([0, -2.5, -3.5, -4.5, _COMMON_HALF])[np.minimum(lengths, 4)]


def _leaders(asked: I64, scores: F64) -> I64:
    """The best few rows for each word asked about, in its order and then theirs."""
    order = np.argsort(asked * 1000.0 - scores, kind="stable")
    firsts = np.searchsorted(asked[order], asked[order])
    close = scores[order] > scores[order][firsts] - _FAR_BEHIND
    return order[close & (np.arange(len(order)) - firsts < MOST_CANDIDATES)]
