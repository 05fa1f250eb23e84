"""CSV, TSV and their kin, with any usual separator."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.layout import Layout, find_layout
from ngram_engine.datasets.quoting import Dialect, first_records, read_records, sniff_quoting
from ngram_engine.datasets.reports import EXPORT_HEADER, FORMULA, FORMULA_IN_TEXT, unprotect
from ngram_engine.datasets.source import Source
from ngram_engine.datasets.table import SAMPLE_ROWS, Batch, Roles, Row, Table, batch_of, is_filled
from ngram_engine.datasets.values import Profile
from ngram_engine.datasets.wording import count
from ngram_engine.runtime.errors import NgramError

NAMES: tuple[str, ...] = ("csv", "tsv")
_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}  # rarest in text first
_SPELLED = {"\\t": "\t", "space": " "} | {name: mark for mark, name in _SEPARATORS.items()}
_EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?\W*?\n', re.IGNORECASE)


class _Grid(NamedTuple):
    """The first filled rows under one separator."""

    dialect: Dialect
    layout: Layout
    first_line: int
    lines: list[int]
    rows: list[Row]


class _Fit(NamedTuple):
    """How well a separator suits a file; the better compares greater."""

    named: bool
    on_every_row: bool
    has_labels: bool
    even: bool
    coverage: float


def recognises(source: Source) -> bool:
    if source.options.separator or _EXCEL_HINT.match(source.head):
        return True
    separator, fit = _best_separator(source)
    sure = fit.has_labels or separator == "\t" or source.suffix in (".csv", ".tsv")
    return fit.named or (fit.coverage >= 0.6 and sure)


def read(source: Source) -> Table:
    grid = _grid(source, source.head, _separator(source), SAMPLE_ROWS)
    header, width = _header_and_width(grid)
    dialect = replace(grid.dialect, width=width)
    whole = [row for row in grid.rows[:200] if len(row) == width]
    longest = max(reversed(range(width)), key=lambda c: sum(len(row[c]) for row in whole))
    sample = [_fitted(row, width, longest, dialect.separator) for row in grid.rows]
    name = _SEPARATORS.get(dialect.separator, repr(dialect.separator))
    return Table(
        f"{name}-separated, {'with a' if header else 'no'} header",
        width,
        header,
        sample,
        grid.lines,
        lambda roles: _batches(source, dialect, grid.first_line, roles, header == EXPORT_HEADER),
        source.head_is_all and source.head.count("\n") <= SAMPLE_ROWS,
    )


def _separator(source: Source) -> str:
    if given := source.options.separator:
        separator = _SPELLED.get(given.lower(), given)
        if len(separator) != 1 or separator in '"\r\n':
            raise NgramError(
                f"the separator is '{given}'. Give one character, or tab.", setting="separator"
            )
        return separator
    hint = _EXCEL_HINT.match(source.head)
    return hint[1] if hint and hint[1] != '"' else _best_separator(source)[0]


def _best_separator(source: Source) -> tuple[str, _Fit]:
    head = "\n".join(source.head.split("\n", 400)[:400])
    fits = {mark: _fit(_grid(source, head, mark, 200)) for mark in _SEPARATORS if mark in head}
    return max(fits.items(), key=lambda item: item[1], default=(",", _Fit(*[False] * 5)))


def _fit(grid: _Grid) -> _Fit:
    rows = [row for row in grid.rows if len(row) > 1]
    ends = [[row[end] for row in rows if row[end].strip()] for end in (0, 1, -1)]
    tokens = any(len(rows) <= 20 and not any(" " in cell for cell in end) for end in ends if end)
    widths = Counter(map(len, rows))
    coverage = len(rows) / max(len(grid.rows), 1)
    return _Fit(
        grid.layout.named >= 2 and len(grid.layout.header or ()) > 1,
        coverage >= 0.8,
        coverage >= 0.5 and (tokens or any(Profile(end).is_categorical for end in ends)),
        max(widths.values(), default=0) >= 0.9 * len(grid.rows),
        round(coverage, 1),
    )


def _grid(source: Source, head: str, separator: str, limit: int) -> _Grid:
    dialect = sniff_quoting(head, separator, source.options.quotes, source.path)
    hint = _EXCEL_HINT.match(head)
    first_line = hint[0].count("\n") + 1 if hint else 1
    records = zip(*first_records(head, dialect, limit), strict=True)
    filled = [(line, row) for line, row in records if line >= first_line and is_filled(row)]
    lines, rows = [line for line, _ in filled], [row for _, row in filled]
    layout = find_layout(rows, lines, source.options)
    if layout.header:
        first_line = lines[layout.start - 1] + 1
    return _Grid(dialect, layout, first_line, lines[layout.start :], rows[layout.start :])


def _trimmed(row: Row) -> Row:
    """Without trailing separators."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def _header_and_width(grid: _Grid) -> tuple[Row | None, int]:
    rows = [row for row in map(_trimmed, grid.rows[:1000]) if len(row) > 1]
    if grid.layout.header:
        header = _trimmed(grid.layout.header)
        if len(rows) > 1 and all(len(row) == len(header) + 1 for row in rows):
            if all(row[0].strip().isdigit() for row in rows) and len({r[0] for r in rows}) == len(
                rows
            ):
                header = ["", *header]  # R writes row numbers without a heading
            elif len(grid.layout.header) > len(header):
                header = [*header, ""]
        return header, len(header)
    if not rows:
        return None, 1
    width, times = Counter(map(len, rows)).most_common(1)[0]
    uneven = times < 0.9 * len(rows)

    def fields(row: Row) -> int:
        """A separator with a space after it, among others without, belongs to the text."""
        return len(row) - sum(
            after.startswith(" ") and (uneven or (" " in before.strip() and " " in after.strip()))
            for before, after in pairwise(row)
        )

    if all(cell.startswith(" ") for row in rows[:20] for cell in row[1:]):
        return None, width
    unspaced = Counter(map(fields, rows)).most_common(1)[0][0]
    return None, unspaced if unspaced > 1 else width


