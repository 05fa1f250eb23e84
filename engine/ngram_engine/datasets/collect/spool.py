"""Scratch storage, so that memory holds a few numbers for each document but none of the text."""

import os
from array import array
from bisect import bisect
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ngram_engine.datasets.collect.split import copy_key
from ngram_engine.datasets.tables.cells import Cells, Integers, sorting
from ngram_engine.runtime.runs import bounds_of

_READ_AHEAD = 1 << 21
_WORTH_A_WRITE = 1 << 16
_ROW = np.dtype([("hash", "<u8"), ("document", "<i8"), ("line", "<i8")])
_PART_BITS = 6
_PARTS = 1 << _PART_BITS


class TextSpool:
    """Documents that grow a post at a time, in any order. Each run files a piece of each."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._owners = array("I")  # each piece's document
        self._bounds = array("q", [0])  # where each piece begins in the file
        self._run_ends: list[int] = []  # where each run ended
        self._ahead: dict[int, tuple[int, bytes]] = {}  # for each run, its last read

    def add(self, documents: Integers, texts: Cells) -> None:
        """Append each text, and a line end, to its document."""
        order = sorting(documents)
        text, ends = texts[order].as_lines()
        documents = documents[order]
        last = np.flatnonzero(np.diff(documents, append=-1))
        self._owners.frombytes(documents[last].astype("I").tobytes())
        self._bounds.frombytes((ends[last] + self._bounds[-1]).tobytes())
        self._file.write(text)
        self._run_ends.append(self._bounds[-1])

    def finish(self) -> None:
        """End the adding, so that documents can be read."""
        owners = np.asarray(self._owners)
        self._pieces = sorting(owners).data
        self._first = bounds_of(np.bincount(owners)).data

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


class RowLedger:
    """Each row's text hash, document and line, filed by hash so that equal texts meet."""

    def __init__(self, file: IO[bytes], *, loosely: bool) -> None:
        """`loosely` takes texts that differ only in case or spacing for equal."""
        self._file = file
        self._loosely = loosely
        self._runs: list[list[int]] = []  # for each run of rows, where each part begins in the file

    def add(self, documents: Integers, texts: Cells, lines: Integers) -> None:
        if self._loosely:
            texts = Cells.of(list(map(copy_key, texts)))
        rows = np.empty(len(texts), _ROW)
        rows["hash"], rows["document"], rows["line"] = texts.hashes(), documents, lines
        parts = (rows["hash"] >> (64 - _PART_BITS)).astype(np.uint8)
        sizes = np.bincount(parts, minlength=_PARTS) * _ROW.itemsize
        self._runs.append(np.cumsum([self._file.seek(0, os.SEEK_END), *sizes]).tolist())
        self._file.write(rows.take(np.argsort(parts, kind="stable")).data)

    def parts(self) -> Iterator[NDArray[Any]]:
        """All rows, a part at a time, each part in the order of reading."""
        for part in range(_PARTS):
            content = bytearray()
            for run in self._runs:
                self._file.seek(run[part])
                content += self._file.read(run[part + 1] - run[part])
            yield np.frombuffer(content, _ROW)
