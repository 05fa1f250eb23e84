"""A grid's rows: filtered and sorted."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from rich.text import Text

from ngram_engine.runtime import Progress, Step, silent
from ngram_tui.views.tables import Column, Grid


def raw(value: Any) -> Any:
    """A cell without its styling."""
    return value.plain if isinstance(value, Text) else value


def arrange(
    grid: Grid, query: str, column: int | None, falling: bool, progress: Progress = silent
) -> Sequence[int]:
    """The indices of the rows that hold every word of `query`, sorted by `column`."""
    words = query.casefold().split()
    if not words and column is None:
        return range(len(grid.rows))
    numbers: list[tuple[Any, int]] = []
    texts: list[tuple[Any, int]] = []
    blanks = []
    for index in range(len(grid.rows)):
        if not index % 4096:
            progress(Step("Arranging", index, len(grid.rows), "rows"))
        row = grid.rows[index]
        if words:
            line = "\n".join(map(_words, grid.columns, row)).casefold()
            if not all(word in line for word in words):
                continue
        value = None if column is None else raw(row[column])
        if value is None or value != value:
            blanks.append(index)
        elif isinstance(value, str) or not isinstance(value, int | float | Real):
            texts.append((str(value).casefold(), index))
        else:
            numbers.append((value, index))
    for keyed in (numbers, texts):
        keyed.sort(key=lambda pair: pair[0], reverse=falling)
    return [index for _, index in (*numbers, *texts)] + blanks


def _words(column: Column, value: Any) -> str:
    if value is None or isinstance(value := raw(value), str):
        return value or ""
    return format(value, column.format or "")
