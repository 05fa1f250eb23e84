"""Weights laid out for scoring, so that a token costs about one visit to memory.

Each n-gram has a row that holds its own weights and, where that takes little room, those of its
suffixes too. Otherwise the row points on to the one with the rest. An n-gram with no weights of its
own shares its suffix's row.

All rows lie in one array of pairs. A row's first pair is its size and the row to go on to. Then
come pairs of a label and a weight or, in a full row, just the weights of all the labels.
"""

from typing import NamedTuple

import numpy as np

from ngram_engine.classify.model.tally import NO_SUFFIX, counted_entries
from ngram_engine.classify.model.vectors import LANES, add_lanes
from ngram_engine.classify.model.weights import U16, Weights
from ngram_engine.runtime.arrays import F32, F64, I32, I64, U32, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, prefetch, wide

EMPTY = 2  # the cells of a table that has no weights
_END = 0  # the first row is empty
_FULL = 0xFFFFFFFF  # in place of a size
_NEARLY_FULL = 4  # a full row is about this many times quicker to add, weight for weight
_ABSORBS = 4  # a row takes in a suffix's that is up to this many times its size
_MOST_CELLS = 2 + _NEARLY_FULL * (1 + _ABSORBS) + LANES  # in a row, for each weight of its own
_LINE = 16  # cells in a cache line
_AHEAD = 24  # rows between a prefetch and its use


class Rows(NamedTuple):
    starts: U32  # each feature's row, in pairs
    cells: U32  # a weight is a float32 in disguise

    @classmethod
    def of(cls, weights: Weights, labels: int, suffixes: I32 | None = None) -> "Rows":
        """Without `suffixes`, each row is a feature's own weights."""
        features = len(weights.bounds) - 1
        if suffixes is None:
            suffixes = np.full(features, NO_SUFFIX, np.int32)
        # Pages that are never written take no memory.
        cells = np.empty(EMPTY + len(weights.values) * _MOST_CELLS, np.uint32)
        starts = np.empty(features, np.uint32)
        cells.resize(_lay_out(*weights, suffixes, labels, starts, cells), refcheck=False)
        return cls(starts, cells)


@helper
def padded(labels: int) -> int:
    """The length of a full row, and of the sums that it is added to."""
    return labels + -labels % LANES


@kernel
def _lay_out(
    bounds: I64,
    labels: U16,
    values: F32,
    suffixes: I32,
    width: int,
    starts: Out[U32],
    cells: Out[U32],
) -> int:
    weights, sums = cells.view(np.float32), np.zeros(padded(width), np.float32)
    listed, is_listed = np.empty(width + 1, np.uint32), np.zeros(width, np.bool_)
    cells[0], cells[1], used = 0, _END, EMPTY
    for feature in range(len(starts)):
        prefetch(starts, suffixes[min(feature + 2 * _AHEAD, len(starts) - 1)])
        coming = suffixes[min(feature + _AHEAD, len(starts) - 1)]
        if NO_SUFFIX < coming < feature:
            prefetch(cells, 2 * wide(starts[coming]))
        rest = _END if suffixes[feature] == NO_SUFFIX else wide(starts[suffixes[feature]])
        own = size = bounds[feature + 1] - bounds[feature]
        starts[feature] = used // 2 if own else rest
        if not own:
            continue
        for at in range(own):
            label = labels[bounds[feature] + at]
            listed[at], is_listed[label], sums[label] = label, True, values[bounds[feature] + at]
        rest_size = width if cells[2 * rest] == _FULL else wide(cells[2 * rest])
        if rest_size <= _ABSORBS * own:
            is_full = cells[2 * rest] == _FULL
            for at in range(rest_size):
                other = at if is_full else wide(cells[2 * (rest + 1 + at)])
                sums[other] += weights[2 * (rest + 1) + (at if is_full else 2 * at + 1)]
                listed[size] = other
                size += not is_listed[other]
            rest = wide(cells[2 * rest + 1])
        cells[used], cells[used + 1] = size, rest
        if size * _NEARLY_FULL >= width:
            cells[used] = _FULL
            for at in range(len(sums)):
                weights[used + 2 + at] = sums[at]
            used += 2 + len(sums)
        else:
            for at in range(size):
                cells[used + 2 + 2 * at], weights[used + 3 + 2 * at] = listed[at], sums[listed[at]]
            used += 2 + 2 * size
        for at in range(size):
            sums[listed[at]], is_listed[listed[at]] = 0, False
    return used


@helper
def add_rows(features: I32, counts: I32, starts: U32, cells: U32, sums: F64) -> None:
    """Add each feature's weights times its count. `sums` is `padded`."""
    pending, times, left = counted_entries(features, counts)
    rows, weights = pending.view(np.uint32), cells.view(np.float32)
    for at in indices(0, left):
        rows[at] = starts[index(pending[at])]
    while left:
        added, left = left, index(0)
        for at in indices(0, min(added, index(_AHEAD))):
            prefetch(cells, 2 * wide(rows[at]))
        for at in indices(0, added):
            coming = 2 * wide(rows[min(at + index(_AHEAD), added - index(1))])
            prefetch(cells, coming)
            prefetch(cells, coming + _LINE - 2)
            head, count = index(2 * wide(rows[at])), float(times[at])
            first = head + index(2)
            if cells[head] == _FULL:
                for lane in indices(0, len(sums) // LANES):
                    label = lane * index(LANES)
                    add_lanes(sums, label, weights, first + label, count)
            else:
                for pair in indices(0, cells[head]):
                    cell = first + pair + pair
                    sums[cells[cell]] += count * weights[cell + index(1)]
            rows[left], times[left] = cells[head + index(1)], times[at]
            left += index(rows[left] != _END)
