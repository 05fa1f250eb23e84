"""Records as CSV or TSV, or as their texts alone."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, BinaryIO

from ngram_engine.datasets.tables.records import heading_of
from ngram_engine.datasets.tables.spreadsheet_safe import csv_fields, would_run
from ngram_engine.datasets.write.records.judged import (
    Judged,
    Part,
    RecordTarget,
    as_cell,
    free_names,
    waiting,
)
from ngram_engine.runtime.compression import is_compressed
from ngram_engine.runtime.outputs import is_standard_output
from ngram_engine.runtime.wording import count

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MAY_RUN = re.compile(r"\0\s*[=@+-]")
_MAY_NEED_QUOTES = re.compile(r'[",;\s]')


def write_texts(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    for records, _ in batches:
        own = records.content.columns()
        is_a_line = list(own) == ["file", "line", "text"]  # which passes on untouched
        texts = own["text"] if is_a_line else (t.replace("\n", " ") for t in records.texts)
        write_to(file, "\n".join([*texts, ""]))


def write_delimited(
    separator: str, batches: Iterable[Judged], file: BinaryIO, target: RecordTarget
) -> None:
    cells = _SafeCells(separator)
    parts = ((cells.of(r.content.columns()), cells.of(results)) for r, results in batches)
    with waiting(parts, target) as (keys, again):
        headings = cells.column([*map(heading_of, keys), *free_names(target, keys).values()])
        # Without this mark, Excel reads the file in the computer's own old code page.
        if not (cells.are_ascii or is_standard_output(target.path) or is_compressed(target.path)):
            file.write(codecs.BOM_UTF8)
        write_to(file, separator.join(headings) + "\n")
        for part in again:
            write_to(file, "\n".join([*map(separator.join, rows_of(part, keys, "")), ""]))
    if cells.marked:
        target.note(
            f"An apostrophe keeps a spreadsheet from running {count(cells.marked, 'cell')} as a "
            "formula. The other formats need none."
        )


def rows_of(part: Part, keys: list[str], missing: Any) -> Iterator[tuple[Any, ...]]:
    own, results = part
    if not own and not results:
        return iter(())
    return zip(*(own.get(key, repeat(missing)) for key in keys), *results.values(), strict=False)


class _SafeCells:
    """Turns columns into fields that a spreadsheet will not run, and remembers what it saw."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self.are_ascii = True
        self.marked = 0

    def of(self, columns: dict[str, list[Any]]) -> dict[str, list[str]]:
        return {name: self.column(values) for name, values in columns.items()}

    def column(self, values: list[Any]) -> list[str]:
        kinds = set(map(type, values))
        if kinds <= {int, float, type(None)}:  # nothing to quote or to guard
            return ["" if value is None or value != value else repr(value) for value in values]
        cells = list(values if kinds == {str} else map(as_cell, values))
        # One look at the whole column spares most columns a look at each cell.
        whole = "\0".join(["", *cells])
        self.are_ascii = self.are_ascii and whole.isascii()
        for row, cell in enumerate(cells if _MAY_RUN.search(whole) else ()):
            if would_run(cell):
                cells[row] = "'" + cell
                self.marked += 1
        return csv_fields(cells, self._separator) if _MAY_NEED_QUOTES.search(whole) else cells


def write_to(file: BinaryIO, text: str) -> None:
    if file.isatty():
        text = _CONTROL.sub("\ufffd", text)
    file.write(text.encode(errors="backslashreplace"))  # half an emoji stays as JSON writes it
