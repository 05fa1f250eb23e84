"""Excel and OpenDocument workbooks, read by calamine."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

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
from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.wording import some

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

NAMES: tuple[str, ...] = ("excel", "xlsx")
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def recognises(source: OpenedInput) -> bool:
    """By content where it can be seen: plenty of `.xls` files are really tab-separated text."""
    return source.magic.startswith(_MAGIC) if source.magic else source.suffix in _SUFFIXES


def read(source: OpenedInput) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with blaming(source.path), CalamineWorkbook.from_object(source.seekable()) as book:
            sheet, warnings = _choose_sheet(book, source)
    except CalamineError as error:
        raise source.error(
            f"this cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    source.total, source.unit = sheet.total_height + 1, "rows"
    filled = _filled_rows(sheet)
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


def _filled_rows(sheet: "CalamineSheet") -> Iterator[tuple[int, Row]]:
    """Each row with its number. A cell merged down several rows, such as a label, is in each."""
    from python_calamine import CalamineError

    if not sheet.height or sheet.start is None:
        return
    merged = defaultdict(list)
    with suppress(CalamineError):  # OpenDocument's merges are not available
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            merged[top].append((left - sheet.start[1], bottom))
    carried: list[tuple[int, int, str]] = []
    for index, cells in enumerate(sheet.iter_rows()):
        row = list(map(as_text, cells))
        if is_filled(row):
            carried = [merge for merge in carried if merge[1] >= index]
            carried += [(c, end, row[c]) for c, end in merged.get(index, ()) if 0 <= c < len(row)]
            for column, _, value in carried:
                row[column] = value
            yield index + 1, row


def _choose_sheet(
    book: "CalamineWorkbook", source: OpenedInput
) -> tuple["CalamineSheet", list[str]]:
    """The sheet asked for, or else the visible one with the most rows."""
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    load = partial(book.get_sheet_by_name, load_merged_cells=source.suffix != ".ods")
    if wanted := (source.options.sheet or "").strip().casefold():
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = (by_number | {name.strip().casefold(): name for name in names}).get(wanted)
        if name is None:
            raise source.error(
                f"there is no sheet '{source.options.sheet}'. Choose from {some(names, 20)}.",
                setting="sheet",
            )
        return load(name), []
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = list(map(load, visible or names))
    if not sheets:
        raise source.error("this workbook has no sheets. Check that it is the right file.")
    chosen = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
    others = [s.name for s in sheets if s is not chosen and s.height > 1 and s.width > 1]
    if not others:
        return chosen, []
    return chosen, [
        f"Only sheet '{chosen.name}' was read, not {some(others)}. --sheet picks another."
    ]
