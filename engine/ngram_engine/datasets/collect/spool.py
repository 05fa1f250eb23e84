"""Scratch storage, so that memory holds a few numbers for each document but none of the text."""

import os
from array import array
from bisect import bisect
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ngram_engine.datasets.collect.split import copy_key
from ngram_engine.datasets.tables.cells import Cells, Integers, sorting
from ngram_engine.runtime.runs import bounds_of

RUN_BYTES = 1 << 24
RUN_ROWS = 1 << 17
_READ_AHEAD = 1 << 21
_WORTH_A_WRITE = 1 << 16
_ROW = np.dtype([("hash", "<u8"), ("document", "<i8"), ("line", "<i8")])
_PART_BITS = 6
_PARTS = 1 << _PART_BITS


class Spool:
    """A `TextStore` on disk. Rows are filed a run at a time, on a thread, as the next is read."""

    def __init__(self, folder: Path | None, *, whole_documents: bool) -> None:
        """Rows that are `whole_documents` hash alike if only their case or spacing differs."""
        self._whole_documents = whole_documents
        self._resources = ExitStack()
        self._texts = self._resources.enter_context(TemporaryFile(dir=folder))  # noqa: SIM115
        self._ledger = self._resources.enter_context(TemporaryFile(dir=folder))  # noqa: SIM115
        self._thread = self._resources.enter_context(ThreadPoolExecutor(1))
        self._filing: Future[None] | None = None
        self._run: list[tuple[Integers, Cells, Integers]] = []
        self._run_rows = self._run_bytes = 0
        # In the text file, each run has one piece of each of its documents.
        self._owners = array("I")  # each piece's document
        self._bounds = array("q", [0])  # where each piece begins
        self._run_ends: list[int] = []
        self._ahead: dict[int, tuple[int, bytes]] = {}  # for each run, its last read
        # In the ledger, each run's rows are in parts by hash, so that equal texts meet.
        self._part_bounds: list[list[int]] = []

    def close(self) -> None:
        self._resources.close()

    def add(self, documents: Integers, texts: Cells, lines: Integers) -> None:
        self._run.append((documents, texts, lines))
        self._run_rows += len(texts)
        self._run_bytes += len(texts.data)
        if self._run_bytes >= RUN_BYTES or self._run_rows >= RUN_ROWS:
            self._hand_over()

    def _hand_over(self) -> None:
        if self._filing:
            self._filing.result()
        self._filing = self._thread.submit(self._file, self._run) if self._run else None
        self._run, self._run_rows, self._run_bytes = [], 0, 0

    def _finish(self) -> None:
        while self._run or self._filing:
            self._hand_over()

    def _file(self, run: list[tuple[Integers, Cells, Integers]]) -> None:
        documents = np.concatenate([documents for documents, _, _ in run])
        texts = Cells.joined([texts for _, texts, _ in run])
        lines = np.concatenate([lines for _, _, lines in run])
        run.clear()  # frees the blocks, now that they are copied
        self._file_texts(documents, texts)
        self._file_rows(documents, texts, lines)

    def _file_texts(self, documents: Integers, texts: Cells) -> None:
        """Append each text, and a line end, to its document."""
        order = sorting(documents)
        text, ends = texts[order].as_lines()
        documents = documents[order]
        last = np.flatnonzero(np.diff(documents, append=-1))
        self._owners.frombytes(documents[last].astype("I").tobytes())
        self._bounds.frombytes((ends[last] + self._bounds[-1]).tobytes())
        self._texts.write(text)
        self._run_ends.append(self._bounds[-1])

    def _file_rows(self, documents: Integers, texts: Cells, lines: Integers) -> None:
        if self._whole_documents:
            texts = Cells.of(list(map(copy_key, texts)))
        rows = np.empty(len(texts), _ROW)
        rows["hash"], rows["document"], rows["line"] = texts.hashes(), documents, lines
        parts = (rows["hash"] >> (64 - _PART_BITS)).astype(np.uint8)
        sizes = np.bincount(parts, minlength=_PARTS) * _ROW.itemsize
        self._part_bounds.append(np.cumsum([self._ledger.seek(0, os.SEEK_END), *sizes]).tolist())
        self._ledger.write(rows.take(np.argsort(parts, kind="stable")).data)

    def rows(self) -> Iterator[NDArray[Any]]:
        """Each row's `hash`, `document` and `line`. Equal texts are in one part, in order."""
        self._finish()
        for part in range(_PARTS):
            content = bytearray()
            for bounds in self._part_bounds:
                self._ledger.seek(bounds[part])
                content += self._ledger.read(bounds[part + 1] - bounds[part])
            yield np.frombuffer(content, _ROW)

    @cached_property
    def _index(self) -> tuple[memoryview, memoryview]:
        """The pieces in the order of their documents, and where each document's begin."""
        self._finish()
        owners = np.asarray(self._owners)
        return sorting(owners).data, bounds_of(np.bincount(owners)).data

    def pieces(self, document: int) -> Iterator[bytes]:
        """A document's UTF-8, in pieces of whole lines. Reading in rising order is quickest."""
        content = b""
        pieces, first = self._index
        for piece in pieces[first[document] : first[document + 1]]:
            if len(content) > _WORTH_A_WRITE:
                yield content
                content = b""
            start, end = self._bounds[piece], self._bounds[piece + 1]
            run = bisect(self._run_ends, start)
            at, ahead = self._ahead.get(run, (0, b""))
            if not (at <= start and end <= at + len(ahead)):
                share = _READ_AHEAD // len(self._run_ends)
                at, ahead = self._texts.seek(start), self._texts.read(max(end - start, share))
                if len(ahead) <= share:
                    self._ahead[run] = at, ahead
            content += ahead[start - at : end - at]
        yield content

    def text(self, document: int) -> str:
        return b"".join(self.pieces(document)).decode().removesuffix("\n")
