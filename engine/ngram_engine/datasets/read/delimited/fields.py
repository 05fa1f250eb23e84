"""Cutting a block of well-formed delimited text into fields, all at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.read.delimited.dialect import Dialect
from ngram_engine.datasets.tables.cells import PADDING, Cells, Integers
from ngram_engine.datasets.tables.table import Row

_QUOTE, _LINE_END = b'"\n'


class Fields(NamedTuple):
    """Records of any widths. In the buffer of `cells`, only a separator parts a record's fields."""

    lines: Integers  # where each record begins
    first: Integers  # its first cell
    widths: Integers
    cells: Cells

    @staticmethod
    def of(lines: Sequence[int], rows: list[Row], separator: str) -> "Fields":
        widths = np.fromiter(map(len, rows), np.int64, len(rows))
        cells = Cells.of(list(chain.from_iterable(rows)), separator)
        fields = Fields(np.array(lines, np.int64), np.cumsum(widths) - widths, widths, cells)
        return fields.only(np.flatnonzero(widths))

    def only(self, records: Integers) -> "Fields":
        return Fields(self.lines[records], self.first[records], self.widths[records], self.cells)


def cut_fields(block: str, line: int, dialect: Dialect) -> tuple[Fields, int, str] | None:
    """The block's whole records, the next line's number, and the text of a record left open.

    None where quotation marks are not used strictly by the rules, and so need judgement.
    """
    quoted = dialect.quotes and '"' in block
    if not dialect.separator.isascii() or (quoted and dialect.padded):
        return None
    ending = PADDING if block.endswith("\n") else b"\n" + PADDING
    data = block.encode(errors="surrogatepass") + ending
    array = np.frombuffer(data, np.uint8)
    is_mark = (array == ord(dialect.separator)) | (array == _LINE_END)
    marks = np.flatnonzero(is_mark | (array == _QUOTE) if quoted else is_mark)
    is_line_end = array[marks] == _LINE_END
    if not quoted:
        last = np.flatnonzero(is_line_end)
        return _fields(data, marks, last, np.arange(len(last)) + line), line + len(last), ""

    is_quote = array[marks] == _QUOTE
    inside = np.logical_xor.accumulate(is_quote)
    line_ends = np.flatnonzero(is_line_end)
    closing_lines = np.flatnonzero(~inside[line_ends])  # those that end a record
    if not len(closing_lines):
        return None
    used = line_ends[closing_lines[-1]] + 1
    marks, is_quote, inside = marks[:used], is_quote[:used], inside[:used]
    bounds = ~is_quote & ~inside
    dropped = _syntax(marks[is_quote], marks[bounds], len(array))
    if dropped is None:
        return None
    rest = data[marks[-1] + 1 : -len(PADDING)].decode(errors="surrogatepass")
    ends = marks[bounds] - np.searchsorted(dropped, marks[bounds])
    last = np.flatnonzero(is_line_end[:used][bounds])
    lines = np.append(0, closing_lines + 1) + line
    fields = _fields(np.delete(array, dropped).tobytes(), ends, last, lines[:-1])
    if len(last) < lines[-1] - line and not dialect.trusted:
        # Rows between two stray marks would leave their separators in one field or one record.
        enclosed = inside & ~is_quote & ~is_line_end[:used]
        if enclosed.any() or fields.widths.max() >= 2 * dialect.width - 1:
            return None
    return fields, int(lines[-1]), rest


def _syntax(quotes: Integers, bounds: Integers, size: int) -> Integers | None:
    """The marks that are not text, if each pair encloses a field or meets the next pair."""
    opening, closing = quotes[::2], quotes[1::2]
    allowed = np.zeros(size, bool)
    allowed[bounds] = allowed[quotes] = allowed[-1] = True  # -1 is before the first field
    if not (allowed[opening - 1].all() and allowed[closing + 1].all()):
        return None
    return np.delete(quotes, 2 * np.flatnonzero(closing[:-1] + 1 == opening[1:]) + 1)


def _fields(data: bytes, ends: Integers, last: Integers, lines: Integers) -> Fields:
    """`ends` are those of all cells, and `last` is each record's last cell."""
    first = np.append(0, last[:-1] + 1)
    return Fields(lines, first, last + 1 - first, Cells(data, np.append(0, ends[:-1] + 1), ends))
