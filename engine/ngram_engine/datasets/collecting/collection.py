"""The documents that posts add up to: what is known of each in memory, their text in a spool."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import getitem
from typing import IO, NamedTuple, TypeVar

import numpy as np

from ngram_engine.datasets.collecting.posts import Posts
from ngram_engine.datasets.collecting.spool import RowLedger, TextSpool
from ngram_engine.datasets.documents import Skip

TRAIN, TEST, DROPPED = range(3)
Value = TypeVar("Value")


class Entry(NamedTuple):
    """One document. `name` is its author's or its file's, or empty for a row of a table."""

    label: str
    author: str
    name: str
    file: str
    line: int


class _Lazy(dict[str, Value]):
    """Makes each value from its key, on first sight."""

    def __init__(self, make: Callable[[str], Value]) -> None:
        self._make = make

    def __missing__(self, key: str) -> Value:
        return self.setdefault(key, self._make(key))


class Collection:
    """Documents are numbered in the order of their first rows."""

    def __init__(self, texts: IO[bytes], rows: IO[bytes], *, grouped: bool) -> None:
        self.grouped = grouped
        self.entries: list[Entry] = []
        self.sides = bytearray()
        self.spool = TextSpool(texts)
        self.ledger = RowLedger(rows)
        self.rows_read = 0
        self.skipped: list[Skip] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []
        # For each side, label -> author -> document.
        self._documents = [_Lazy(lambda label: _Lazy(partial(self._new, label))) for _ in range(2)]
        self._file = ""

    def add(self, posts: Posts) -> None:
        if not posts.texts:
            return
        before = len(self.entries)
        if self.grouped:
            self._file = posts.files[0]
            by_author = map(self._documents[posts.in_test].__getitem__, posts.labels)
            documents = np.fromiter(map(getitem, by_author, posts.authors), np.int64)
        else:
            self.entries += map(
                Entry, posts.labels, posts.authors, posts.names, posts.files, posts.lines
            )
            documents = np.arange(before, len(self.entries))
        self.sides += bytes([TEST if posts.in_test else TRAIN]) * (len(self.entries) - before)
        self.spool.add(documents, posts.texts)
        self.ledger.add(documents, posts.texts, posts.lines)

    def _new(self, label: str, author: str) -> int:
        self.entries.append(Entry(label, author, author, self._file, 0))
        return len(self.entries) - 1

    def on(self, side: int) -> list[int]:
        return [document for document, its in enumerate(self.sides) if its == side]

    def row_counts(self) -> list[int]:
        """How many rows each document holds."""
        counts = np.zeros(len(self.entries), np.int64)
        for rows in self.ledger.parts():
            np.add.at(counts, rows["document"], 1)
        return list(counts.tolist())

    def fingerprints(self) -> list[int]:
        """For each document a number that only those with the same rows share."""
        sums = np.zeros(len(self.entries), np.int64)
        for rows in self.ledger.parts():
            np.add.at(sums, rows["document"], rows["hash"])
        return list(sums.tolist())

    def drop(self, reasons: dict[int, str]) -> None:
        """Leave documents out, and account for each of their rows."""
        for document in reasons:
            self.sides[document] = DROPPED
        for document, line in self._rows_of(list(reasons)) if reasons else ():
            self.skipped.append(Skip(self.entries[document].file, line, reasons[document]))

    def _rows_of(self, documents: list[int]) -> Iterator[tuple[int, int]]:
        wanted = np.zeros(len(self.entries), bool)
        wanted[documents] = True
        for rows in self.ledger.parts():
            yield from rows[wanted[rows["document"]]][["document", "line"]].tolist()
