"""Rows for a `Grid` that are made only when they are looked at, so a long table opens at once."""

from collections.abc import Callable, Sequence
from typing import Any

from ngram_tui.views.tables import Grid


class LazyRows(Sequence[Sequence[Any]]):
    def __init__(self, count: int, row: Callable[[int], Sequence[Any]]) -> None:
        self._indices, self._row = range(count), row

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        return self._row(self._indices[index])


def first_columns(grid: Grid, count: int) -> Grid:
    return Grid(grid.columns[:count], LazyRows(len(grid.rows), lambda at: grid.rows[at][:count]))
