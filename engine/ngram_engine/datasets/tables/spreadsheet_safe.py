"""CSV files in which users' text stays text when a spreadsheet opens them."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ngram_engine.runtime.outputs import write_text

# Leading apostrophes count too, so that taking one off always restores the cell.
# Signed numbers and lone signs are common labels, and harmless.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*(?:[=@]|[+-](?![\d.]*(?:e[+-]?\d+)?\Z)))")
# Where a table's own cells pass through, everyday text such as `@name` or `- item` is left alone.
# This matches the rest: `=`, a call, a link to a program, or a sum of numbers and references.
_OPERAND = r"(?:\$?[A-Za-z]{1,3}\$?\d+|[\d.]+%?)"
_WORKING_FORMULA = re.compile(
    r"\s*(?:=|[@+-](?:.{0,200}?(?:\w\(|\w\|.{0,200}!)|"
    rf"[\s(+-]*{_OPERAND}(?:[\s)]*+[-+*/^&:<>=][\s(+-]*+{_OPERAND})*+[\s)]*\Z))",
    re.DOTALL,
)
# A table with exactly these headings is the product's own, so its apostrophes are undone.
EXPORT_HEADER = ["split", "document", "label", "text"]
_NEEDS_QUOTES = {
    ",": re.compile(r'[",;\t\r\n]'),
    "\t": re.compile(r'["\t\r\n]|[,;]\s*[=@+-]'),  # tools such as `cut` know no quotes
}


def protect(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run."""
    return "'" + cell if FORMULA.match(cell) else cell


def would_run(cell: str) -> bool:
    """Whether a spreadsheet would put the result of a formula in this cell's place."""
    return bool(_WORKING_FORMULA.match(cell) and FORMULA.match(cell))


def unprotect(cell: str) -> str:
    """Undo `protect`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def csv_fields(cells: Iterable[str], separator: str) -> list[str]:
    """Quoted where needed. Unlike `csv`, this allows for spreadsheets that split at other marks."""
    has_a_mark, keeps_padding = _NEEDS_QUOTES[separator].search, separator == "\t"
    return [
        '"' + cell.replace('"', '""') + '"'
        if has_a_mark(cell) or not (keeps_padding or cell == cell.strip())
        else cell
        for cell in cells
    ]


def csv_line(cells: Iterable[str], separator: str = ",") -> str:
    return separator.join(csv_fields(cells, separator)) + "\n"


def write_csv(
    path: str | Path, rows: Iterable[Sequence[object]], header: Sequence[str] | None = None
) -> None:
    """Write a report, whole or not at all. None is an empty cell."""
    every_row = chain([header] if header else [], rows)
    write_text(path, (csv_line(map(_cell, row)) for row in every_row))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return protect(value)
    return "" if value is None else str(value)
