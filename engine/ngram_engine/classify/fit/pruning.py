"""Dropping the weights that matter least, and the n-grams that are then left with none."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.fit.counted import LabelCounts
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import Weights
from ngram_engine.counts.trie import Level, Trie
from ngram_engine.runtime.arrays import F32, I32
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.text.vocabulary import RESERVED, Vocabulary

_DISCOUNT = 0.75  # an n-gram is rarer in new text than in the text where it was found
_STEP = 1.0  # between the values that a weight may take, in units of the least that is kept
_FINEST = 2.0**-8  # of a weight's own size


class Ranked(NamedTuple):
    """A matrix's entries, with how much an error in each would move a typical text's score."""

    features: I32
    labels: np.ndarray
    values: F32
    effects: F32  # of an error of 1
    rates: F32  # how often each counts, per token

    @classmethod
    def of(cls, weights: Weights, width: int, effects: F32, rates: F32) -> "Ranked":
        weights = _centred(weights, width)
        features = np.arange(len(effects), dtype=np.int32).repeat(np.diff(weights.bounds))
        return cls(features, weights.labels, weights.values, effects[features], rates[features])

    @property
    def importances(self) -> F32:
        return np.abs(self.values) * self.effects

    def rounded(self, least: float, size: int) -> tuple[Weights, F32]:
        """The weights of at least this importance, each as coarse as that error allows.

        Also gives what each entry lost.
        """
        kept = np.flatnonzero(self.importances >= least)
        exact = self.values[kept]
        steps = np.maximum(_STEP * least / self.effects[kept], _FINEST * np.abs(exact))
        steps = np.exp2(np.floor(np.log2(steps)))
        values = (np.round(exact / steps) * steps).astype(np.float32)
        lost = self.values.copy()
        lost[kept] -= values
        bounds = bounds_of(np.bincount(self.features[kept], minlength=size))
        return Weights(bounds, self.labels[kept], values), lost


class Pruner:
    """Prunes one unit's weights to any degree. `seen` has the n-grams of all the examples."""

    def __init__(self, unit: UnitWeights, seen: LabelCounts) -> None:
        self.unit, width = unit, len(unit.per_token)
        counts, examples = np.zeros((2, unit.features.size), np.float32)
        counts[seen.features], examples[seen.features] = seen.counts, seen.examples
        tokens = counts[: unit.features.firsts[1]].sum()
        expected = np.maximum(examples - _DISCOUNT, 0) / tokens
        repeats = counts / np.maximum(examples, 1)
        self.tables = [
            Ranked.of(unit.each_time, width, np.sqrt(expected) * repeats, expected * repeats),
            Ranked.of(unit.once, width, np.sqrt(expected), expected),
        ]

    def pruned(self, least: float) -> UnitWeights:
        """What the lost weights gave an average token goes to every token instead."""
        per_token, kept = self.unit.per_token.copy(), []
        for table in self.tables:
            weights, lost = table.rounded(least, self.unit.features.size)
            per_token += np.bincount(table.labels, lost * table.rates, len(per_token))
            kept.append(weights)
        return replace(self.unit, each_time=kept[0], once=kept[1], per_token=per_token)


def _centred(weights: Weights, width: int) -> Weights:
    """Only differences between labels matter, so take each row's median from it."""
    sizes = np.diff(weights.bounds)
    rows = np.flatnonzero(sizes > width // 2)
    entries = spread(weights.bounds[rows], sizes[rows])
    dense = np.zeros((len(rows), width), np.float32)
    dense[np.arange(len(rows)).repeat(sizes[rows]), weights.labels[entries]] = weights.values[
        entries
    ]
    medians = np.partition(dense, width // 2, axis=1)[:, width // 2]
    shifts = np.zeros_like(sizes)
    shifts[rows] = width
    labels = np.tile(np.arange(width, dtype=np.uint16), len(rows))
    return weights.plus(Weights(bounds_of(shifts), labels, -medians.repeat(width)))


def weighted_features(unit: UnitWeights) -> np.ndarray:
    return np.asarray((np.diff(unit.each_time.bounds) > 0) | (np.diff(unit.once.bounds) > 0))


def compacted(unit: UnitWeights, word_counts: np.ndarray | None = None) -> UnitWeights:
    """Without the n-grams that no weight needs. With `word_counts`, such words go too."""
    features, firsts = unit.features, unit.features.firsts
    kept = weighted_features(unit)
    kept[: len(RESERVED) if word_counts is not None else firsts[1]] = True
    for k in reversed(range(1, features.trie.order)):
        nodes = firsts[k] + np.flatnonzero(kept[firsts[k] : firsts[k + 1]])
        kept[features.prefixes[nodes]] = kept[features.suffixes[nodes]] = True
    numbers = bounds_of(kept)
    levels = [Level.of_words(numbers[firsts[1]])]
    for k, level in enumerate(features.trie.levels[1:], 1):
        parents = np.append(kept[firsts[k - 1] : firsts[k]], True)
        offsets = numbers[firsts[k] + level.offsets[parents]] - numbers[firsts[k]]
        suffixes = firsts[k - 1] + level.suffixes[kept[firsts[k] : firsts[k + 1]]]
        suffixes = numbers[suffixes] - numbers[firsts[k - 1]]
        levels.append(Level(offsets.astype(np.uint32), suffixes.astype(np.uint32)))
    vocabulary, usual_known = features.vocabulary, unit.usual_known
    if word_counts is not None and usual_known is not None:
        words, lettered = kept[: firsts[1]], word_counts * features.letters
        vocabulary = Vocabulary.from_listing(
            vocabulary.listing[words.repeat(np.diff(vocabulary.offsets))]
        )
        usual_known = usual_known * np.float32(lettered[words].sum() / max(lettered.sum(), 1))
    rows = np.append(kept, True)
    each_time, once = (w._replace(bounds=w.bounds[rows]) for w in (unit.each_time, unit.once))
    smaller = Features(features.tokenizer, vocabulary, Trie(levels), features.skips_repeats)
    return UnitWeights(smaller, each_time, once, unit.per_token, usual_known)
