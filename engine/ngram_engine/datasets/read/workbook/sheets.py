"""A workbook's sheets, read by calamine, and the two things that it must be helped with.

It holds a sheet as a full rectangle, so one stray cell in a far corner takes gigabytes. And it does
not tell which cells of an OpenDocument sheet are merged.
"""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_SPARSE_CELLS = 1 << 21  # a rectangle of this many takes calamine 64 MB
_COLUMN = re.compile(rb'c r="([A-Z]{1,3})')
_ROW = re.compile(rb'row r="(\d{1,7})')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
# The record that has a binary sheet's first and last row, and its first and last column.
_XLS_EXTENT = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
_XLSB_EXTENT = re.compile(rb"\A.{0,999}?\x94\x01\x10...\0(...\0)..\0\0(..\0\0)", re.DOTALL)


class Merge(NamedTuple):
    """A cell that runs down several rows. All three count from 0."""

    column: int
    top: int
    bottom: int


class Sheet(NamedTuple):
    """`rows` gives each row's index and its values, from column `left` on."""

    name: str
    height: int
    width: int
    rows: Callable[[], Iterable[tuple[int, Sequence[Any]]]]
    merges: list[Merge]
    left: int = 0


class TooSparse(Exception):
    """A sheet's few cells span a rectangle that would not fit in memory."""


class Workbook:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._open_document_merges: dict[str, list[Merge]] | None = None
        self._is_sparse = False
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                self._look_into(archive)
        else:
            file.seek(0)
            _refuse_sparse(file.read(), _XLS_EXTENT)
        file.seek(0)
        self._book = CalamineWorkbook.from_filelike(file)  # by content: the name may be wrong
        self.names = self._book.sheet_names
        sheets = self._book.sheets_metadata
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def _look_into(self, archive: zipfile.ZipFile) -> None:
        for name in archive.namelist():
            if name == "content.xml":
                self._open_document_merges = _OpenDocumentScan(archive.open(name)).merges
            elif name.startswith("xl/worksheets/") and name.endswith(".xml"):
                self._is_sparse |= _is_sparse(archive.read(name))
            elif name.startswith("xl/worksheets/") and name.endswith(".bin"):
                _refuse_sparse(archive.read(name), _XLSB_EXTENT)

    def sheet(self, name: str) -> Sheet:
        if self._is_sparse:
            return self._sparse_sheet(name)
        known = self._open_document_merges
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=known is None)
        if sheet.start is None:
            return Sheet(name, 0, 0, list, [])
        if known is None:
            merges = [Merge(left, top, end[0]) for (top, left), end in sheet.merged_cell_ranges]
        else:
            merges = known.get(name, [])
        return Sheet(
            name,
            sheet.height,
            sheet.width,
            lambda: enumerate(sheet.iter_rows()),
            merges,
            sheet.start[1],
        )

    def _sparse_sheet(self, name: str) -> Sheet:
        """Through openpyxl, which is ten times slower but holds only the cells that exist."""
        from openpyxl import load_workbook

        sheet = load_workbook(self._file, read_only=True, data_only=True)[name]
        if not hasattr(sheet, "reset_dimensions"):  # a chart
            return Sheet(name, 0, 0, list, [])
        sheet.reset_dimensions()
        rows = {
            index: {column: cell for column, cell in enumerate(cells) if cell is not None}
            for index, cells in enumerate(sheet.values)
            if any(cell is not None for cell in cells)
        }
        with zipfile.ZipFile(self._file) as archive:
            found = _MERGE.findall(archive.read(sheet._worksheet_path))
        used = sorted(set().union(*rows.values()))
        places = {column: place for place, column in enumerate(used)}
        merges = [
            Merge(places.get(_number(letters) - 1, -1), int(top) - 1, int(bottom) - 1)
            for letters, top, bottom in found
        ]

        def filled() -> Iterator[tuple[int, Sequence[Any]]]:
            return ((index, list(map(row.get, used))) for index, row in rows.items())

        return Sheet(name, len(rows), len(used), filled, merges)


def _number(column: bytes) -> int:
    """1 for A, 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(column[::-1]))


def _is_sparse(xml: bytes) -> bool:
    """Whether a worksheet's rectangle is large, and has more cells than its XML has bytes."""
    width = max(map(_number, set(_COLUMN.findall(xml))), default=0)
    last_row = _ROW.match(xml, max(xml.rfind(b'row r="'), 0))
    return width * int(last_row[1] if last_row else 0) > max(_SPARSE_CELLS, len(xml))


def _refuse_sparse(content: bytes, extent: re.Pattern[bytes]) -> None:
    """The binary formats have no reader that holds only the cells that exist."""
    for found in extent.finditer(content):
        rows, columns = (int.from_bytes(number, "little") for number in found.groups())
        if rows * columns > max(_SPARSE_CELLS, len(content)):
            raise TooSparse


class _OpenDocumentScan:
    """Follows the rows and cells of content.xml, each of which may stand for many."""

    def __init__(self, content: Any) -> None:
        self.merges: dict[str, list[Merge]] = {}
        self._current: list[Merge] = []
        self._row = self._next_row = self._column = self._width = self._cells = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def times(what: str) -> int:
            return int(attributes.get(f"table:number-{what}", 1))

        if tag == "table:table":
            self._current = self.merges.setdefault(attributes.get("table:name", ""), [])
            self._next_row = self._width = self._cells = 0
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += times("rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := times("rows-spanned")) > 1:
                self._current.append(Merge(self._column, self._row, self._row + rows - 1))
            self._column += times("columns-repeated")
            if "office:value-type" in attributes:
                self._cells += 1
                self._width = max(self._width, self._column)
                if self._width * self._next_row > max(_SPARSE_CELLS, 20 * self._cells):
                    raise TooSparse
