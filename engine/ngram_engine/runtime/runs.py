"""Runs of unequal sizes, laid end to end in one array."""

import numpy as np
from numpy.typing import ArrayLike

from ngram_engine.runtime.arrays import I64


def bounds_of(sizes: ArrayLike) -> I64:
    """Where each run starts, and the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def spread(starts: I64, sizes: I64) -> I64:
    """`range(start, start + size)` for each pair, end to end."""
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def sum_between(values: np.ndarray, bounds: I64) -> np.ndarray:
    """The sum of `values[bounds[i]:bounds[i + 1]]` for each i. The last bound is the end."""
    sums = np.zeros(len(bounds) - 1, np.result_type(values, np.int64))
    filled = bounds[1:] > bounds[:-1]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=sums.dtype)
    return sums
