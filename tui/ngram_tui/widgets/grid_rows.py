"""A grid's rows: made on demand, filtered and sorted."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from rich.text import Text

from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_tui.views.tables import Column, Grid


class LazyRows(Sequence[Sequence[Any]]):
    """`count` rows, each made only when it is looked at."""

    def __init__(self, count: int, row: Callable[[int], Sequence[Any]]) -> None:
        self._indices, self._row = range(count), row

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        return self._row(self._indices[index])


def first_columns(grid: Grid, count: int) -> Grid:
    return Grid(grid.columns[:count], LazyRows(len(grid.rows), lambda at: grid.rows[at][:count]))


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
