"""Turning each label's weights into rows by feature, so that one look-up scores every label."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from ngram_engine.classify.sparse import Rows
from ngram_engine.runtime.arrays import F32, I32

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
    full = sizes >= max(width // _NEARLY_FULL, _FEWEST_TO_FILL)
    new_sizes = np.where(full, width, sizes)
    bounds = np.concatenate([[0], np.cumsum(new_sizes)])
    was_full, is_full = full.repeat(sizes), full.repeat(new_sizes)
    columns, values = np.empty(bounds[-1], np.int32), np.zeros(bounds[-1], np.float32)
    columns[~is_full], values[~is_full] = rows.columns[~was_full], rows.values[~was_full]
    columns[is_full] = np.tile(np.arange(width, dtype=np.int32), np.count_nonzero(full))
    values[bounds[:-1][full].repeat(sizes[full]) + rows.columns[was_full]] = rows.values[was_full]
    return Rows(bounds, columns, values)
