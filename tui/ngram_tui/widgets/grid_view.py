"""A table that draws only the rows on screen, and can be sorted and filtered."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ngram_tui.jobs import Runner
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.grid_layout import GridLayout, Look
from ngram_tui.widgets.grid_rows import arrange

_AT_ONCE = 20_000  # cells that are sorted and filtered without a thread
_PLAIN = Look()


class GridView(ScrollView, can_focus=True):
    """`enter` says what choosing a row does. `cells` has a cell cursor and a pinned column."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"grid--heading", "grid--cursor", "grid--row", "grid--cell"}  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown,ctrl+d", "page(1)"),
        Binding("pageup,ctrl+u", "page(-1)"),
        Binding("home,g", "end(-1)"),
        Binding("end,G", "end(1)"),
        Binding("left", "side(-1)"),
        Binding("right", "side(1)"),
        Binding("s", "sort"),
        Binding("slash", "filter"),
        Binding("enter", "choose"),
    ]

    @dataclass
    class Cursor(Message):
        """`row` indexes the grid's own rows, whatever the order on screen."""

        view: "GridView"
        row: int
        column: int

        @property
        def control(self) -> "GridView":
            return self.view

    @dataclass
    class Moved(Cursor):
        steered: bool = False  # by the user, and not by new rows or by taking the focus

    class Chosen(Cursor):
        pass

    def __init__(
        self, title: str, id: str, enter: str = "", look: Look = _PLAIN, cells: bool = False
    ) -> None:
        super().__init__(id=id, classes="panel")
        self.border_title = self.title = title
        self.hint = (
            f"`Enter` {enter or 'shows the row'} · `/` filter · `s` sort by `←` `→` · `z` zoom"
        )
        self.acts = bool(enter)
        self.grid = Grid([], [])
        self.order: Sequence[int] = ()
        self.cursor = self.column = 0
        self._cells, self._look = cells, look
        self._columns = GridLayout(self.grid, look)
        self._sorted: int | None = None
        self._falling = self._typing = False
        self._filter = ""
        self._arranger = Runner(self.call_later, self._arranging_failed)

    @property
    def row(self) -> int | None:
        return self.order[self.cursor] if self.order else None

    def show(self, grid: Grid, title: str = "", *, keep: bool = False) -> None:
        """`keep` leaves the cursor, the sorting and the filter, for new rows in the same table."""
        self.grid, self._columns = grid, GridLayout(grid, self._look)
        self.title = title or self.title
        self.border_title = plain(self.title)
        if not keep:
            self.cursor, self._sorted, self._filter, self._typing = 0, None, "", False
            self.column = 0
            self.scroll_to(0, 0, animate=False, immediate=True)
        self.column = max(0, min(self.column, len(grid.columns) - 1))
        self.order = range(len(grid.rows))
        self._arrange()

    def _arrange(self) -> None:
        self._arranger.cancel()
        work = partial(arrange, self.grid, self._filter, self._sorted, self._falling)
        unchanged = not self._filter and self._sorted is None
        if unchanged or len(self.grid.rows) * len(self.grid.columns) <= _AT_ONCE:
            self._arranged(work())
        else:
            self._arranger.start(work, self._arranged, kernels=False)
            self._caption()

    def _arranging_failed(self, error: BaseException) -> None:
        raise error

    def _arranged(self, order: Sequence[int]) -> None:
        self.order = order
        self._fit()
        self.move_to(self.cursor)

    def on_resize(self) -> None:
        self._fit()
        self._reveal()

    def _fit(self) -> None:
        scrollbar = 1 if len(self.order) >= self.size.height else 0
        self._columns.fit(self.size.width - 1 - scrollbar)
        self.virtual_size = Size(self._columns.edges[-1] - 1, len(self.order) + 1)
        self._caption()
        self.refresh()

    def _caption(self) -> None:
        place = f"{self.cursor + 1:,} of {len(self.order):,}" if self.order else ""
        cursor = "_" if self._typing else ""
        query = f"/{self._filter}{cursor} " if self._filter or self._typing else ""
        beyond = " ← →" if 0 < self.size.width < self._columns.edges[-1] - 1 else ""
        caption = query + ("…" if self._arranger.job else place) + beyond
        self.border_subtitle = plain(caption) if caption else ""

    def move_to(self, cursor: int, column: int | None = None, *, steered: bool = False) -> None:
        self.cursor = max(0, min(cursor, len(self.order) - 1))
        if column is not None:
            self.column = max(0, min(column, len(self.grid.columns) - 1))
        self._reveal()
        self._caption()
        self.refresh()
        if self.row is not None:
            self.post_message(self.Moved(self, self.row, self.column, steered))

    def move_to_row(self, row: int, column: int | None = None) -> None:
        if row not in self.order:
            self._filter = ""
            self._arranged(arrange(self.grid, "", self._sorted, self._falling))
        self.move_to(self.order.index(row), column, steered=True)

    def _reveal(self) -> None:
        width, height = self.scrollable_content_region.size
        if height < 2 or not self.grid.columns:
            return
        left, top = self.scroll_offset
        start, stop = self._columns.edges[self.column : self.column + 2]
        left = min(max(left, stop - width), max(start - self._frozen, 0))
        top = min(max(top, self.cursor + 2 - height), self.cursor)
        self.scroll_to(left, top, animate=False, immediate=True, force=True)

    @property
    def _frozen(self) -> int:
        edges = self._columns.edges
        return edges[1] if self._cells and len(edges) > 2 else 1

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        width, position, base = self.scrollable_content_region.width, top + y - 1, self.rich_style
        if not self.order and y == max(self.size.height // 2, 1):
            words = "No row matches. Esc clears." if self._filter else self._look.empty
            return self._strip(plain(words.center(width), "dim")).apply_style(base)
        if not self.grid.rows or (y and position >= len(self.order)):
            return Strip.blank(width, base)
        index, here = self.order[position] if y else None, bool(y) and position == self.cursor
        lit = here and self.has_focus and not self._cells
        if not y or here:
            kind = "cursor" if lit else "row" if y else "heading"
            base += self.get_component_rich_style(f"grid--{kind}")
        row, edges = () if index is None else self.grid.rows[index], self._columns.edges
        first = max(bisect_right(edges, left + self._frozen) - 1, 0)
        last = min(bisect_right(edges, left + width), len(self.grid.columns))
        pinned = [self._cell(index, row, 0)] if self._frozen > 1 else []
        cells = [self._cell(index, row, at) for at in range(first, last)]
        cells.append(self._columns.legend() if index is None else self._columns.bar(index, row))
        strips = [
            self._strip(Text("›" if here else " "), *pinned),
            self._strip(*cells).crop(left + self._frozen - edges[first]),
        ]
        line = Strip.join(strips).adjust_cell_length(width)
        if lit and base.reverse:  # a cell's own colour would become its background
            return Strip([s._replace(style=(s.style or Style()) + base) for s in line], width)
        return line.apply_style(base)

    def _strip(self, *cells: Text) -> Strip:
        return Strip(Text.assemble(*cells).render(self.app.console))

    def _cell(self, index: int | None, row: Sequence[object], at: int) -> Text:
        """The heading, where there is no `index`."""
        column, width = self.grid.columns[at], self._columns.widths[at]
        if not width:
            return Text()
        if index is None:
            text = plain(column.title, "underline" if at == self.column and self.has_focus else "")
        elif row[at] is None:
            text = Text(self._look.blank, "bright_black")
        else:
            text = column.show(row[at]).copy()
            text.stylize(self._look.paint(index, at))
        if text.cell_len > self._columns.natural[at]:  # wider than any in the sample
            self._columns.natural[at] = text.cell_len
            self.call_later(self._fit)
        text.truncate(width, overflow="ellipsis")
        padding = " " * (width - text.cell_len)
        cell = Text.assemble(*((text, padding) if column.format is None else (padding, text)))
        if self._cells and self.has_focus and (index, at) == (self.row, self.column):
            cell = Text.assemble((cell.plain, self.get_component_rich_style("grid--cell")))
        arrow = ("▼" if self._falling else "▲") if index is None and at == self._sorted else ""
        return cell.append(arrow.ljust(self._columns.gap))

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows, steered=True)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 2, 1))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.order))

    def action_side(self, columns: int) -> None:
        widths = self._columns.widths
        onward = range(self.column + columns, len(widths) if columns > 0 else -1, columns)
        self.move_to(
            self.cursor, next((at for at in onward if widths[at]), self.column), steered=True
        )

    def action_sort(self) -> None:
        """Rising, then falling, then as it came."""
        if self._sorted != self.column:
            self._sorted, self._falling = self.column, False
        elif self._falling:
            self._sorted = None
        else:
            self._falling = True
        self.cursor = 0
        self._arrange()

    def sort_by(self, column: int) -> None:
        self._sorted, self._falling = column, False
        self._arrange()

    def action_choose(self) -> None:
        if self.row is not None:
            self.post_message(self.Chosen(self, self.row, self.column))

    def action_filter(self) -> None:
        self._typing = True
        self._caption()

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape" and (self._typing or self._filter):
            self._filter, self._typing = "", False
        elif self._typing and event.key == "backspace":
            self._filter = self._filter[:-1]
        elif self._typing and event.is_printable:
            self._filter, self.cursor = self._filter + str(event.character), 0
        elif self._typing and event.key == "enter":
            self._typing = False
        else:
            return
        event.stop()
        self._arrange()

    def on_focus(self) -> None:
        self.move_to(self.cursor)  # so that what follows the cursor catches up

    def on_blur(self) -> None:
        self._typing = False
        self._caption()

    def on_click(self, event: events.Click) -> None:
        if not self.grid.columns or (spot := event.get_content_offset(self)) is None:
            return
        left, top = self.scroll_offset
        x = spot.x if spot.x < self._frozen else spot.x + left
        column = bisect_right(self._columns.edges, x) - 1
        self.move_to(top + spot.y - 1 if spot.y else self.cursor, column, steered=True)
        if not spot.y:
            self.action_sort()
        elif event.chain > 1:
            self.action_choose()
