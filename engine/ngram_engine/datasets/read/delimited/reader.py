"""A delimited file as a table: finding its separator and header, then reading it in blocks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.infer.header import Layout, find_layout
from ngram_engine.datasets.infer.headings import is_heading, key
from ngram_engine.datasets.infer.profiles import Profile
from ngram_engine.datasets.read.delimited.dialect import Dialect, sniff_quoting
from ngram_engine.datasets.read.delimited.fields import Fields
from ngram_engine.datasets.read.delimited.ragged import RowFitter
from ngram_engine.datasets.read.delimited.rows import RowReader, first_rows
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.datasets.tables.records import ColumnValues, Records, column_keys
from ngram_engine.datasets.tables.spreadsheet_safe import EXPORT_HEADER, unprotect
from ngram_engine.datasets.tables.table import (
    SAMPLE_ROWS,
    Batch,
    Roles,
    Row,
    Table,
    is_filled,
    records_of,
)
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting

MAX_COLUMNS = 20_000
_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}  # rarest in text first
_SPELLED = {"\\t": "\t", "space": " "} | {name: mark for mark, name in _SEPARATORS.items()}
_EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?\W*?\n', re.IGNORECASE)
_ONLY_TEXTS = ("text", "sentence", "review", "message", "comment", "tweet", "body", "content")
_TRIED_ROWS = 200


class SeparatorTrial(NamedTuple):
    """A file's first filled rows under one separator, less any title and header."""

    dialect: Dialect
    layout: Layout
    first_line: int
    lines: list[int]
    rows: list[Row]


class _Fit(NamedTuple):
    """How well a separator suits a file; the better compares greater."""

    has_known_headings: bool = False
    is_on_nearly_every_row: bool = False
    sets_off_labels: bool = False
    gives_even_rows: bool = False
    coverage: float = 0  # the share of rows that it cuts


def is_delimited(source: OpenedInput) -> bool:
    if source.options.separator or _EXCEL_HINT.match(source.head) or _has_only_texts(source):
        return True
    best = best_trial(source)
    fit, separator = _fit(best), best.dialect.separator
    source.likely_separator = separator
    is_likely = fit.sets_off_labels or separator == "\t" or source.named_format in ("csv", "tsv")
    return fit.has_known_headings or (is_likely and fit.coverage >= 0.6)


def read(source: OpenedInput) -> Table:
    separator = _separator(source)
    start = _trial(source, separator, SAMPLE_ROWS)
    fitter = RowFitter(start.layout.header, start.rows, separator)
    if fitter.width > MAX_COLUMNS:
        raise source.error(
            f"this has more than the limit of {MAX_COLUMNS:,} columns.",
            Phrase("Check its line ends, or give another {}.", Setting("separator")),
        )

    def blocks() -> Iterator[Fields]:
        reader = RowReader(source.blocks(), replace(start.dialect, width=fitter.width))
        return (f.only(np.flatnonzero(f.lines >= start.first_line)) for f in reader.fields())

    def batches(roles: Roles) -> Iterator[Batch]:
        for fields in blocks():
            batch = fitter.batch(fields, roles)
            if fitter.header == EXPORT_HEADER:
                for column, cells in batch.cells.items():
                    batch.cells[column] = Cells.of(list(map(unprotect, cells)))
            yield batch

    def records(roles: Roles) -> Iterator[Records]:
        keys = column_keys(fitter.header, fitter.width)
        for fields in blocks():
            lines, columns, mended = fitter.whole(fields, roles.text[-1])
            if fitter.header == EXPORT_HEADER:
                columns = [list(map(unprotect, column)) for column in columns]
            if source.line_ends:
                source.line_ends.restore(lines, columns)
            content = ColumnValues(dict(zip(keys, columns, strict=True)))
            yield replace(
                records_of(lines, dict(enumerate(columns)), content, roles), mended=mended
            )

    name = _SEPARATORS.get(separator, repr(separator))
    format = f"{name}-separated, {'with a' if fitter.header else 'no'} header"
    first = list(zip(start.lines, fitter.sample(start.rows), strict=True))
    return Table(format, fitter.header, first, batches, source.is_short, records=records)


def _separator(source: OpenedInput) -> str:
    if given := source.options.separator:
        separator = _SPELLED.get(given.lower(), given)
        if len(separator) != 1 or separator in '"\r\n':
            cause = f"the separator is '{given}'."
            raise NgramError(cause, "Give one character, or tab.", setting="separator")
        return separator
    if _has_only_texts(source):
        return ","
    hint = _EXCEL_HINT.match(source.head)
    if hint and hint[1] != '"':
        return hint[1]
    return source.likely_separator or best_trial(source).dialect.separator


def _has_only_texts(source: OpenedInput) -> bool:
    """Whether the header is only `text`, as in a test set without labels, and no title."""
    first, *below = source.head[:1000].split("\n")[:4]
    if source.named_format not in ("csv", "tsv") or key(first) not in _ONLY_TEXTS:
        return False
    return not any(is_heading(cell) for line in below for cell in re.split("[,;|\t]", line))


def best_trial(
    source: OpenedInput, evidence: Callable[[list[Row]], int] = lambda rows: 0, more: str = ""
) -> SeparatorTrial:
    """Try the usual separators, and any `more`. What a caller knows of the rows counts first."""
    present = [mark for mark in (*_SEPARATORS, *more) if mark in source.head] or [","]
    trials = (_trial(source, mark, _TRIED_ROWS) for mark in present)
    return max(trials, key=lambda r: (evidence(r.rows), r.dialect.separator not in more, _fit(r)))


def _fit(trial: SeparatorTrial) -> _Fit:
    cut = [row for row in trial.rows if len(row) > 1]
    coverage = len(cut) / max(len(trial.rows), 1)
    commonest_width = max(Counter(map(len, cut)).values(), default=0)
    return _Fit(
        has_known_headings=trial.layout.named >= 2 and len(trial.layout.header or ()) > 1,
        is_on_nearly_every_row=coverage >= 0.8,
        sets_off_labels=coverage >= 0.5 and _has_labels(cut),
        gives_even_rows=bool(cut) and commonest_width >= 0.9 * len(trial.rows),
        coverage=round(coverage, 1),
    )


def _has_labels(rows: list[Row]) -> bool:
    """Columns are counted from either end, since a text in between may hold bare separators."""
    for end in range(-3, 3):
        cells = [row[end] for row in rows if -len(row) <= end < len(row) and row[end].strip()]
        are_single_words = len(rows) <= 20 and not any(" " in cell for cell in cells)
        if 2 * len(cells) > len(rows) and (are_single_words or Profile(cells).is_categorical):
            return True
    return False


def _trial(source: OpenedInput, separator: str, limit: int) -> SeparatorTrial:
    dialect = sniff_quoting(source.head, separator, source.options.quotes, source.path)
    hint = _EXCEL_HINT.match(source.head)
    first_line = hint[0].count("\n") + 1 if hint else 1
    found = first_rows(source.head, dialect, limit, source.head_is_all)
    filled = [(line, row) for line, row in found if line >= first_line and is_filled(row)]
    layout = find_layout(filled, source.options)
    if layout.header:
        first_line = filled[layout.start - 1][0] + 1
    below = filled[layout.start :]
    return SeparatorTrial(
        dialect, layout, first_line, [n for n, _ in below], [row for _, row in below]
    )
