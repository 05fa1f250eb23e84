"""Scratch storage, so that memory holds a few numbers for each document but none of the text."""

import os
import struct
from array import array
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

BUFFER_CHARACTERS = 1 << 23
BUFFER_ROWS = 1 << 17
_LINK = struct.Struct("<qq")  # where a document's previous piece is, and this piece's length
_ROW = np.dtype([("hash", "<i8"), ("document", "<i8"), ("line", "<i8")])
_PARTS = 64


class TextSpool:
    """Documents that grow a post at a time, in any order. Each is a chain of pieces in one file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._last = array("q")
        self._pending: dict[int, list[str]] = defaultdict(list)
        self._characters = self._rows = 0

    def add(self, documents: Sequence[int], texts: Sequence[str]) -> None:
        # pending[document].append(text) for each row, without a loop in Python.
        deque(map(list.append, map(self._pending.__getitem__, documents), texts), 0)
        self._characters += sum(map(len, texts))
        self._rows += len(texts)
        if self._characters >= BUFFER_CHARACTERS or self._rows >= BUFFER_ROWS:
            self.flush()

    def flush(self) -> None:
        self._last.extend([-1] * (max(self._pending, default=0) + 1 - len(self._last)))
        end = self._file.seek(0, os.SEEK_END)
        for document, texts in self._pending.items():
            if not texts[-1].endswith("\n"):
                texts.append("")
            piece = "\n".join(texts).encode()
            link = _LINK.pack(self._last[document], len(piece))
            self._last[document] = end
            end += self._file.write(link + piece)
        self._pending.clear()
        self._characters = self._rows = 0

    def pieces(self, document: int) -> Iterator[bytes]:
        """A flushed document's UTF-8, in pieces of whole lines."""
        chain, at = [], self._last[document]
        while at >= 0:
            self._file.seek(at)
            previous, length = _LINK.unpack(self._file.read(_LINK.size))
            chain.append((at + _LINK.size, length))
            at = previous
        for start, length in reversed(chain):
            self._file.seek(start)
            yield self._file.read(length)

    def text(self, document: int) -> str:
        return b"".join(self.pieces(document)).decode().removesuffix("\n")


class RowLedger:
    """Each row's text hash, document and line, filed by hash so that equal texts meet."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._pending: list[NDArray[Any]] = []
        self._runs: list[list[int]] = []  # for each flush, where each part begins in the file

    def add(self, documents: Sequence[int], texts: Sequence[str], lines: Sequence[int]) -> None:
        rows = np.empty(len(texts), _ROW)
        rows["hash"] = np.fromiter(map(hash, texts), np.int64, len(texts))
        rows["document"] = documents
        rows["line"] = np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines
        self._pending.append(rows)
        if sum(map(len, self._pending)) >= BUFFER_ROWS:
            self.flush()

    def flush(self) -> None:
        rows = np.concatenate([np.empty(0, _ROW), *self._pending])
        parts = (rows["hash"] % _PARTS).astype(np.uint8)
        sizes = np.bincount(parts, minlength=_PARTS) * _ROW.itemsize
        self._runs.append(np.cumsum([self._file.seek(0, os.SEEK_END), *sizes]).tolist())
        self._file.write(rows.take(np.argsort(parts, kind="stable")).tobytes())
        self._pending = []

    def parts(self) -> Iterator[NDArray[Any]]:
        """All flushed rows, a part at a time, each part in the order of reading."""
        for part in range(_PARTS):
            content = bytearray()
            for run in self._runs:
                self._file.seek(run[part])
                content += self._file.read(run[part + 1] - run[part])
            yield np.frombuffer(content, _ROW)
