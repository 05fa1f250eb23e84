"""Between probabilities and a model's logarithms, with back-off weights that make each sum 1."""

import math
from functools import partial

import numpy as np

from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F32, U32, Out
from ngram_engine.runtime.kernels import kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.vocabulary import BOS

LN10 = math.log(10)
LEAST_PROBABILITY = 1e-37  # near the smallest float32
_LEAST_LEFTOVER = 1e-7  # the rounding error of a sum near 1
_LEAST_DIVISOR = 1e-5  # of the lower order's mass on unlisted words; below it, rounding would show
_AHEAD = 32


def probabilities(logs: F32) -> F32:
    """Undo `take_logs`, as a new array."""
    powers: F32 = logs * LN10
    return np.exp(powers, out=powers)


def take_logs(array: F32, progress: Progress) -> None:
    def convert(start: int, stop: int) -> None:
        with np.errstate(divide="ignore"):
            np.log10(array[start:stop], out=array[start:stop])

    map_ranges(convert, ranges(len(array)), "Taking logarithms", progress)


def normalise(trie: Trie, probs: list[F32], progress: Progress) -> tuple[list[F32], list[F32]]:
    """Turn each n-gram's probability into (log probabilities, log back-off weights), in place."""
    np.maximum(probs[0], LEAST_PROBABILITY, out=probs[0])
    probs[0][BOS] = 0
    probs[0] /= probs[0].sum(dtype=np.float64)
    weights = [np.empty(size, np.float32) for size in trie.sizes[:-1]]
    for k, level in enumerate(trie.levels[1:]):
        weigh = partial(_weigh, *level, probs[k], probs[k + 1], weights[k])
        map_ranges(weigh, level.parent_ranges(), f"Normalising {k + 2}-grams", progress)
    for array in probs + weights:
        take_logs(array, progress)
    return probs, weights


@kernel
def _weigh(
    offsets: U32,
    suffixes: U32,
    lower: F32,
    probs: Out[F32],
    weights: Out[F32],
    first: int,
    last: int,
) -> None:
    """A weight is the mass that a context leaves, over the lower order's mass on the same words."""
    for context in range(first, last):
        start, stop = wide(offsets[context]), wide(offsets[context + 1])
        listed, unlisted_below = 0.0, 1.0
        for node in range(start, stop):
            prefetch(lower, suffixes[min(node + _AHEAD, len(suffixes) - 1)])
            probs[node] = max(probs[node], LEAST_PROBABILITY)
            listed += probs[node]
            unlisted_below -= lower[suffixes[node]]
        leftover = max(1 - listed, _LEAST_LEFTOVER)
        unlisted_below = max(unlisted_below, _LEAST_LEFTOVER)
        if unlisted_below < _LEAST_DIVISOR:
            leftover = min(leftover, unlisted_below)
        weights[context] = leftover / unlisted_below
        if leftover != 1 - listed:
            for node in range(start, stop):
                probs[node] *= (1 - leftover) / listed
