"""Cells of formats that have types (JSON, Parquet, workbooks) as text."""

import re
from collections.abc import Sequence
from typing import Any

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.datasets.tables.table import Batch, Roles

# Half an emoji, cut off by a length limit, cannot be written as UTF-8; a NUL cannot be read back.
_BROKEN = re.compile("[\ud800-\udfff\0]")


_DEEPEST = 8  # lists within lists


def as_text(value: Any, depth: int = 0) -> str:
    """A cell as a person would have typed it: 1.0 is 1, and a missing value is empty."""
    if isinstance(value, str):
        text = value if value.isascii() and "\0" not in value else _BROKEN.sub("\ufffd", value)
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


def typed_batch(
    lines: Sequence[int],
    columns: dict[int, list[Any]],
    roles: Roles,
    skips: Sequence[Skip] = (),
    late_split: list[Any] | None = None,
) -> Batch:
    """The columns in use as text, less the rows that have a list of labels."""
    labels = [] if roles.label is None else columns[roles.label]
    if several := {i for i, cell in enumerate(labels) if type(cell) is list and len(cell) > 1}:
        skips = [*skips, *(Skip("", lines[i], "has several labels") for i in several)]
        kept = [i for i in range(len(lines)) if i not in several]
        lines = [lines[i] for i in kept]
        columns = {column: [cells[i] for i in kept] for column, cells in columns.items()}
        late_split = late_split and [late_split[i] for i in kept]
    cells = {column: _cells(values) for column, values in columns.items()}
    return Batch(lines, cells, skips, late_split=_cells(late_split) if late_split else None)


def _cells(values: list[Any]) -> Cells:
    return Cells.of(list(map(as_text, values))).stripped()