def _fitted(row: Row, width: int, text: int, separator: str) -> Row:
    """A row of the table's width. Surplus fields are taken for unquoted separators in the text."""
    if len(row) > width and not (text == width - 1 and is_filled(row[width:])):
        row = row[:width] + _trimmed(row[width:])
    if len(row) <= width:
        return row + [""] * (width - len(row))
    end = text + len(row) - width + 1
    return [*row[:text], separator.join(row[text:end]), *row[end:]]


def _batches(
    source: Source, dialect: Dialect, first_line: int, roles: Roles, exported: bool
) -> Iterator[Batch]:
    labels: set[str] = set()  # those of well-formed rows
    for lines, rows in read_records(source.blocks(), dialect):
        if above := bisect_left(lines, first_line):
            lines, rows = lines[above:], rows[above:]
        if set(map(len, rows)) <= {dialect.width}:
            batch = batch_of(lines, rows, roles)
        else:
            batch = _mended(list(zip(lines, rows, strict=True)), dialect, roles, labels)
        if roles.label is not None and len(labels) < 100_000:
            labels.update(batch.cells[roles.label])
        if exported:
            for column, cells in batch.cells.items():
                formula = FORMULA_IN_TEXT if EXPORT_HEADER[column] == "text" else FORMULA
                cells[:] = [unprotect(cell, formula) for cell in cells]
        yield batch


def _mended(
    records: list[tuple[int, Row]], dialect: Dialect, roles: Roles, known: set[str]
) -> Batch:
    """Fit uneven rows to the table, and skip those whose label is then in doubt."""
    width, text, label = dialect.width, roles.text[-1], roles.label
    needed = max(roles.columns()) + 1
    fitted = [
        row if len(row) == width else _fitted(row, width, text, dialect.separator)
        for _, row in records
    ]
    # A first column cannot have moved; any other must hold a label that other rows have too.
    seen = Counter(row[label].strip() for row in fitted) if label else Counter()
    lines, rows, skips = [], [], []
    for (line, row), fit in zip(records, fitted, strict=True):
        if len(row) != width:
            if not is_filled(row):
                continue
            doubtful = len(row) < needed
            if label and len(row) > width and is_filled(row[width:]):
                value = fit[label].strip()
                doubtful = value not in known and seen[value] < 2
            if doubtful:
                skips.append(Skip("", line, f"has {count(len(row), 'field')}, not {width}"))
                continue
        lines.append(line)
        rows.append(fit)
    return batch_of(lines, rows, roles, skips)
