"""A wrapped, read-only text of any size, with marked spans. Only the rows on screen are drawn."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ngram_tui.views.plain import plain
from ngram_tui.widgets.wrapping import Wrapped

Mark = tuple[int, int, str]  # start, stop, style
Marks = Callable[[int, int], Iterable[Mark]]  # those that touch a stretch of the text

SCROLL_KEYS: list[BindingType] = [
    Binding("j", "scroll_down"),
    Binding("k", "scroll_up"),
    Binding("g", "scroll_home"),
    Binding("G", "scroll_end"),
]


def marks_among(marks: Iterable[Mark]) -> Marks:
    """A fixed set of marks, found by position."""
    ordered = sorted(marks)
    longest = max((last - first for first, last, _ in ordered), default=0)

    def touching(start: int, stop: int) -> list[Mark]:
        return ordered[bisect_left(ordered, (start - longest,)) : bisect_left(ordered, (stop,))]

    return touching


class DocumentView(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = SCROLL_KEYS

    @dataclass
    class Clicked(Message):
        offset: int

    def __init__(self, title: str, id: str, *, numbered: bool = False) -> None:
        super().__init__(id=id, classes="panel")
        self.border_title = title
        self.hint = "`j` `k` `g` `G` scroll · `z` zoom"
        self.text = ""
        self._marks: Marks = lambda start, stop: ()
        self._numbered, self._first_line = numbered, 1
        self._rows, self._gutter = Wrapped("", 0), 0
        self._target: int | None = None

    def show(
        self, text: str, marks: Marks, title: str = "", *, keep: bool = False, first_line: int = 1
    ) -> None:
        """`keep` stays at the same place, for a text that has only been corrected."""
        self.text, self._marks = text, marks
        if title:
            self.border_title = plain(title)
        if not keep:
            self._target, self._first_line = None, first_line
            self._scroll_to_row(0)
            lines = max(text.count("\n"), text.count("\r")) + 1
            self._gutter = len(str(lines)) + 2 if self._numbered else 1
            self._rows = Wrapped("", 0)
        self._rewrap()

    def on_show(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self._rewrap()
        if self._target is not None:
            self.reveal(self._target)

    def _rewrap(self) -> None:
        if not self.size.width:  # out of sight
            return
        width, starts = max(self.size.width - self._gutter - 1, 4), self._rows.starts
        top = starts[min(self.scroll_offset.y, len(starts) - 1)]
        if width == self._rows.width:
            self._rows.update(self.text)
        else:
            self._rows = Wrapped(self.text, width)
        self.virtual_size = Size(0, len(self._rows))
        self._scroll_to_row(self._rows.row_of(top))
        self.refresh()

    def _scroll_to_row(self, row: int) -> None:
        self.scroll_to(0, row, animate=False, immediate=True, force=True)

    def reveal(self, offset: int) -> None:
        """Scroll, if need be, so that `offset` is in sight with the rows around it."""
        self._target = offset
        row, height = self._rows.row_of(offset), self.size.height
        if not 0 < row - self.scroll_offset.y < height - 1:
            self._scroll_to_row(row - height // 3)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        if row >= len(self._rows):
            return Strip.blank(self.size.width, self.rich_style)
        start, stop = self._rows.starts[row : row + 2]
        words = plain(self.text[start:stop].rstrip("\r\n"))
        for first, last, style in self._marks(start, stop):
            words.stylize(style, max(first - start, 0), max(last - start, 0))
        number = self._rows.line_opened(row) if self._numbered else None
        gutter = (f"{number - 1 + self._first_line} " if number else "").rjust(self._gutter)
        strip = Strip(Text.assemble((gutter, "bright_black"), words).render(self.app.console))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is not None and (row := self.scroll_offset.y + spot.y) < len(self._rows):
            start, stop = self._rows.starts[row : row + 2]
            edges = [*accumulate(map(cell_len, self.text[start:stop]))]
            self.post_message(self.Clicked(start + bisect_right(edges, spot.x - self._gutter)))
