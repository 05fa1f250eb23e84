"""How often each of some texts has each n-gram."""

import threading
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I32, I64, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, prefetch, wide
from ngram_engine.runtime.runs import bounds_of, spread

NO_SUFFIX = -1
_AHEAD = 48  # features between a prefetch and its use
_MOST_COUNT = 1 << 30
_of_thread = threading.local()


class Tally(NamedTuple):
    """A feature may have several entries in one text, and a count may be 0."""

    bounds: I64  # text i has the entries bounds[i] up to bounds[i + 1]
    features: I32
    counts: I32

    @property
    def texts(self) -> int:
        return len(self.bounds) - 1

    def totals(self) -> F64:
        """The sum of each text's counts."""
        return np.diff(bounds_of(self.counts)[self.bounds]).astype(np.float64)

    def take(self, texts: I64) -> "Tally":
        sizes = self.bounds[texts + 1] - self.bounds[texts]
        entries = spread(self.bounds[texts], sizes)
        return Tally(bounds_of(sizes), self.features.take(entries), self.counts.take(entries))

    def where(self, kept: np.ndarray) -> "Tally":
        return Tally(bounds_of(kept)[self.bounds], self.features[kept], self.counts[kept])

    def plus(self, other: "Tally") -> "Tally":
        """Two parts of one text as the whole."""
        sums = np.bincount(np.r_[self.features, other.features], np.r_[self.counts, other.counts])
        features = np.flatnonzero(sums).astype(np.int32)
        counts = np.minimum(sums[features], _MOST_COUNT).astype(np.int32)
        return Tally(np.array([0, len(features)]), features, counts)

    def with_suffixes(self, suffixes: I32, order: int) -> "Tally":
        """One entry for each of a text's n-grams and their suffixes, with its whole count."""
        bounds = np.zeros_like(self.bounds)
        features, counts = np.empty((2, len(self.features) * order + 1), np.int32)
        _add_suffixes(*self, suffixes, counters(len(suffixes)), bounds, features, counts)
        return Tally(bounds, features[: bounds[-1]], counts[: bounds[-1]])


def counters(size: int) -> I32:
    """This thread's array of at least `size` zeros. A kernel that uses it leaves it so."""
    found: I32 | None = getattr(_of_thread, "counters", None)
    if found is None or len(found) < size:
        found = _of_thread.counters = np.zeros(size, np.int32)
    return found


@helper
def counted_entries(features: I32, counts: I32) -> tuple[I32, I32, int]:
    """A copy of the entries whose count is not 0, and how many they are."""
    kept_features, kept_counts, kept = np.empty_like(features), np.empty_like(counts), index(0)
    for at in indices(0, len(features)):
        kept_features[kept], kept_counts[kept] = features[at], counts[at]
        kept += index(counts[at] != 0)
    return kept_features, kept_counts, kept


@helper
def count_suffixes(
    features: I32, counts: I32, suffixes: I32, counters: I32, found: I32, totals: I32
) -> int:
    """Count one text's n-grams, then their suffixes, and so on. Gives how many are distinct."""
    pending, times, left = counted_entries(features, counts)
    distinct = index(0)
    while left:
        counted, left = left, index(0)
        for at in indices(0, min(counted, index(_AHEAD))):
            prefetch(counters, pending[at])
            prefetch(suffixes, pending[at])
        for at in indices(0, counted):
            coming = pending[min(at + index(_AHEAD), counted - index(1))]
            prefetch(counters, coming)
            prefetch(suffixes, coming)
            feature = index(pending[at])
            found[distinct] = feature
            distinct += index(counters[feature] == 0)
            counters[feature] = min(counters[feature] + times[at], _MOST_COUNT)
            pending[left], times[left] = suffixes[feature], times[at]
            left += index(suffixes[feature] != NO_SUFFIX)
    for at in indices(0, distinct):
        totals[at] = counters[index(found[at])]
        counters[index(found[at])] = 0
    return wide(distinct)


@kernel
def _add_suffixes(
    texts: I64,
    features: I32,
    counts: I32,
    suffixes: I32,
    counters: Out[I32],
    bounds: Out[I64],
    found: Out[I32],
    totals: Out[I32],
) -> None:
    for text in range(len(texts) - 1):
        own, used = slice(texts[text], texts[text + 1]), bounds[text]
        room = found[used:], totals[used:]
        bounds[text + 1] = used + count_suffixes(
            features[own], counts[own], suffixes, counters, *room
        )
