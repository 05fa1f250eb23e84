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


def find_layout(rows: list[Row], lines: Sequence[int], options: TableOptions) -> Layout:
    """`rows` are the first filled rows. Only above a header is a row ever taken for a title."""
    if options.header is False or not rows:
        return Layout()
    whole = rows
    rows = [_tidied(row[:_EDGE] + row[_EDGE:][-_EDGE:]) for row in rows[:_COMPARED]]
    given = (*options.text, options.label, options.group, options.split)
    asked = {key(name) for name in given if name and not name.strip().isdigit()}
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled).most_common(1)[0][0]

    # A title is narrower than the table, or has an empty line below it.
    searched = range(min(len(rows), _SEARCHED))
    first = next((i for i in searched if filled[i] >= min(usual, 2)), 0)
    full = next((i for i in searched if filled[i] >= usual), first)
    after_gap = [i for i in searched[1:8] if lines[i] > lines[i - 1] + 1][:1]
    likely = list(dict.fromkeys([first, full, *after_gap]))

    def named(index: int) -> int:
        row, below = rows[index], rows[index + 1 :]
        if filled[index] < min(usual, 2):
            return 0
        found = sum(
            (2 if key(cell) in asked else is_heading(cell) and not _numbered(cell, column, below))
            for column, cell in enumerate(row)
            if cell and not _recurs(row, column, below)
        )
        if found == 1 and (index not in likely or not all(map(_could_name, filter(None, row)))):
            return 0
        return found

    scores = [named(index) for index in searched]
    best = max(searched, key=lambda index: (scores[index], filled[index]))
    found: int | None = best
    if scores[best] < 2 or _holds_data(rows, best):
        unlike = (i for i in likely if scores[i] or _unlike_data(rows[i], rows[i + 1 :]))
        found = next((i for i in unlike if not _holds_data(rows, i)), None)
    if found is None and options.header:
        found = first
    return Layout() if found is None else Layout(_tidied(whole[found]), found + 1, scores[found])


def _tidied(row: Row) -> Row:
    return [nfc(cell[:200].strip()) for cell in row]


def _column(rows: list[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]


def _recurs(row: Row, column: int, below: list[Row]) -> bool:
    """A label such as `question` comes again. A header comes again only as a whole."""
    return row[column] in _column([other for other in below if other != row], column)


def _numbered(cell: str, column: int, below: list[Row]) -> bool:
    """`user1` above `user2` is data."""
    stem = cell.rstrip("0123456789")
    return stem != cell and any(v.rstrip("0123456789") == stem for v in _column(below, column))


def _holds_data(rows: list[Row], index: int) -> bool:
    """Whether a row, or one above it, shares a value with the rows below."""
    below = [row for row in rows[index + 1 :] if row != rows[index]]
    values = {pair for row in below for pair in enumerate(row) if pair[1]}
    return any(
        sum(map(bool, row)) > 1 and not values.isdisjoint(enumerate(row)) for row in rows[:index]
    )


def _could_name(cell: str) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= 3 and not re.search(r"[.!,。！，]$", cell)


def _unlike_data(row: Row, below: list[Row]) -> bool:
    """Whether a row of unfamiliar words still differs from the rest as a header would."""
    cells = [(cell, _column(below, column)) for column, cell in enumerate(row) if cell]
    if len(below) < 2 or not all(_could_name(cell) for cell, _ in cells):
        return False
    if [cell for cell, _ in cells] == [str(number) for number in range(len(cells))]:
        return True  # as pandas names columns that have no names
    if any(is_number(cell) or cell in values for cell, values in cells):
        return False
    if any(_numbered(cell, column, below) for column, cell in enumerate(row)):
        return False
    if any(values and all(map(is_number, values)) for _, values in cells):
        return True
    repeats = any(2 * len(set(values)) <= len(values) for _, values in cells if values)
    names = all(" " not in cell or cell.istitle() for cell, _ in cells)
    short = any(1.4 * len(cell) < median(map(len, values)) for cell, values in cells if values)
    return repeats and names and short
