"""CSV, TSV and their kin, with any usual separator."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.infer.header import Layout, find_layout
from ngram_engine.datasets.infer.headings import is_heading, key
from ngram_engine.datasets.infer.profiles import Profile
from ngram_engine.datasets.read.delimited.dialect import Dialect, sniff_quoting
from ngram_engine.datasets.read.delimited.ragged import RowFitter
from ngram_engine.datasets.read.delimited.records import RecordReader, first_records
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.datasets.tables.spreadsheet_safe import (
    EXPORT_HEADER,
    unprotect,
)
from ngram_engine.datasets.tables.table import SAMPLE_ROWS, Batch, Roles, Row, Table, is_filled
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting

NAMES: tuple[str, ...] = ("csv", "tsv")
MAX_COLUMNS = 20_000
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


def recognises(source: OpenedInput) -> bool:
    if source.options.separator or _EXCEL_HINT.match(source.head) or _has_only_texts(source):
        return True
    separator, fit = _best_separator(source)
    sure = fit.has_labels or separator == "\t" or source.named_format in NAMES
    return fit.named or (fit.coverage >= 0.6 and sure)


def read(source: OpenedInput) -> Table:
    separator = _separator(source)
    grid = _grid(source, separator, SAMPLE_ROWS)
    fitter = RowFitter(grid.layout.header, grid.rows, separator)
    if fitter.width > MAX_COLUMNS:
        raise source.error(
            f"this has more than the limit of {MAX_COLUMNS:,} columns.",
            Phrase("Check its line ends, or give another {}.", Setting("separator")),
        )

    def batches(roles: Roles) -> Iterator[Batch]:
        reader = RecordReader(source.blocks(), replace(grid.dialect, width=fitter.width))
        for fields in reader.fields():
            yield fitter.batch(fields.only(np.flatnonzero(fields.lines >= grid.first_line)), roles)

    def exported(roles: Roles) -> Iterator[Batch]:
        for batch in batches(roles):
            for column, cells in batch.cells.items():
                batch.cells[column] = Cells.of(list(map(unprotect, cells)))
            yield batch

    name = _SEPARATORS.get(separator, repr(separator))
    return Table(
        f"{name}-separated, {'with a' if fitter.header else 'no'} header",
        fitter.width,
        fitter.header,
        fitter.sample(grid.rows),
        grid.lines,
        exported if fitter.header == EXPORT_HEADER else batches,
        source.head_is_all and source.head.count("\n") <= SAMPLE_ROWS,
    )


def _separator(source: OpenedInput) -> str:
    if given := source.options.separator:
        separator = _SPELLED.get(given.lower(), given)
        if len(separator) != 1 or separator in '"\r\n':
            raise NgramError(
                f"the separator is '{given}'.", "Give one character, or tab.", setting="separator"
            )
        return separator
    if _has_only_texts(source):
        return ","
    hint = _EXCEL_HINT.match(source.head)
    return hint[1] if hint and hint[1] != '"' else _best_separator(source)[0]


def _has_only_texts(source: OpenedInput) -> bool:
    """Whether the header is only `text`, as in a test set without labels, and no title."""
    first, *below = source.head[:1000].split("\n")[:4]
    if source.named_format not in NAMES or key(first) not in ("text", "sentence"):
        return False
    return not any(is_heading(cell) for line in below for cell in re.split("[,;|\t]", line))


def _best_separator(source: OpenedInput) -> tuple[str, _Fit]:
    fits = {mark: _fit(_grid(source, mark, 200)) for mark in _SEPARATORS if mark in source.head}
    return max(fits.items(), key=lambda item: item[1], default=(",", _Fit(*[False] * 5)))


def _fit(grid: _Grid) -> _Fit:
    rows = [row for row in grid.rows if len(row) > 1]
    # Counted from either end of a row, since a text in between may hold bare separators.
    ends = [
        [row[end] for row in rows if -len(row) <= end < len(row) and row[end].strip()]
        for end in range(-3, 3)
    ]
    ends = [end for end in ends if 2 * len(end) > len(rows)]
    tokens = len(rows) <= 20 and any(not any(" " in cell for cell in end) for end in ends)
    widths = Counter(map(len, rows))
    coverage = len(rows) / max(len(grid.rows), 1)
    return _Fit(
        grid.layout.named >= 2 and len(grid.layout.header or ()) > 1,
        coverage >= 0.8,
        coverage >= 0.5 and (tokens or any(Profile(end).is_categorical for end in ends)),
        max(widths.values(), default=0) >= 0.9 * len(grid.rows),
        round(coverage, 1),
    )


def _grid(source: OpenedInput, separator: str, limit: int) -> _Grid:
    head = source.head
    dialect = sniff_quoting(head, separator, source.options.quotes, source.path)
    hint = _EXCEL_HINT.match(head)
    first_line = hint[0].count("\n") + 1 if hint else 1
    records = zip(*first_records(head, dialect, limit, source.head_is_all), strict=True)
    filled = [(line, row) for line, row in records if line >= first_line and is_filled(row)]
    lines, rows = [line for line, _ in filled], [row for _, row in filled]
    layout = find_layout(rows, lines, source.options)
    if layout.header:
        first_line = lines[layout.start - 1] + 1
    return _Grid(dialect, layout, first_line, lines[layout.start :], rows[layout.start :])
