"""Records as an Excel workbook, in which text is always text."""

import math
import os
import shutil
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter

from ngram_engine.datasets.tables.records import heading_of
from ngram_engine.datasets.tables.table import as_text
from ngram_engine.datasets.write.records.judged import (
    Judged,
    RecordTarget,
    as_cell,
    free_names,
    waiting,
)
from ngram_engine.datasets.write.records.lines import rows_of
from ngram_engine.runtime.errors import NgramError

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT = 10**15  # Excel shows, and saves again, only 15 digits
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_REMEDY = "Write CSV, JSON Lines or Parquet instead."


def write_xlsx(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    rows = 1

    def checked(judged: Judged) -> tuple[dict[str, list[Any]], dict[str, list[Any]]]:
        nonlocal rows
        records, own = judged.records, judged.records.content.columns()
        if (rows := rows + len(records.texts)) > MAX_ROWS or len(own) > MAX_COLUMNS - len(
            judged.results
        ):
            cause = f"a sheet holds at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
            raise NgramError(cause, _REMEDY, path=target.path)
        own = {key: list(map(_for_a_sheet, values)) for key, values in own.items()}
        for key, values in own.items():
            for line, value in zip(records.lines, values, strict=True):
                if isinstance(value, str) and len(value) > MAX_CHARACTERS:
                    cause = f"'{key}' has more than the {MAX_CHARACTERS:,} characters of a cell."
                    raise NgramError(cause, _REMEDY, path=records.file, line=line)
        return own, {key: list(map(_for_a_sheet, values)) for key, values in judged.results.items()}

    with (
        waiting(map(checked, batches), target) as (keys, parts),
        TemporaryDirectory(dir=target.scratch) as scratch,
    ):
        path = os.path.join(scratch, "book.xlsx")  # a ZIP archive is not written in order
        book = xlsxwriter.Workbook(
            path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        sheet = _Sheet(book)
        sheet.append([*map(heading_of, keys), *free_names(target, keys).values()])
        for part in parts:
            for row in rows_of(part, keys, None):
                sheet.append(row)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        with open(path, "rb") as finished:
            shutil.copyfileobj(finished, file)


def _for_a_sheet(value: Any) -> Any:
    """The value itself if a cell can hold it exactly, or else its text."""
    if isinstance(value, int | Decimal):
        fits = -_EXACT < value < _EXACT and Decimal(str(float(value))) == value
    elif isinstance(value, float):
        fits = math.isfinite(value)
    else:
        is_too_early = getattr(value, "year", 1900) < 1900
        fits = (
            type(value) in _TIME_FORMATS and not getattr(value, "tzinfo", None) and not is_too_early
        )
    if fits:
        return value
    text = as_cell(value)
    return text if text.isascii() else "\r".join(map(as_text, text.split("\r")))  # whole emoji only


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._sheet = book.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._times = {k: book.add_format({"num_format": f}) for k, f in _TIME_FORMATS.items()}
        self._row = 0

    def append(self, values: Iterable[Any]) -> None:
        sheet, row = self._sheet, self._row
        for column, value in enumerate(values):
            if value is None or value == "":
                continue
            if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
                sheet.write_rich_string(row, column, "<", value[1:2], value[2:])  # or it is markup
            elif isinstance(value, str):
                sheet.write_string(row, column, value)
            elif type(value) in self._times:
                sheet.write_datetime(row, column, value, self._times[type(value)])
            else:
                sheet.write(row, column, value)
        self._row += 1
