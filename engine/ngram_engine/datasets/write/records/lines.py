"""Records as lines of text: JSON Lines, CSV, TSV, or the texts alone."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, BinaryIO

from ngram_engine.datasets.tables.records import Content, JsonObjects, field_name, heading_of
from ngram_engine.datasets.tables.spreadsheet_safe import csv_line, would_run
from ngram_engine.datasets.write.records.judged import (
    Judged,
    Part,
    RecordTarget,
    as_cell,
    as_json,
    free_names,
    waiting,
)
from ngram_engine.runtime.compression import is_compressed
from ngram_engine.runtime.outputs import is_standard_output
from ngram_engine.runtime.wording import count

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MAY_RUN = tuple("=@+- \t\r\n")


def write_texts(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    for records, _ in batches:
        own = records.content.columns()
        is_a_line = list(own) == ["file", "line", "text"]  # which passes on untouched
        texts = own["text"] if is_a_line else (t.replace("\n", " ") for t in records.texts)
        _write(file, "\n".join([*texts, ""]))


def write_json_lines(batches: Iterable[Judged], file: BinaryIO, target: RecordTarget) -> None:
    """A record that had a line of its own is copied letter for letter, up to its last brace."""
    names: dict[str, str] | None = None
    for records, results in batches:
        if not records.texts:
            continue
        objects, sources = _objects(records.content)
        keys = set().union(*objects)
        names = free_names(target, keys) if names is None else names
        values = zip(*map(_json_values, results.values()), strict=True) if results else repeat(())
        endings: Iterator[str] = map(_ending(names).__mod__, values)
        if not keys.isdisjoint(names.values()):
            endings = _endings_beside_own(objects, results, names, target)
        lines: list[str] = []
        for own, source, ending in zip(objects, sources, endings, strict=False):
            start = (source.strip().rstrip(",") or as_json(own))[:-1]
            lines += start, ending if own else ending.removeprefix(", ")
        _write(file, "".join(lines))


def _objects(content: Content) -> tuple[list[dict[str, Any]], Iterable[str]]:
    if isinstance(content, JsonObjects):
        return content.objects, content.sources
    columns = content.columns()
    names = list(map(field_name, columns))
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows], repeat("")


def _ending(names: dict[str, str]) -> str:
    """The end of a record, as a template for its results."""
    return "".join(f", {as_json(name).replace('%', '%%')}: %s" for name in names.values()) + "}\n"


def _endings_beside_own(
    objects: list[dict[str, Any]],
    results: dict[str, list[Any]],
    names: dict[str, str],
    target: RecordTarget,
) -> Iterator[str]:
    """For records that have a result's name, though the first ones, long written, did not."""
    quiet = target._replace(note=lambda note: None)
    for own, *values in zip(objects, *map(_json_values, results.values()), strict=True):
        taken = own.keys() & names.values()
        other = free_names(quiet, [*own, *names.values()]) if taken else names
        for name in (name for name in names if names[name] in taken):
            target.note(
                f"Where a record has its own '{names[name]}', the result is '{other[name]}'."
            )
        yield _ending({n: other[n] if h in taken else h for n, h in names.items()}) % tuple(values)


def _json_values(column: list[Any]) -> list[Any]:
    """Values that `%s` writes as JSON."""
    kinds = set(map(type, column))
    if kinds == {int} or (kinds == {float} and math.isfinite(sum(column))):
        return column
    written = {value: as_json(value) for value in set(column)}
    return list(map(written.__getitem__, column))


def write_delimited(
    separator: str, batches: Iterable[Judged], file: BinaryIO, target: RecordTarget
) -> None:
    cells = _SafeCells()
    parts = ((cells.of(r.content.columns()), cells.of(results)) for r, results in batches)
    with waiting(parts, target) as (keys, again):
        headings = cells.column([*map(heading_of, keys), *free_names(target, keys).values()])
        # Without this mark, Excel reads the file in the computer's own old code page.
        if not (cells.are_ascii or is_standard_output(target.path) or is_compressed(target.path)):
            file.write(codecs.BOM_UTF8)
        _write(file, csv_line(headings, separator))
        for part in again:
            _write(file, "".join(csv_line(row, separator) for row in rows_of(part, keys, "")))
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
    """Turns columns into text that a spreadsheet will not run, and remembers what it saw."""

    def __init__(self) -> None:
        self.are_ascii = True
        self.marked = 0

    def of(self, columns: dict[str, list[Any]]) -> dict[str, list[str]]:
        return {name: self.column(values) for name, values in columns.items()}

    def column(self, values: list[Any]) -> list[str]:
        cells = list(map(as_cell, values))
        self.are_ascii = self.are_ascii and all(map(str.isascii, cells))
        for row, cell in enumerate(cells):
            if cell.startswith(_MAY_RUN) and would_run(cell):
                cells[row] = "'" + cell
                self.marked += 1
        return cells


def _write(file: BinaryIO, text: str) -> None:
    if file.isatty():
        text = _CONTROL.sub("\ufffd", text)
    file.write(text.encode(errors="backslashreplace"))  # half an emoji stays as JSON writes it
