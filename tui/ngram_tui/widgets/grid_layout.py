"""How a grid's columns share the width, and the bars drawn in what is left."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from ngram_tui.views.tables import Grid

_SAMPLED_CELLS = 2000
_NARROWEST = 10  # that a column of text is squeezed to
_LEGIBLE = 24  # optional columns give way until a column of text has this
_ROOMY = 28  # a column of text gives way to the bars down to this
_SHORTEST_BAR, _LONGEST_BAR = 6, 48
_BAR_PARTS = ("━", "bright_blue"), ("┅", "yellow")


@dataclass(frozen=True)
class Look:
    """How a table is drawn. Columns are named by their titles."""

    empty: str = ""  # stands in place of no rows
    bars: tuple[str, ...] = ()  # one column, or two to stack
    full: float | None = None  # the value of a whole bar; by default the largest
    optional: tuple[str, ...] = ()  # left out, in this order, rather than cutting others
    whole: tuple[str, ...] = ()  # never cut, since their ends tell them apart
    blank: str = "-"  # stands, faintly, in a cell without a value
    paint: Callable[[int, int], str] = lambda row, column: ""  # a style for each cell


class GridLayout:
    def __init__(self, grid: Grid, look: Look) -> None:
        self._grid, self._look = grid, look
        count = len(grid.rows)
        step = max(1, count * len(grid.columns) // _SAMPLED_CELLS)
        sample = [grid.rows[at] for at in {*range(0, count, step), count - 1} if at >= 0]
        self.natural = [
            max(1, cell_len(column.title), *(column.show(row[at]).cell_len for row in sample))
            for at, column in enumerate(grid.columns)
        ]
        self._charted, self._optional = self._find(look.bars), self._find(look.optional)
        self._whole = self._find(look.whole)
        sizes = (sum(self._sizes(row)) for row in sample)
        self._full = look.full or max(filter(math.isfinite, sizes), default=0) or 1
        self.fit(0)

    def _find(self, titles: Sequence[str]) -> list[int]:
        columns = self._grid.columns
        return [at for title in titles for at, c in enumerate(columns) if c.title == title]

    def _sizes(self, row: Sequence[Any]) -> list[float]:
        return [abs(row[at] or 0) for at in self._charted]

    def fit(self, room: int) -> None:
        """Optional columns give way first, then the gaps, then text; numbers never do."""
        wanted, whole = list(self.natural), room
        for optional in self._optional:
            needed = (w if at in self._whole else min(w, _LEGIBLE) for at, w in enumerate(wanted))
            if sum(width + 1 for width in needed if width) > room:
                wanted[optional] = 0
        shown = sum(map(bool, wanted))
        for_bar = _SHORTEST_BAR + 1 if self._charted else 0
        self.gap = 2 if sum(min(w, _ROOMY) for w in wanted) + 2 * shown + for_bar <= room else 1
        room -= self.gap * shown
        self.widths = self._squeezed(wanted, room - 2 * for_bar, _ROOMY)
        if sum(self.widths) > room:
            self.widths = self._squeezed(wanted, room, _NARROWEST)
        if sum(self.widths) > room + _NARROWEST:  # it scrolls anyway
            self.widths = self._squeezed(wanted, room, min(_ROOMY, max(_NARROWEST, whole // 4)))
        spare = min(room - sum(self.widths) - 1, _LONGEST_BAR)
        self.bar_width = spare if for_bar and spare >= _SHORTEST_BAR else 0
        # Where each column starts, and the last one ends. The first cell is the cursor's.
        self.edges = [*accumulate((w + self.gap if w else 0 for w in self.widths), initial=1)]

    def _squeezed(self, wanted: list[int], room: int, least: int) -> list[int]:
        columns, widths = self._grid.columns, list(wanted)
        texts = sorted(
            (at for at, c in enumerate(columns) if c.format is None and at not in self._whole),
            key=wanted.__getitem__,
        )
        left = room - sum(widths) + sum(widths[at] for at in texts)
        for done, at in enumerate(texts):
            share = left // (len(texts) - done)
            widths[at] = min(widths[at], max(share, least, cell_len(columns[at].title)))
            left -= widths[at]
        return widths

    def bar(self, index: int, row: Sequence[Any]) -> Text:
        bar, drawn = Text(), 0
        if self.bar_width:
            ends = accumulate(self._sizes(row))
            for at, end, (glyph, colour) in zip(self._charted, ends, _BAR_PARTS, strict=False):
                halves = math.ceil(2 * self.bar_width * min(1, end / self._full) - 0.01)
                part = glyph * (halves // 2 - drawn)
                if halves % 2 and len(self._charted) == 1:
                    part += "╸"
                bar.append(part, self._look.paint(index, at) or colour)
                drawn = len(bar)
        return bar

    def legend(self) -> Text:
        """Which part of a stacked bar is which."""
        parts = zip(self._look.bars, _BAR_PARTS, strict=False) if len(self._charted) > 1 else ()
        legend = Text.assemble(*((f"{glyph} {title} ", hue) for title, (glyph, hue) in parts))
        return legend if legend.cell_len <= self.bar_width + 2 else Text()
