"""A sparse matrix of weights, by feature and label, so that one look-up scores every label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.classify.model.tally import Tally
from ngram_engine.runtime.arrays import F32, F64, I32, I64, Matrix, Out
from ngram_engine.runtime.kernels import index, indices, kernel, prefetch, wide
from ngram_engine.runtime.runs import spread

U16 = NDArray[np.uint16]
_AHEAD = 16  # rows between a prefetch and its use
_NO_LABEL = 1 << 16


class Weights(NamedTuple):
    bounds: I64  # feature f has the entries bounds[f] up to bounds[f + 1]
    labels: U16  # rising
    values: F32

    @classmethod
    def empty(cls, size: int) -> "Weights":
        return cls(np.zeros(size + 1, np.int64), np.empty(0, np.uint16), np.empty(0, np.float32))

    @classmethod
    def of_labels(cls, columns: Sequence[tuple[I32, F32]], size: int) -> "Weights":
        """`columns` holds each label's distinct features, all under `size`, and their weights."""
        cursors = np.zeros(size + 2, np.int64)
        for features, _ in columns:
            _count_entries(features, cursors[2:])
        np.cumsum(cursors, out=cursors)
        labels, values = np.empty(cursors[-1], np.uint16), np.empty(cursors[-1], np.float32)
        for label, column in enumerate(columns):
            _place_entries(label, *column, cursors[1:], labels, values)
        return cls(cursors[:-1], labels, values)

    def plus(self, other: "Weights") -> "Weights":
        room = len(self.values) + len(other.values)
        bounds = np.zeros_like(self.bounds)
        labels, values = np.empty(room, np.uint16), np.zeros(room, np.float32)
        _merge(*self, *other, bounds, labels, values)
        return Weights(bounds, labels[: bounds[-1]], values[: bounds[-1]])

    def scaled(self, factor: float) -> "Weights":
        return self._replace(values=self.values * np.float32(factor))

    def difference(self, features: I64, label: int, rival: int) -> F64:
        """One label's weight less another's, for each of some features."""
        sizes = self.bounds[features + 1] - self.bounds[features]
        entries = spread(self.bounds[features], sizes)
        signs = (self.labels[entries] == label).astype(float) - (self.labels[entries] == rival)
        rows = np.arange(len(features)).repeat(sizes)
        return np.bincount(rows, self.values[entries] * signs, len(features)).astype(float)

    def sums(self, tally: Tally, width: int) -> F64:
        """By text and label, the weight of each entry's feature times its count."""
        sums = np.zeros((tally.texts, width))
        _sum_texts(*tally, *self, sums)
        return sums


@kernel
def _sum_texts(
    texts: I64,
    features: I32,
    counts: I32,
    bounds: I64,
    labels: U16,
    values: F32,
    sums: Out[Matrix[F64]],
) -> None:
    last = len(features) - 1
    for text in range(len(sums)):
        for at in range(texts[text], texts[text + 1]):
            prefetch(bounds, features[min(at + 2 * _AHEAD, last)])
            prefetch(labels, bounds[features[min(at + _AHEAD, last)]])
            prefetch(values, bounds[features[min(at + _AHEAD, last)]])
            count = float(counts[at])
            for entry in indices(bounds[features[at]], bounds[features[at] + 1]):
                sums[index(text), index(labels[entry])] += count * values[entry]


@kernel
def _count_entries(features: I32, sizes: Out[I64]) -> None:
    for feature in features:
        sizes[index(feature)] += 1


@kernel
def _place_entries(
    label: int, features: I32, weights: F32, cursors: Out[I64], labels: Out[U16], values: Out[F32]
) -> None:
    for at in indices(0, len(features)):
        entry = index(cursors[index(features[at])])
        cursors[index(features[at])] += 1
        labels[entry], values[entry] = label, weights[at]


@kernel
def _merge(
    bounds: I64,
    labels: U16,
    values: F32,
    other_bounds: I64,
    other_labels: U16,
    other_values: F32,
    new_bounds: Out[I64],
    new_labels: Out[U16],
    new_values: Out[F32],
) -> None:
    at = mine = theirs = 0
    for row in range(1, len(bounds)):
        while mine < bounds[row] or theirs < other_bounds[row]:
            my_label = wide(labels[mine]) if mine < bounds[row] else _NO_LABEL
            their_label = wide(other_labels[theirs]) if theirs < other_bounds[row] else _NO_LABEL
            new_labels[at] = min(my_label, their_label)
            if my_label <= their_label:
                new_values[at] += values[mine]
                mine += 1
            if their_label <= my_label:
                new_values[at] += other_values[theirs]
                theirs += 1
            at += 1
        new_bounds[row] = at
