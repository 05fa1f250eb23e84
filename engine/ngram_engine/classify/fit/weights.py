"""Turning each label's weights into rows by feature, so that one look-up scores every label."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from ngram_engine.classify.model.sparse import Rows
from ngram_engine.runtime.arrays import F32, I32, I64, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.runtime.runs import bounds_of

_NEARLY_FULL = 3  # a full row is about this many times quicker to add, weight for weight
_FEWEST_TO_FILL = 8


def by_feature(columns: Sequence[tuple[I32, F32]], size: int) -> Rows:
    """`columns` holds each label's features, all under `size`, and their weights."""
    features, values = map(np.concatenate, zip(*columns, strict=True))
    starts = np.cumsum([0, *(len(column[0]) for column in columns)], dtype=np.int32)
    matrix = csc_array((values, features, starts), (size, len(columns))).tocsr()
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype("i", copy=False), matrix.data)


def filled(rows: Rows, width: int) -> Rows:
    """The same matrix, with zeros added to the rows that are quicker full."""
    sizes = np.diff(rows.bounds)
    sizes[sizes >= max(width // _NEARLY_FULL, _FEWEST_TO_FILL)] = width
    bounds = bounds_of(sizes)
    if bounds[-1] == rows.bounds[-1]:
        return rows
    found = Rows(bounds, np.empty(bounds[-1], np.int32), np.zeros(bounds[-1], np.float32))
    _fill(*rows, width, *found)
    return found


@kernel
def _fill(
    bounds: I64,
    labels: I32,
    weights: F32,
    width: int,
    new_bounds: I64,
    new_labels: Out[I32],
    new_weights: Out[F32],
) -> None:
    for row in range(len(bounds) - 1):
        start = new_bounds[row]
        full = new_bounds[row + 1] - start == width
        for label in range(width * full):
            new_labels[start + label] = label
        for entry in range(bounds[row], bounds[row + 1]):
            at = start + (labels[entry] if full else entry - bounds[row])
            new_labels[at], new_weights[at] = labels[entry], weights[entry]
