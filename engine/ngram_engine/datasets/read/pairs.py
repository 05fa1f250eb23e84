"""Small two-column files, such as gold files, however they were saved."""

import csv
import io
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.tables.spreadsheet_safe import unprotect
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text.files import read_text

_HEADINGS = {"file", "filename", "file name", "file_name", "name", "id", "document", "path"}
Row = tuple[int, list[str]]


class Pair(NamedTuple):
    line: int
    key: str
    value: str


def bare_name(key: str) -> str:
    """A file name as a person might retype it: without its folder, in any case."""
    return nfc(key).strip().replace("\\", "/").rpartition("/")[2].casefold()


def read_pairs(path: str | Path, encoding: str = "utf-8", keys: Collection[str] = ()) -> list[Pair]:
    """The rows below any title and header. `keys`, the file names expected, settle the layout."""
    text = read_text(path, encoding)
    known = set(map(bare_name, keys))

    def hits(rows: list[Row], column: int) -> int:
        return sum(len(cells) > 1 and bare_name(cells[column]) in known for _, cells in rows)

    def fit(rows: list[Row]) -> tuple[int, int]:
        return max(hits(rows, 0), hits(rows, -1)), sum(len(cells) == 2 for _, cells in rows)

    separator = max(",\t;| ", key=lambda mark: fit(_rows(text[:20_000], mark, path)))
    rows = _rows(text, separator, path)
    if hits(rows, -1) > hits(rows, 0):
        rows = [(line, [cells[-1], *cells[:-1]]) for line, cells in rows]
    pairs = []
    for line, (key, *values) in rows[_first_pair(rows, known) :]:
        if len(values) > 1 and separator != " ":
            raise NgramError(
                f"this row has {len(values) + 1} fields, not 2. "
                "Remove any other column, and put quotation marks around a value that holds "
                f"{separator!r}.",
                path=path,
                line=line,
            )
        pairs.append(Pair(line, unprotect(key), unprotect(" ".join(values))))
    return pairs


def _rows(text: str, separator: str, path: str | Path) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [nfc(c.strip()) for c in row if c.strip()]) for row in reader]
    except csv.Error as error:
        raise NgramError(
            f"{error}. Look for an unclosed quotation mark.", path=path, line=reader.line_num
        ) from None
    return [(line, cells) for line, cells in rows if cells]


def _first_pair(rows: list[Row], known: set[str]) -> int:
    for index, (_, cells) in enumerate(rows[:20]):
        if bare_name(unprotect(cells[0])) in known:
            return index
        if len(cells) == 2 and cells[0].casefold() in _HEADINGS:
            return index + 1
    return next((index for index, (_, cells) in enumerate(rows) if len(cells) == 2), 0)
