"""Frequencies of frequencies, and the commonest n-grams."""

from collections import Counter

import numpy as np

from ngram_engine.runtime.arrays import I64, U32, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.runtime.parallel import map_ranges, ranges

# C -> N_C, the number of n-grams seen C times, by rising C; no C or N_C is 0.
Frequencies = dict[int, int]

_TALLIED = 1024


def frequencies_of(counts: U32) -> Frequencies:
    def tally(start: int, stop: int) -> tuple[I64, list[int]]:
        small, large = np.zeros(_TALLIED, np.int64), np.empty(stop - start, np.uint32)
        return small, large[: _tally(counts[start:stop], small, large)].tolist()

    parts = map_ranges(tally, ranges(len(counts)))
    small = sum((part for part, _ in parts), np.zeros(_TALLIED, np.int64))
    large = Counter(count for _, part in parts for count in part)
    found = [*enumerate(small.tolist()), *sorted(large.items())]
    return {count: number for count, number in found if count and number}


def commonest(counts: U32, frequencies: Frequencies, most: int) -> U32:
    """The nodes with the `most` highest counts, highest first; ties go by node."""
    threshold, found = 1, 0
    for threshold in reversed(frequencies):
        found += frequencies[threshold]
        if found >= most:
            break

    def candidates(start: int, stop: int) -> I64:
        nodes = start + np.flatnonzero(counts[start:stop] >= threshold)
        return nodes[np.argsort(~counts[nodes], kind="stable")[:most]]

    nodes = np.concatenate([np.empty(0, np.int64), *map_ranges(candidates, ranges(len(counts)))])
    return nodes[np.argsort(~counts[nodes], kind="stable")[:most]].astype(np.uint32)


@kernel
def _tally(counts: U32, small: Out[I64], large: Out[U32]) -> int:
    found = 0
    for i in range(len(counts)):
        if counts[i] < len(small):
            small[counts[i]] += 1
        else:
            large[found] = counts[i]
            found += 1
    return found
