"""A table's rows as labelled posts: cleaned, or else skipped with a reason."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from operator import ne
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.headings import meaning
from ngram_engine.datasets.infer.labels import clean_label
from ngram_engine.datasets.infer.profiles import SIDES
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.tables.cells import Cells, Integers, Mask
from ngram_engine.datasets.tables.numbering import Numbered, Numbering
from ngram_engine.datasets.tables.table import LATE_SPLIT, Batch, Roles, Table
from ngram_engine.runtime.wording import shorten

_BREAKS = "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE_BREAK = re.compile(rf"[{_BREAKS}]\s*")
_MAY_BREAK = bytes(mark.encode()[0] for mark in _BREAKS)
# The first bytes of all that NFC can change. Latin, Cyrillic and Chinese letters begin otherwise.
MAY_COMPOSE = bytes({*range(0xCC, 0x100)} - {0xD0, 0xD1, *range(0xE4, 0xEA)})
EVERYDAY = ("\u2010", "\u2027"), ("\U0001f000", "\U0001ffff")  # dashes, quotes, emoji: no change


class Posts(NamedTuple):
    """Rows of one side. An empty label or author is an absent column."""

    in_test: bool
    lines: Integers
    texts: Cells
    labels: Numbered
    authors: Numbered
    files: Sequence[str]
    names: Sequence[str]

    def only(self, rows: Mask, *, in_test: bool) -> "Posts":
        if rows.all():
            return self._replace(in_test=in_test)
        files, names = (
            list(compress(column, rows.tolist())) for column in (self.files, self.names)
        )
        columns = self.lines[rows], self.texts[rows], self.labels[rows], self.authors[rows]
        return Posts(in_test, *columns, files, names)


class PostReader:
    """Numbers the labels and authors of all the tables that it reads alike."""

    def __init__(
        self, options: TableOptions, skipped: list[Skip], *, grouped: bool, may_split: bool
    ) -> None:
        self._labels = Numbering(partial(clean_label, options=options))
        self._authors = Numbering(nfc)
        self._splits = Numbering(str.lower)
        self._split_given = bool(options.split)
        self._may_split = may_split
        self._skipped = skipped
        self._grouped = grouped

    def read(self, table: Table, roles: Roles, *, in_test: bool) -> Iterator[Posts]:
        """Every row ends up in a batch of posts or among the skipped rows."""
        for batch in table.read(roles):
            self._skipped += (skip._replace(file=skip.file or table.path) for skip in batch.skips)
            size = len(batch.lines)
            posts = Posts(
                in_test,
                np.asarray(batch.lines, np.int64),
                _texts(batch, roles, one_line=self._grouped),
                _numbered(batch, roles.label, self._labels),
                _numbered(batch, roles.author, self._authors),
                batch.files or [table.path] * size,
                batch.names or [""] * size,
            )
            tested, faults = self._sides(batch, table, roles, in_test)
            faults |= self._faults(posts, roles, tested)
            faults |= _repeated_headers(posts, batch, table, roles)
            self._skipped += (
                Skip(posts.files[row], int(posts.lines[row]), why) for row, why in faults.items()
            )
            usable = np.ones(size, bool)
            usable[list(faults)] = False
            for side in (False, True):
                yield posts.only(usable & (tested == side), in_test=side)

    def _sides(
        self, batch: Batch, table: Table, roles: Roles, in_test: bool
    ) -> tuple[Mask, dict[int, str]]:
        """Which rows are test rows, and why some are on neither side."""
        cells = batch.cells.get(LATE_SPLIT if roles.split is None else roles.split)
        if cells is None or not self._may_split:
            return np.full(len(batch.lines), in_test), {}
        numbers = self._splits.of(cells)
        names = self._splits.names
        tested = np.array([SIDES.get(name, False) for name in names])[numbers]
        # A column that only its first values spoke for may turn out to hold something else.
        heading = "" if roles.split is None else table.names[roles.split]
        if not self._split_given and meaning(heading).role != "split":
            return tested, {}
        strange = np.array([name not in ("", *SIDES) for name in names])[numbers]
        return tested, {
            row: f"split '{shorten(names[numbers[row]])}' is neither train nor test"
            for row in np.flatnonzero(strange).tolist()
        }

    def _faults(self, posts: Posts, roles: Roles, tested: Mask) -> dict[int, str]:
        """Row -> what it lacks."""
        needed = {
            "no author": posts.authors.numbers if self._grouped else None,
            "no label": None if roles.label is None else posts.labels.numbers | tested,
            "no text": posts.texts.sizes,
        }
        return {
            row: reason
            for reason, values in needed.items()
            if values is not None
            for row in np.flatnonzero(values == 0).tolist()
        }


def _numbered(batch: Batch, column: int | None, numbering: Numbering) -> Numbered:
    if column is None:
        return Numbered(np.zeros(len(batch.lines), np.int64), numbering)
    return Numbered(numbering.of(batch.cells[column]), numbering)


def _texts(batch: Batch, roles: Roles, *, one_line: bool) -> Cells:
    cells = batch.cells[roles.text[0]]
    if len(roles.text) > 1:
        parts = zip(*(batch.cells[column] for column in roles.text), strict=True)
        cells = Cells.of([" ".join(filter(None, texts)) for texts in parts])
    compose = batch.names is None  # a file's text is left as it is
    suspect = (MAY_COMPOSE if compose else b"") + (_MAY_BREAK if one_line else b"")
    rows = cells.holding(suspect, unless=EVERYDAY)
    written = list(cells[rows])
    texts = [normalize("NFC", text) for text in written] if compose else written
    if one_line and any(map("".join(texts).__contains__, _BREAKS)):
        texts = [t if t.isprintable() else _LINE_BREAK.sub(" ", t.strip()) for t in texts]
    changed = list(map(ne, texts, written))
    return cells.replaced(rows[np.array(changed, bool)], list(compress(texts, changed)))


def _repeated_headers(posts: Posts, batch: Batch, table: Table, roles: Roles) -> dict[int, str]:
    """Files that were joined end to end have a header each, and perhaps a BOM before it."""
    if not table.header or table.roles or roles.label is None:
        return {}
    columns = roles.label, roles.text[0]
    headings = [table.header[column] for column in columns]
    numbers = (posts.labels.numbering[mark + headings[0]] for mark in ("", "\ufeff"))
    rows = np.flatnonzero(np.logical_or(*(posts.labels.numbers == number for number in numbers)))
    found = zip(rows.tolist(), *(batch.cells[column][rows] for column in columns), strict=True)
    return {
        row: "repeats the header"
        for row, *cells in found
        if [cell.lstrip("\ufeff") for cell in cells] == headings
    }
