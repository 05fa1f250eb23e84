"""Scratch storage, so that memory holds a few numbers for each document but none of the text."""

import os
from array import array
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

BUFFER_BYTES = 1 << 24
BUFFER_ROWS = 1 << 17
_READ_AHEAD = 1 << 21
_WORTH_A_WRITE = 1 << 16
_ROW = np.dtype([("hash", "<i8"), ("document", "<i8"), ("line", "<i8")])
_PARTS = 64


class TextSpool:
    """Documents that grow a post at a time, in any order. Each flush files a piece of each."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._text = bytearray()  # the pending posts, each ended by a NUL, which no text holds
        self._pending: list[NDArray[np.int64]] = []  # their documents
        self._rows = 0
        self._owners = array("I")  # each piece's document
        self._bounds = array("q", [0])  # where each piece begins in the file
        self._run_ends: list[int] = []  # where each flush ended
        self._ahead: dict[int, tuple[int, bytes]] = {}  # for each run, its last read

    def add(self, documents: NDArray[np.int64], texts: Sequence[str]) -> None:
        """Append each text, and a line end, to its document."""
        self._text += b"\0".join([*map(str.encode, texts), b""])
        self._pending.append(documents)
        self._rows += len(texts)
        if len(self._text) >= BUFFER_BYTES or self._rows >= BUFFER_ROWS:
            self._flush()

    def _flush(self) -> None:
        documents = np.concatenate(self._pending)
        order = _sorting(documents)
        text, ends = _reorder(np.frombuffer(self._text, np.uint8), order)
        documents = documents[order]
        last = np.flatnonzero(np.diff(documents, append=-1))
        self._owners.frombytes(documents[last].astype("I").tobytes())
        self._bounds.frombytes((ends[last] + self._bounds[-1]).tobytes())
        self._file.write(text)
        self._run_ends.append(self._bounds[-1])
        self._text, self._pending, self._rows = bytearray(), [], 0

    def finish(self) -> None:
        """End the adding, so that documents can be read."""
        if self._rows:
            self._flush()
        owners = np.asarray(self._owners)
        self._pieces = _sorting(owners).data
        self._first = np.append(0, np.cumsum(np.bincount(owners))).data

    def pieces(self, document: int) -> Iterator[bytes]:
        """A document's UTF-8, in pieces of whole lines. Reading in rising order is quickest."""
        content = b""
        for piece in self._pieces[self._first[document] : self._first[document + 1]]:
            if len(content) > _WORTH_A_WRITE:
                yield content
                content = b""
            start, end = self._bounds[piece], self._bounds[piece + 1]
            run = bisect(self._run_ends, start)
            at, ahead = self._ahead.get(run, (0, b""))
            if not (at <= start and end <= at + len(ahead)):
                share = _READ_AHEAD // len(self._run_ends)
                at, ahead = self._file.seek(start), self._file.read(max(end - start, share))
                if len(ahead) <= share:
                    self._ahead[run] = at, ahead
            content += ahead[start - at : end - at]
        yield content

    def text(self, document: int) -> str:
        return b"".join(self.pieces(document)).decode().removesuffix("\n")


def _sorting(numbers: NDArray[Any]) -> NDArray[np.intp]:
    """A stable order. In 16 bits or fewer, NumPy finds it by radix."""
    return np.argsort(numbers.astype(np.min_scalar_type(numbers.max(initial=0))), kind="stable")


def _reorder(text: NDArray[np.uint8], order: NDArray[Any]) -> tuple[memoryview, NDArray[Any]]:
    """NUL-ended posts as lines in the given order, and where each then ends.

    All posts of one length move in one call, as items of that size, with no object for each.
    """
    old_ends = np.flatnonzero(text == 0) + 1
    lengths = np.diff(old_ends, prepend=0)[order]
    ends = np.cumsum(lengths)
    sources, targets = old_ends[order] - lengths, ends - lengths
    moved = np.empty_like(text)
    by_length = _sorting(lengths)
    for posts in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1):
        size = int(lengths[posts[0]])
        old, new = (
            np.ndarray(len(text) - size + 1, f"V{size}", a, strides=(1,)) for a in (text, moved)
        )
        new[targets[posts]] = old[sources[posts]]
    moved[ends - 1] = ord("\n")
    return moved.data, ends


class RowLedger:
    """Each row's text hash, document and line, filed by hash so that equal texts meet."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._pending: list[NDArray[Any]] = []
        self._size = 0
        self._runs: list[list[int]] = []  # for each flush, where each part begins in the file

    def add(self, documents: NDArray[np.int64], texts: Sequence[str], lines: Sequence[int]) -> None:
        rows = np.empty(len(texts), _ROW)
        rows["hash"] = np.fromiter(map(hash, texts), np.int64, len(texts))
        rows["document"] = documents
        rows["line"] = np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines
        self._pending.append(rows)
        self._size += len(rows)
        if self._size >= BUFFER_ROWS:
            self.flush()

    def flush(self) -> None:
        rows = np.concatenate([np.empty(0, _ROW), *self._pending])
        parts = (rows["hash"] % _PARTS).astype(np.uint8)
        sizes = np.bincount(parts, minlength=_PARTS) * _ROW.itemsize
        self._runs.append(np.cumsum([self._file.seek(0, os.SEEK_END), *sizes]).tolist())
        self._file.write(rows.take(np.argsort(parts, kind="stable")).tobytes())
        self._pending, self._size = [], 0

    def parts(self) -> Iterator[NDArray[Any]]:
        """All flushed rows, a part at a time, each part in the order of reading."""
        for part in range(_PARTS):
            content = bytearray()
            for run in self._runs:
                self._file.seek(run[part])
                content += self._file.read(run[part + 1] - run[part])
            yield np.frombuffer(content, _ROW)
