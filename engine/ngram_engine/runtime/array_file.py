"""The container of saved models and classifiers: a JSON header, arrays, a checksum.

    8 bytes magic | uint32 version | uint32 header length | header | arrays | uint64 XXH3 of all

Numbers are little-endian, and each array starts on a multiple of 64 bytes.
"""

import io
import json
import math
import mmap
import os
import stat
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from ngram_engine.runtime.config import cache_folder
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import type_of_bytes, wrong_type
from ngram_engine.runtime.outputs import output_file
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace

Arrays = dict[str, NDArray[Any]]

_PREAMBLE = struct.Struct("<8sII")
_CHECKSUM = struct.Struct("<Q")
_ALIGNMENT = 64
_CHUNK = 1 << 22
_ALWAYS_FITS = 1 << 26  # bytes
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_ELEMENTS = {"int8", "uint8", "uint16", "uint32", "int32", "int64", "float16", "float32", "float64"}


class Format(NamedTuple):
    name: str  # as a message calls it
    magic: bytes
    version: int  # the one to write; every one from 1 up to it is read


class Contents(NamedTuple):
    header: dict[str, Any]  # with the file's format under `version`
    arrays: Arrays


def write_arrays(
    path: str | Path,
    kind: Format,
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    progress: Progress = silent,
) -> None:
    """Write the file atomically."""
    text = _header_text(header, arrays)
    head = np.frombuffer(_PREAMBLE.pack(kind.magic, kind.version, len(text)) + text, np.uint8)
    pieces = []
    for array in [head, *arrays.values()]:
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        pieces += [data[start:stop] for start, stop in ranges(len(data), _CHUNK)]
        pieces.append(memoryview(bytes(-len(data) % _ALIGNMENT)))
    checksum, done, total = xxhash.xxh3_64(), 0, sum(map(len, pieces))
    with output_file(path) as file:
        for piece in pieces:
            checksum.update(piece)
            file.write(piece)
            done += len(piece)
            progress(Step("Saving", done, total, "bytes"))
        file.write(_CHECKSUM.pack(checksum.intdigest()))


def file_size(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> int:
    """The bytes that `write_arrays` would write."""
    head = _PREAMBLE.size + len(_header_text(header, arrays))
    sizes = [head, *(array.nbytes for array in arrays.values())]
    return sum(size + -size % _ALIGNMENT for size in sizes) + _CHECKSUM.size


def _header_text(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    index = [[name, array.dtype.name, array.shape] for name, array in arrays.items()]
    return json.dumps({**header, "arrays": index}, default=lambda number: number.item()).encode()


@contextmanager
def read_arrays(
    file: BinaryIO, path: str | Path, kind: Format, progress: Progress = silent
) -> Iterator[Contents]:
    """Read and verify an open file. The arrays are read-only, and outlive the block.

    A matching checksum does not make a file honest, and kernels check no bounds. So check the
    contents inside the block, with `require`: a failure there is reported as a damaged file.
    """
    data = _lasting_bytes(file, path, progress)
    if data[:8] != kind.magic:
        raise wrong_type(path, type_of_bytes(data, path), f"a {kind.name}")
    try:
        _, version, length = _PREAMBLE.unpack_from(data)
        if version > kind.version:
            raise NgramError(
                f"this {kind.name} has the newer format {version}, and this release reads up to "
                f"format {kind.version}.",
                "Upgrade ngram-tui.",
                path=path,
            )
        require(version >= 1, "its format version is unknown")
        header, arrays = _unpack(data, length)
        checksum = xxhash.xxh3_64()
        for start, stop in ranges(len(data) - _CHECKSUM.size, _CHUNK):
            checksum.update(data[start:stop])
            progress(Step("Checking the file", stop, len(data), "bytes"))
        stored = _CHECKSUM.unpack(data[-_CHECKSUM.size :])[0]
        require(checksum.intdigest() == stored, "its checksum does not match")
        yield Contents({**header, "version": version}, arrays)
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, struct.error) as e:
        cause = e if isinstance(e, _Damaged) else "its header is cut short or invalid"
        raise NgramError(
            f"this {kind.name} file is damaged: {cause}.", "Copy or train it again.", path=path
        ) from e


def _lasting_bytes(file: BinaryIO, path: str | Path, progress: Progress) -> memoryview:
    """The file's bytes, which stay as they are if something is later copied over it.

    A mapping would follow the file, so only a write-protected one is mapped and shared, or one
    in our own cache, which is only ever replaced whole.
    """
    plain = isinstance(file, io.BufferedReader) and file.seekable() and file.peek(1)
    if not plain or not hasattr(os, "preadv"):
        return memoryview(file.read())
    status = os.fstat(file.fileno())
    protected = not status.st_mode & _WRITABLE and not os.access(path, os.W_OK)
    if protected or Path(path).parent == cache_folder():
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    workspace = IN_MEMORY if status.st_size < _ALWAYS_FITS else Workspace()
    data = workspace.zeros(status.st_size, np.uint8).data

    def read(start: int, stop: int) -> None:
        os.preadv(file.fileno(), [data[start:stop]], start)

    map_ranges(read, ranges(len(data), _CHUNK), "Opening", progress)
    return data.toreadonly()


def _unpack(data: memoryview, length: int) -> tuple[dict[str, Any], Arrays]:
    offset = _PREAMBLE.size + length
    header = dict(json.loads(bytes(data[_PREAMBLE.size : offset])))
    arrays = {}
    for name, element, shape in header.pop("arrays"):
        require(element in _ELEMENTS and all(type(n) is int and n >= 0 for n in shape))
        offset += -offset % _ALIGNMENT
        count = math.prod(shape)
        require(offset + count * np.dtype(element).itemsize <= len(data), "it is cut short")
        arrays[name] = np.frombuffer(data, element, count, offset).reshape(shape)
        offset += arrays[name].nbytes
    require(offset + -offset % _ALIGNMENT + _CHECKSUM.size <= len(data), "it is cut short")
    return header, arrays


class _Damaged(ValueError):
    pass


def require(condition: object, cause: str = "its parts do not fit together") -> None:
    if not condition:
        raise _Damaged(cause)


def vector(arrays: Arrays, name: str, element: type[np.generic], length: int | None = None) -> Any:
    """A saved one-dimensional array, required to have this element type and length."""
    array = arrays[name]
    require(array.dtype == element and array.ndim == 1 and length in (None, len(array)))
    return array
