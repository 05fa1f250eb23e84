"""A wrapped, read-only text of any size, with marked spans. Only the rows on screen are drawn."""

import re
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


def wrap(text: str, width: int) -> list[int]:
    """Where each row starts, and the last one ends. A row may end in a space past `width`."""
    # A wide character gets a filler after it, so that one pattern can count cells.
    wide = {} if text.isascii() else {ord(c): c + "\0" for c in set(text) if cell_len(c) > 1}
    cells = text.replace("\0", "?").translate(wide) if wide else text
    rows = re.findall(
        rf"[^\r\n]{{0,{width}}}+(?:\r\n?|\n)|[^\r\n]{{1,{width}}}+\Z"
        rf"|[^\r\n]{{1,{width}}} |[^\r\n]{{1,{width}}}" + r"(?!\x00)" * bool(wide),
        cells,
    )
    lengths = (len(row) - row.count("\0") for row in rows) if wide else map(len, rows)
    return [*accumulate(lengths, initial=0)]


class DocumentView(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = SCROLL_KEYS

    @dataclass
    class Clicked(Message):
        offset: int

    def __init__(self, title: str, id: str, *, numbered: bool = False) -> None:
        super().__init__(id=id, classes="panel")
        self.border_title = title
        self.hint = "j k g G scroll"
        self.text = ""
        self._marks: Marks = lambda start, stop: ()
        self._numbered = numbered
        self._starts, self._lines = [0], [1]  # by row
        self._width = self._gutter = 0
        self._target: int | None = None

    def show(self, text: str, marks: Marks, title: str = "", *, keep: bool = False) -> None:
        """`keep` stays at the same place, for a text that has only been corrected."""
        self._marks = marks
        if title:
            self.border_title = plain(title)
        if not keep:
            self._target = None
            self.scroll_to(0, 0, animate=False, immediate=True)
        if text is not self.text:
            self.text, self._width = text, 0
            self._starts, self._lines = [0], [1]
            self._rewrap()
        self.refresh()

    def on_resize(self) -> None:
        self._rewrap()
        if self._target is not None:
            self.reveal(self._target)

    def _rewrap(self) -> None:
        if self.size.width in (0, self._width):
            return
        text, self._width = self.text, self.size.width
        top = self._starts[min(self.scroll_offset.y, len(self._starts) - 1)]
        self._gutter = len(str(max(text.count("\n"), text.count("\r")) + 1)) + 1
        self._gutter = self._gutter if self._numbered else 1
        self._starts = wrap(text, max(self._width - self._gutter - 2, 4))
        ends = (text[start - 1] in "\r\n" for start in self._starts[1:])
        self._lines = [*accumulate(ends, initial=1)]
        self.virtual_size = Size(0, len(self._starts) - 1)
        if top:
            self._scroll_to_row(bisect_right(self._starts, top) - 1)

    def _scroll_to_row(self, row: int) -> None:
        self.scroll_to(0, row, animate=False, immediate=True, force=True)

    def reveal(self, offset: int) -> None:
        """Scroll, if need be, so that `offset` is in sight with the rows around it."""
        self._target = offset
        row, height = bisect_right(self._starts, offset) - 1, self.size.height
        if not 0 < row - self.scroll_offset.y < height - 1:
            self._scroll_to_row(row - height // 3)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        if row >= len(self._starts) - 1:
            return Strip.blank(self.size.width, self.rich_style)
        start, stop = self._starts[row : row + 2]
        words = plain(self.text[start:stop].rstrip("\r\n"))
        for first, last, style in self._marks(start, stop):
            words.stylize(style, max(first - start, 0), max(last - start, 0))
        opens = self._numbered and (not row or self._lines[row] != self._lines[row - 1])
        number = f"{self._lines[row] if opens else '':>{self._gutter - 1}} "
        strip = Strip(Text.assemble((number, "dim"), words).render(self.app.console))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is not None and (row := self.scroll_offset.y + spot.y) < len(self._starts) - 1:
            start, stop = self._starts[row : row + 2]
            edges = [*accumulate(map(cell_len, self.text[start:stop]))]
            self.post_message(self.Clicked(start + bisect_right(edges, spot.x - self._gutter)))
