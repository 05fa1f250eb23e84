"""A workbook's sheet as a table."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError

from ngram_engine.datasets.infer.header import find_layout
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.read.workbook.sheets import Merge, Sheet, TooSparse, Workbook
from ngram_engine.datasets.tables.records import Records, column_keys
from ngram_engine.datasets.tables.table import (
    BATCH_ROWS,
    SAMPLE_ROWS,
    Batch,
    NumberedRow,
    Roles,
    Table,
    as_text,
    batch_of_rows,
    records_of_rows,
)
from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.wording import Phrase, Setting, some


def read(source: OpenedInput) -> Table:
    sheet, warnings = _open_sheet(source)
    source.position.total, source.position.unit = sheet.height, "rows"
    filled = _filled_rows(sheet)
    first = list(islice(filled, SAMPLE_ROWS))
    layout = find_layout([(line, list(map(as_text, row))) for line, row in first], source.options)

    def blocks() -> Iterator[list[NumberedRow]]:
        rest = chain(first[layout.start :], filled)
        while rows := list(islice(rest, BATCH_ROWS)):
            source.position.done += len(rows)
            yield rows

    def batches(roles: Roles) -> Iterator[Batch]:
        return (batch_of_rows(rows, roles) for rows in blocks())

    def records(roles: Roles) -> Iterator[Records]:
        keys = column_keys(layout.header, sheet.width)
        for rows in blocks():
            yield records_of_rows([(n, list(map(_as_typed, row))) for n, row in rows], keys, roles)

    format = f"sheet '{sheet.name}', {'with a' if layout.header else 'no'} header"
    rows, complete = first[layout.start :], len(first) < SAMPLE_ROWS
    return Table(format, layout.header, rows, batches, complete, records=records, warnings=warnings)


def _as_typed(cell: Any) -> Any:
    """A sheet has only one kind of number, and gives an empty cell as an empty string."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if is_whole else None if cell == "" else cell


def _open_sheet(source: OpenedInput) -> tuple[Sheet, list[str]]:
    try:
        with blaming(source.path):
            return _choose_sheet(Workbook(source.seekable()), source)
    except TooSparse:
        cause = "a stray cell, far from the others, makes a sheet too large to read."
        raise source.error(
            cause, "Delete it (Ctrl+End finds it), or save the file as .xlsx."
        ) from None
    except (CalamineError, BadZipFile, ZlibError, ExpatError, SyntaxError, ValueError) as error:
        cause = f"this cannot be read as a workbook ({error})."
        raise source.error(cause, "Save it again as .xlsx or CSV.") from None


def _choose_sheet(book: Workbook, source: OpenedInput) -> tuple[Sheet, list[str]]:
    """The sheet asked for, or else the visible one with the most rows."""
    if wanted := (source.options.sheet or "").strip().casefold():
        by_number = {str(number): name for number, name in enumerate(book.names, 1)}
        name = (by_number | {name.strip().casefold(): name for name in book.names}).get(wanted)
        if name is None:
            cause = f"there is no sheet '{source.options.sheet}'."
            raise source.error(cause, f"Choose from {some(book.names, 20)}.", setting="sheet")
        return book.sheet(name), []
    sheets = list(map(book.sheet, book.visible or book.names))
    if not sheets:
        raise ValueError("it has no sheets")
    chosen = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
    others = [s.name for s in sheets if s is not chosen and s.height > 1 and s.width > 1]
    template = "Only sheet '{}' was read, not {}. {} picks another."
    return chosen, [Phrase(template, chosen.name, some(others), Setting("sheet"))] if others else []


def _filled_rows(sheet: Sheet) -> Iterator[NumberedRow]:
    """Each row with its number. A cell merged down several rows, such as a label, is in each."""
    beginning = defaultdict(list)
    for merge in sheet.merges:
        if 0 <= merge.column - sheet.left < sheet.width:
            beginning[merge.top].append(merge)
    carried: list[tuple[Merge, Any]] = []
    for index, cells in sheet.rows():
        row = list(cells)
        if any(as_text(cell).strip() for cell in row):
            carried = [(merge, value) for merge, value in carried if merge.bottom >= index]
            carried += [(m, row[m.column - sheet.left]) for m in beginning.get(index, ())]
            for merge, value in carried:
                row[merge.column - sheet.left] = value
            yield index + 1, row
