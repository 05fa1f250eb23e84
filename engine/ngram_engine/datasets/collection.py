"""The documents that posts add up to: what is known of each in memory, their text in a spool."""

from collections.abc import Callable, Iterator, Sequence
from typing import IO, NamedTuple

import numpy as np

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.posts import Posts
from ngram_engine.datasets.spool import RowLedger, TextSpool

TRAIN, TEST, DROPPED = range(3)


class Entry(NamedTuple):
    """One document. `name` is its author's or its file's, or empty for a row of a table."""

    label: str
    author: str
    name: str
    file: str
    line: int


class _Numbers(dict[tuple[str, str], int]):
    """(author, label) -> document, made on first sight."""

    def __init__(self, make: Callable[[str, str], int]) -> None:
        self._make = make

    def __missing__(self, key: tuple[str, str]) -> int:
        return self.setdefault(key, self._make(*key))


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
        self._numbers = (_Numbers(self._new_author), _Numbers(self._new_author))
        self._file = ""

    def add(self, posts: Posts) -> None:
        if not posts.texts:
            return
        before = len(self.entries)
        documents: Sequence[int]
        if self.grouped:
            self._file = posts.files[0]
            keys = zip(posts.authors, posts.labels, strict=True)
            documents = list(map(self._numbers[posts.in_test].__getitem__, keys))
        else:
            self.entries += map(
                Entry, posts.labels, posts.authors, posts.names, posts.files, posts.lines
            )
            documents = range(before, len(self.entries))
        self.sides += bytes([TEST if posts.in_test else TRAIN]) * (len(self.entries) - before)
        self.spool.add(documents, posts.texts)
        self.ledger.add(documents, posts.texts, posts.lines)

    def _new_author(self, author: str, label: str) -> int:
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
