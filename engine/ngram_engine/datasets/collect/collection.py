"""The documents that posts add up to: what is known of each in memory, their text in a spool."""

from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from ngram_engine.datasets.collect.filing import Filer
from ngram_engine.datasets.collect.posts import Posts
from ngram_engine.datasets.collect.spool import RowLedger, TextSpool
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.labels import plain_number
from ngram_engine.datasets.tables.cells import Integers
from ngram_engine.datasets.tables.numbering import Memo

TRAIN, TEST, DROPPED = range(3)


class Entry(NamedTuple):
    """One document. `name` is its author's or its file's, or empty for a row of a table."""

    label: str
    author: str
    name: str
    file: str
    line: int


class Collection:
    """Documents are numbered in the order of their first rows."""

    def __init__(self, texts: IO[bytes], rows: IO[bytes], *, grouped: bool) -> None:
        self.grouped = grouped
        self.entries: list[Entry] = []
        self.sides = bytearray()
        self.spool = TextSpool(texts)
        self.ledger = RowLedger(rows, loosely=not grouped)
        self.filer = Filer(self.spool, self.ledger)  # posts are added within this context
        self.rows_read = 0
        self.skipped: list[Skip] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._grouped: dict[tuple[bool, str, str], int] = {}  # side, label, author -> document
        self._memos = Memo(), Memo()  # the same for each side, by the numbers of label and author

    def add(self, posts: Posts) -> None:
        if not len(posts.texts):
            return
        before = len(self.entries)
        if self.grouped:
            key = (posts.authors.numbers << 32 | posts.labels.numbers).view(np.uint64)
            documents = self._memos[posts.in_test]([key], lambda rows: self._find(posts, rows))
        else:
            columns = posts.labels.names(), posts.authors.names(), posts.names, posts.files
            self.entries += map(Entry, *columns, posts.lines.tolist())
            documents = np.arange(before, len(self.entries))
        self.sides += bytes([TEST if posts.in_test else TRAIN]) * (len(self.entries) - before)
        self.filer.add(documents, posts.texts, posts.lines)

    def _find(self, posts: Posts, rows: Integers) -> Iterator[int]:
        """The documents of these rows' authors, made on first sight."""
        for label, author in zip(
            posts.labels[rows].names(), posts.authors[rows].names(), strict=True
        ):
            document = self._grouped.setdefault(
                (posts.in_test, plain_number(label), author), len(self.entries)
            )
            if document == len(self.entries):
                self.entries.append(Entry(label, author, author, posts.files[0], 0))
            yield document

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
        sums = np.zeros(len(self.entries), np.uint64)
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
