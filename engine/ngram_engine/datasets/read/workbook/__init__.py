"""Excel and OpenDocument workbooks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile
from zlib import error as ZlibError

from ngram_engine.datasets.infer.header import find_layout
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import (
    BATCH_ROWS,
    SAMPLE_ROWS,
    Batch,
    Roles,
    Row,
    Table,
    batch_of,
    is_filled,
)
from ngram_engine.datasets.tables.typed_cells import as_text
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.wording import Phrase, Setting, some

if TYPE_CHECKING:
    from ngram_engine.datasets.read.workbook.sheets import Merge, Sheet, Workbook

NAMES: tuple[str, ...] = ("excel", "xlsx")


def recognises(source: OpenedInput) -> bool:
    """A workbook that is cut short looks like any other ZIP archive."""
    found = source.named_format if source.type.format == "zip" else source.type.format
    return found in ("xlsx", "xls", "ods")


def read(source: OpenedInput) -> Table:
    sheet, warnings = _open_sheet(source)
    source.total, source.unit = sheet.height, "rows"
    filled = _filled_rows(sheet)
    first = list(islice(filled, SAMPLE_ROWS))
    layout = find_layout([row for _, row in first], [line for line, _ in first], source.options)
    complete, first = len(first) < SAMPLE_ROWS, first[layout.start :]

    def batches(roles: Roles) -> Iterator[Batch]:
        rest = chain(first, filled)
        while batch := list(islice(rest, BATCH_ROWS)):
            source.done += len(batch)
            yield batch_of([line for line, _ in batch], [row for _, row in batch], roles)

    return Table(
        f"sheet '{sheet.name}', {'with a' if layout.header else 'no'} header",
        width=len(first[0][1]) if first else 0,
        header=layout.header,
        sample=[row for _, row in first],
        lines=[line for line, _ in first],
        read=batches,
        complete=complete,
        warnings=warnings,
    )


def _open_sheet(source: OpenedInput) -> tuple["Sheet", list[str]]:
    from python_calamine import CalamineError

    from ngram_engine.datasets.read.workbook.sheets import TooSparse, Workbook

    try:
        with blaming(source.path):
            return _choose_sheet(Workbook(source.seekable()), source)
    except TooSparse as error:
        raise NgramError(
            f"a stray cell in row {error} makes a sheet too large to read.",
            "Delete it, or save the workbook as .xlsx or CSV.",
            path=source.path,
        ) from None
    except (CalamineError, BadZipFile, ZlibError, ExpatError, SyntaxError, ValueError) as error:
        raise NgramError(
            f"this cannot be read as a workbook ({error}).",
            "Save it again as .xlsx or CSV.",
            path=source.path,
        ) from None


def _choose_sheet(book: "Workbook", source: OpenedInput) -> tuple["Sheet", list[str]]:
    """The sheet asked for, or else the visible one with the most rows."""
    if wanted := (source.options.sheet or "").strip().casefold():
        by_number = {str(number): name for number, name in enumerate(book.names, 1)}
        name = (by_number | {name.strip().casefold(): name for name in book.names}).get(wanted)
        if name is None:
            raise NgramError(
                f"there is no sheet '{source.options.sheet}'.",
                f"Choose from {some(book.names, 20)}.",
                path=source.path,
                setting="sheet",
            )
        return book.sheet(name), []
    sheets = list(map(book.sheet, book.visible or book.names))
    if not sheets:
        raise ValueError("it has no sheets")
    chosen = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
    others = [s.name for s in sheets if s is not chosen and s.height > 1 and s.width > 1]
    template = "Only sheet '{}' was read, not {}. {} picks another."
    return chosen, [Phrase(template, chosen.name, some(others), Setting("sheet"))] if others else []


def _filled_rows(sheet: "Sheet") -> Iterator[tuple[int, Row]]:
    """Each row with its number. A cell merged down several rows, such as a label, is in each."""
    beginning = defaultdict(list)
    for merge in sheet.merges:
        if 0 <= merge.column - sheet.left < sheet.width:
            beginning[merge.top].append(merge)
    carried: list[tuple[Merge, str]] = []
    for index, cells in sheet.rows():
        row = list(map(as_text, cells))
        if is_filled(row):
            carried = [(merge, value) for merge, value in carried if merge.bottom >= index]
            carried += [(m, row[m.column - sheet.left]) for m in beginning.get(index, ())]
            for merge, value in carried:
                row[merge.column - sheet.left] = value
            yield index + 1, row
