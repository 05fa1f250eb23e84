"""What every input format gives: a sample to choose columns from, then all rows in batches."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.tables.cells import Cells, Integers
from ngram_engine.datasets.tables.records import ColumnValues, Content, Records
from ngram_engine.runtime.progress import Step

Row = list[str]
NumberedRow = tuple[int, Sequence[Any]]  # the line on which it begins, and its values
SAMPLE_ROWS = 5000
BATCH_ROWS = 4096
LATE_SPLIT = -1  # in a batch, a split column that the table's first rows did not have
_DEEPEST = 8  # lists within lists
# Half an emoji, cut off by a length limit, cannot be written as UTF-8; a NUL cannot be read back.
_BROKEN = re.compile("[\ud800-\udfff\0]")


class Roles(NamedTuple):
    """The 0-based columns that matter."""

    text: tuple[int, ...] = ()
    label: int | None = None
    author: int | None = None
    split: int | None = None

    def columns(self) -> list[int]:
        """Those in use, each once."""
        others = (self.label, self.author, self.split)
        return list(dict.fromkeys([*self.text, *(c for c in others if c is not None)]))

    def of(self, column: int) -> str:
        """The role of a column, or an empty string."""
        if column in self.text:
            return "text"
        return next((role for role in self._fields[1:] if getattr(self, role) == column), "")


class Batch(NamedTuple):
    """Consecutive rows: the columns in use, without padding, and the rows that could not be read.

    `files` is set where the table is a folder, and `names` if each row is a whole file. Only then
    does a skip need its `file`.
    """

    lines: Sequence[int] | Integers
    cells: dict[int, Cells]
    skips: Sequence[Skip] = ()
    files: list[str] | None = None
    names: list[str] | None = None


def batch_of(
    lines: Sequence[int],
    columns: Mapping[int, Sequence[Any]],
    roles: Roles,
    skips: Sequence[Skip] = (),
) -> Batch:
    """Columns of any values as text. A row with a list of labels is skipped."""
    cells = {column: cells_of(values) for column, values in columns.items()}
    labels = () if roles.label is None else columns[roles.label]
    if roles.label is not None and dict in map(type, labels):
        cells[roles.label] = cells_of(list(map(_choices, labels)))
    if several := [row for row, cell in enumerate(labels) if type(cell) is list and len(cell) > 1]:
        skips = [*skips, *(Skip("", lines[row], "has several labels") for row in several)]
        kept = np.delete(np.arange(len(lines)), several)
        return Batch(np.array(lines)[kept], {c: own[kept] for c, own in cells.items()}, skips)
    return Batch(lines, cells, skips)


def _choices(label: Any) -> Any:
    """Label Studio writes one label bare, and several as `{"choices": [...]}`."""
    listed = label.get("choices") if isinstance(label, dict) else None
    return ";".join(map(as_text, listed)) if isinstance(listed, list) else label


def batch_of_rows(rows: Sequence[NumberedRow], roles: Roles) -> Batch:
    columns = {column: [row[column] for _, row in rows] for column in roles.columns()}
    return batch_of([line for line, _ in rows], columns, roles)


def records_of(
    lines: Sequence[int], columns: Mapping[int, Sequence[Any]], content: Content, roles: Roles
) -> Records:
    """`columns` are those in use, by their places."""
    parts = [[as_text(cell).strip() for cell in columns[column]] for column in roles.text]
    texts = (
        parts[0]
        if len(parts) == 1
        else [" ".join(filter(None, p)) for p in zip(*parts, strict=True)]
    )
    labels = () if roles.label is None else columns[roles.label]
    return Records(lines, texts, content, [as_text(cell).strip() for cell in labels])


def records_of_rows(rows: Sequence[NumberedRow], keys: list[str], roles: Roles) -> Records:
    columns = {column: [row[column] for _, row in rows] for column in range(len(keys))}
    content = ColumnValues(dict(zip(keys, columns.values(), strict=True)))
    return records_of([line for line, _ in rows], columns, content, roles)


def cells_of(values: Sequence[Any]) -> Cells:
    return Cells.of(list(map(as_text, values))).stripped()


def as_text(value: Any, depth: int = 0) -> str:
    """A cell as a person would have typed it: 1.0 is 1, and a missing value is empty."""
    if isinstance(value, str):
        text = value if _is_sound(value) else _BROKEN.sub("\ufffd", value)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    if isinstance(value, list) and depth < _DEEPEST:
        return " ".join(filter(None, (as_text(item, depth + 1) for item in value)))
    return "" if isinstance(value, dict | list) else str(value)


def _is_sound(text: str) -> bool:
    """Encoding finds half an emoji several times sooner than a regular expression does."""
    try:
        return (text.isascii() or bool(text.encode())) and "\0" not in text
    except UnicodeEncodeError:
        return False


def is_filled(row: Row) -> bool:
    return any(map(str.strip, row))


@dataclass
class Position:
    """How much of an input has been read."""

    done: int = 0
    total: int | None = None
    unit: str = "B"

    def step(self, stage: str) -> Step:
        return Step(stage, self.done, self.total, self.unit)


@dataclass
class Table:
    """An open input, which can be read once: as the columns in use, or as whole `records`."""

    format: str
    header: Row | None
    first_rows: Sequence[NumberedRow]
    read: Callable[[Roles], Iterator[Batch]]
    complete: bool  # whether the first rows are the whole table
    roles: Roles | None = None  # where the format itself settles them
    is_guess: bool = False  # whether only the lack of another format speaks for this one
    records: Callable[[Roles], Iterator[Records]] | None = None  # if `read` would change a value
    warnings: list[str] = field(default_factory=list)
    path: str = ""
    position: Position = field(default_factory=Position)

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows as text."""
        return [list(map(as_text, row)) for _, row in self.first_rows]

    @property
    def width(self) -> int:
        return len(self.first_rows[0][1] if self.first_rows else self.header or ())

    @property
    def names(self) -> list[str]:
        """Each column's heading or, without one, its number."""
        header = self.header or [""] * self.width
        return [name or str(number) for number, name in enumerate(header, 1)]
