"""What every input format gives: a sample to choose columns from, then all rows in batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.tables.cells import Cells, Integers

Row = list[str]
SAMPLE_ROWS = 5000
BATCH_ROWS = 4096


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

    `files` and `names` are set where each row is a file of its own; only then does a skip
    need its `file`.
    """

    lines: Sequence[int] | Integers
    cells: dict[int, Cells]
    skips: Sequence[Skip] = ()
    files: list[str] | None = None
    names: list[str] | None = None
    late_split: Cells | None = None  # a split column that the table's first rows did not have


def batch_of(
    lines: Sequence[int], rows: list[Row], roles: Roles, skips: Sequence[Skip] = ()
) -> Batch:
    """Take the columns in use, without padding. An empty row is not a row."""
    cells = {c: list(map(str.strip, map(itemgetter(c), rows))) for c in roles.columns()}
    if not all(cells[roles.text[0]]):
        filled = list(map(is_filled, rows))
        lines = list(compress(lines, filled))
        cells = {column: list(compress(values, filled)) for column, values in cells.items()}
    return Batch(lines, {column: Cells.of(values) for column, values in cells.items()}, skips)


def is_filled(row: Row) -> bool:
    return any(map(str.strip, row))


@dataclass
class Table:
    """An open input. `read` may be called once; `sample` holds its first rows at `lines`."""

    format: str
    width: int
    header: Row | None
    sample: list[Row]
    lines: Sequence[int]
    read: Callable[[Roles], Iterator[Batch]]
    complete: bool  # whether the sample is the whole table
    roles: Roles | None = None  # where the format itself settles them
    is_guess: bool = False  # whether only the lack of another format speaks for this one
    warnings: list[str] = field(default_factory=list)
    path: str = ""

    @property
    def names(self) -> list[str]:
        """Each column's heading or, without one, its number."""
        header = self.header or [""] * self.width
        return [name or str(number) for number, name in enumerate(header, 1)]
