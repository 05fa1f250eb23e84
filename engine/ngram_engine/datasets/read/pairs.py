"""Small two-column files, such as gold files, however they were saved."""

from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.delimited.reader import best_trial
from ngram_engine.datasets.read.delimited.rows import first_rows
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.spreadsheet_safe import unprotect
from ngram_engine.datasets.tables.table import Row

_HEADINGS = {"file", "filename", "file name", "file_name", "name", "id", "document", "path"}


def bare_name(key: str) -> str:
    """A file name as a person might retype it: without its folder, in any case."""
    return nfc(key).strip().replace("\\", "/").rpartition("/")[2].casefold()


def read_pairs(
    path: Path, encoding: str = "utf-8", keys: Collection[str] = ()
) -> list[tuple[int, str, str]]:
    """The line, key and value of each row. `keys`, the file names expected, settle the layout."""
    known = set(map(bare_name, keys))

    def hits(rows: list[Row], column: int) -> int:
        return sum(len(row) > 1 and bare_name(row[column]) in known for row in rows)

    def evidence(rows: list[Row]) -> int:
        rows = list(map(_filled_cells, rows))
        return max(hits(rows, 0), hits(rows, -1)) if known else sum(len(r) == 2 for r in rows)

    options = TableOptions(header=False, quotes=True, encoding=encoding)
    with closing(OpenedInput(str(path), options)) as source:
        dialect = best_trial(source, evidence, more=" " if known else "").dialect
        found = first_rows("".join(source.blocks()), dialect, limit=None, is_all=True)
    numbered = {line: cells for line, row in found if (cells := _filled_cells(row))}
    rows = list(numbered.values())
    if hits(rows, -1) > hits(rows, 0):
        rows = [[row[-1], *row[:-1]] for row in rows]
    pairs = []
    for line, (key, *values) in list(zip(numbered, rows, strict=True))[_first_pair(rows, known) :]:
        if len(values) > 1 and dialect.separator != " ":
            remedy = f"Remove any other column, and quote a value that holds {dialect.separator!r}."
            raise source.error(f"this row has {len(values) + 1} fields, not 2.", remedy, line)
        pairs.append((line, key, " ".join(values)))
    return pairs


def _filled_cells(row: Row) -> Row:
    return [unprotect(nfc(cell.strip())) for cell in row if cell.strip()]


def _first_pair(rows: list[Row], known: set[str]) -> int:
    """Below any title and header."""
    for index, row in enumerate(rows[:20]):
        if bare_name(row[0]) in known:
            return index
        if len(row) == 2 and row[0].casefold() in _HEADINGS:
            return index + 1
    return next((index for index, row in enumerate(rows) if len(row) == 2), 0)
