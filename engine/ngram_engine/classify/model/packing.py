"""A small classifier's arrays, compressed without loss.

Each array is first turned into small numbers that often repeat. Their bytes are then compressed by
significance: all the lowest first.
"""

import lzma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.array_file import Arrays, require, vector
from ngram_engine.runtime.parallel import map_parts

_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 4, "dict_size": 1 << 20, "lc": 4, "pb": 0}]
_MOST_GROWTH = 1000  # of any array, against the whole file
_ELEMENTS: dict[str, Any] = {
    "vocabulary": np.uint8,
    "sizes": np.uint16,
    "labels": np.uint16,
}  # else uint32


def pack(arrays: Arrays) -> Arrays:
    packed, small = dict(arrays), {}
    for name, array in arrays.items():
        kind = _kind(name)
        if kind == "values":
            packed[name + ".table"], codes = np.unique(array, return_inverse=True)
            small[name] = codes.astype(np.uint32)
        elif kind == "offsets":
            small[name] = np.diff(array, prepend=np.uint32(0))
        elif kind == "suffixes":
            small[name] = array - _first_possible(arrays, name)
        elif kind in _ELEMENTS:
            small[name] = array
    return packed | dict(zip(small, map_parts(_compress, small.values()), strict=True))


def unpack(packed: Arrays) -> Arrays:
    """Undo `pack` inside `read_arrays`. The result is still to be checked."""
    arrays, most = dict(packed), _MOST_GROWTH * sum(array.nbytes for array in packed.values())
    for name in packed:
        kind = _kind(name)
        if kind not in ("values", "offsets", "suffixes", *_ELEMENTS):
            continue
        small = _expand(vector(packed, name, np.uint8), _ELEMENTS.get(kind, np.uint32), most)
        if kind == "values":
            small = packed[name + ".table"][small]
        elif kind == "offsets":
            small = np.cumsum(small, dtype=np.uint32)
        elif kind == "suffixes":
            require(arrays[name.replace("suffixes", "offsets")][-1] == len(small))
            small += _first_possible(arrays, name)
        arrays[name] = small
    return arrays


def _kind(name: str) -> str:
    return name.rpartition(".")[2].rstrip("0123456789")


def _first_possible(arrays: Arrays, name: str) -> Any:
    """The suffix of `a b c` is a child of `b`, which is the suffix of its parent `a b`."""
    prefix, _, order = name.partition("suffixes")
    if int(order) == 2:
        return np.uint32(0)
    below, offsets = int(order) - 1, arrays[f"{prefix}offsets{order}"]
    firsts = arrays[f"{prefix}offsets{below}"][arrays[f"{prefix}suffixes{below}"]]
    return firsts.repeat(offsets[1:].astype(np.int64) - offsets[:-1])


def _compress(array: NDArray[Any]) -> NDArray[np.uint8]:
    planes = np.ascontiguousarray(array).view(np.uint8).reshape(-1, array.itemsize).T
    return np.frombuffer(
        lzma.compress(planes.tobytes(), lzma.FORMAT_RAW, filters=_FILTERS), np.uint8
    )


def _expand(data: NDArray[np.uint8], element: type[np.generic], most: int) -> NDArray[Any]:
    expander = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_FILTERS)
    try:
        planes = np.frombuffer(expander.decompress(data.data, most), np.uint8)
    except lzma.LZMAError:
        planes = data[:0]
    require(expander.eof, "its arrays do not unpack")
    return planes.reshape(np.dtype(element).itemsize, -1).T.copy().reshape(-1).view(element)
