"""Where a grid of cells begins: below any title, with or without a header."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from ngram_engine.datasets.infer.headings import is_heading, key
from ngram_engine.datasets.infer.profiles import is_number
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.tables.table import Row

_SEARCHED = 20  # rows that may come before a header
_COMPARED = 1000
_EDGE = 50  # columns at either end that are compared


class Layout(NamedTuple):
    """The data begins at row `start`. `named` counts the headings that were recognised."""

    header: Row | None = None
    start: int = 0
    named: int = 0


def find_layout(numbered: Sequence[tuple[int, Row]], options: TableOptions) -> Layout:
    """From the first filled rows and their lines. Only above a header is a row ever a title."""
    if options.header is False or not numbered:
        return Layout()
    top = _Top(numbered, options)
    found = top.row_of_known_names()
    if found is None:
        found = top.row_unlike_data()
    if found is None and options.header:
        found = top.likely[0]
    if found is None:
        return Layout()
    return Layout(_tidied(numbered[found][1]), found + 1, top.known_names[found])


class _Top:
    """The rows at the top of a table, one of which may be its header."""

    def __init__(self, numbered: Sequence[tuple[int, Row]], options: TableOptions) -> None:
        lines = [line for line, _ in numbered[:_SEARCHED]]
        self._rows = [
            _tidied(row[:_EDGE] + row[_EDGE:][-_EDGE:]) for _, row in numbered[:_COMPARED]
        ]
        given = (*options.text, options.label, options.group, options.split)
        self._asked = {key(name) for name in given if name and not name.strip().isdigit()}
        self._widths = [sum(map(bool, row)) for row in self._rows]
        usual = Counter(self._widths).most_common(1)[0][0]

        # A title is narrower than the table, or has an empty line below it.
        wide = [i for i in range(len(lines)) if self._widths[i] >= min(usual, 2)]
        full = [i for i in wide if self._widths[i] >= usual]
        after_gap = [i for i in range(1, len(lines))[:7] if lines[i] > lines[i - 1] + 1]
        self.likely = list(dict.fromkeys([*(wide[:1] or [0]), *full[:1], *after_gap[:1]]))
        self.known_names = [self._count_names(i) if i in wide else 0 for i in range(len(lines))]

    def row_of_known_names(self) -> int | None:
        """The row with the most names that columns usually have, if it has several."""
        names = self.known_names
        best = max(range(len(names)), key=lambda index: (names[index], self._widths[index]))
        return best if names[best] >= 2 and not self._has_data_above(best) else None

    def row_unlike_data(self) -> int | None:
        for index in self.likely:
            row, below = self._rows[index], self._rows[index + 1 :]
            stands_out = self.known_names[index] or _is_unlike_data(row, below)
            if stands_out and not self._has_data_above(index):
                return index
        return None

    def _count_names(self, index: int) -> int:
        """A name that the user gave counts twice. A lone usual one may be chance."""
        row, below = self._rows[index], self._rows[index + 1 :]
        found = 0
        for column, cell in enumerate(row):
            if cell and not _recurs(row, column, below):
                is_usual = is_heading(cell) and not _is_numbered(cell, column, below)
                found += 2 if key(cell) in self._asked else is_usual
        looks_like_a_header = index in self.likely and all(map(_could_name, filter(None, row)))
        return found if found > 1 or looks_like_a_header else 0

    def _has_data_above(self, index: int) -> bool:
        """Whether a row above this one shares a value with the rows below it."""
        below = [row for row in self._rows[index + 1 :] if row != self._rows[index]]
        values = {pair for row in below for pair in enumerate(row) if pair[1]}
        above = (row for row in self._rows[:index] if sum(map(bool, row)) > 1)
        return any(not values.isdisjoint(enumerate(row)) for row in above)


def _tidied(row: Row) -> Row:
    return [nfc(cell[:200].strip()) for cell in row]


def _column(rows: list[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]


def _recurs(row: Row, column: int, below: list[Row]) -> bool:
    """A label such as `question` comes again. A header comes again only as a whole."""
    return row[column] in _column([other for other in below if other != row], column)


def _is_numbered(cell: str, column: int, below: list[Row]) -> bool:
    """`user1` above `user2` is data."""
    stem = cell.rstrip("0123456789")
    return stem != cell and any(v.rstrip("0123456789") == stem for v in _column(below, column))


def _could_name(cell: str) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= 3 and not re.search(r"[.!,。！，]$", cell)


def _are_sentences(values: list[str]) -> bool:
    return len(set(values)) > 2 and sum(v.count(" ") >= 2 for v in values) >= 0.95 * len(values)


def _is_unlike_data(row: Row, below: list[Row]) -> bool:
    """Whether a row of unfamiliar words still differs from the rest as a header would."""
    cells = [(cell, _column(below, column)) for column, cell in enumerate(row) if cell]
    if len(below) < 2 or not all(_could_name(cell) for cell, _ in cells):
        return False
    if [cell for cell, _ in cells] == [str(number) for number in range(len(cells))]:
        return True  # as pandas names columns that have no names
    if any(is_number(cell) or cell in values for cell, values in cells):
        return False
    if any(_is_numbered(cell, column, below) for column, cell in enumerate(row)):
        return False
    if any(values and all(map(is_number, values)) for _, values in cells):
        return True
    if all(" " not in cell for cell, _ in cells) and any(_are_sentences(v) for _, v in cells):
        return True
    has_categories = any(2 * len(set(values)) <= len(values) for _, values in cells if values)
    reads_as_names = all(" " not in cell or cell.istitle() for cell, _ in cells)
    is_short = any(1.4 * len(cell) < median(map(len, values)) for cell, values in cells if values)
    return has_categories and reads_as_names and is_short
