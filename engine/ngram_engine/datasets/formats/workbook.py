"""Excel and OpenDocument workbooks, read by calamine."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from ngram_engine.datasets.layout import find_layout
from ngram_engine.datasets.source import Source
from ngram_engine.datasets.table import (
    BATCH_ROWS,
    SAMPLE_ROWS,
    Batch,
    Roles,
    Table,
    batch_of,
    is_filled,
)
from ngram_engine.datasets.typed_cells import as_text
from ngram_engine.datasets.wording import some
from ngram_engine.runtime.errors import blaming

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

NAMES: tuple[str, ...] = ("excel", "xlsx")
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def recognises(source: Source) -> bool:
    """By content where it can be seen: plenty of `.xls` files are really tab-separated text."""
    return source.magic.startswith(_MAGIC) if source.magic else source.suffix in _SUFFIXES


def read(source: Source) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with blaming(source.path), CalamineWorkbook.from_object(source.seekable()) as book:
            sheet, warnings = _choose_sheet(book, source)
    except CalamineError as error:
        raise source.error(
            f"this cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    source.total, source.unit = sheet.total_height + 1, "rows"
    cells = sheet.iter_rows() if sheet.height else []
    numbered = ((number, list(map(as_text, row))) for number, row in enumerate(cells, 1))
    filled = (pair for pair in numbered if is_filled(pair[1]))
    first = list(islice(filled, SAMPLE_ROWS))
    layout = find_layout([row for _, row in first], [line for line, _ in first], source.options)
    complete, first = len(first) < SAMPLE_ROWS, first[layout.start :]

    def batches(roles: Roles) -> Iterator[Batch]:
        rest = chain(first, filled)
        while batch := list(islice(rest, BATCH_ROWS)):
            source.done = batch[-1][0]
            yield batch_of([line for line, _ in batch], [row for _, row in batch], roles)

    return Table(
        f"sheet '{sheet.name}', {'with a' if layout.header else 'no'} header",
        len(first[0][1]) if first else 0,
        layout.header,
        [row for _, row in first],
        [line for line, _ in first],
        batches,
        complete,
        warnings=warnings,
    )


def _choose_sheet(book: "CalamineWorkbook", source: Source) -> tuple["CalamineSheet", list[str]]:
    """The sheet asked for, or else the visible one with the most rows."""
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    if wanted := (source.options.sheet or "").strip().casefold():
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = (by_number | {name.strip().casefold(): name for name in names}).get(wanted)
        if name is None:
            raise source.error(
                f"there is no sheet '{source.options.sheet}'. Choose from {some(names, 20)}.",
                setting="sheet",
            )
        return book.get_sheet_by_name(name), []
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(name) for name in visible or names]
    if not sheets:
        raise source.error("this workbook has no sheets. Check that it is the right file.")
    chosen = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
    others = [s.name for s in sheets if s is not chosen and s.height > 1 and s.width > 1]
    if not others:
        return chosen, []
    return chosen, [
        f"Only sheet '{chosen.name}' was read, not {some(others)}. --sheet picks another."
    ]
