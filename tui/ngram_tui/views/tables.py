"""Tables described once, so that a command can print them and a tab can scroll and sort them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich import box
from rich.table import Table
from rich.text import Text

from ngram_tui.views.plain import plain


class Column(NamedTuple):
    """A heading, and for a column of numbers their format, such as `,` or `.1%`."""

    title: str
    format: str | None = None

    def show(self, value: Any) -> Text:
        if isinstance(value, Text):
            return value
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return Text("-")
        return plain(value if self.format is None else format(value, self.format))


@dataclass(frozen=True)
class Grid:
    """Rows of raw values under columns. `rows` may be a lazy sequence."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    title: str = ""

    def __rich__(self) -> Table:
        table = Table(
            title=plain(self.title, "bold") if self.title else None,
            title_justify="left",
            min_width=len(self.title),
            box=box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
        )
        for column in self.columns:
            numbers = column.format is not None
            table.add_column(
                plain(column.title), justify="right" if numbers else "left", overflow="fold"
            )
        for row in self.rows:
            table.add_row(*map(Column.show, self.columns, row))
        return table


def facts(*pairs: tuple[str, object]) -> Table:
    """Names and values, one pair a line."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for name, value in pairs:
        table.add_row(plain(name), value if isinstance(value, Text) else plain(value))
    return table
