"""The log-log plot of frequencies of frequencies, in characters or as SVG."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ngram_engine.runtime import NgramError, write_text

if TYPE_CHECKING:
    from ngram_engine.models import CountStatistics

_WIDTH, _HEIGHT = 100, 24  # where nothing else sets them
_ROOM_FOR_TITLE = 16  # rows
_CROWD = 3  # dots in one character, from which the line is drawn over the points
_POINT_STYLE, _MARKED_STYLE, _LINE_STYLE = "bold cyan", "bold yellow", "magenta"
_NO_DOTS = 0x2800
_DOTS = (0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08)  # Braille's two columns, upwards


class _Glyphs(NamedTuple):
    point: str
    marked: str
    line: str
    upright: str
    left_tick: str
    corner: str
    level: str
    bottom_tick: str
    squared: str


_UNICODE = _Glyphs("⠢", "◉", "⠒", "│", "┤", "└", "─", "┬", "²")
_ASCII = _Glyphs("*", "*", ".", "|", "+", "+", "-", "+", "^2")


class _Axis(NamedTuple):
    """A logarithmic axis from 1 to `top`."""

    top: float

    def place(self, value: float) -> float:
        """0 at 1, and 1 at the top."""
        return math.log(value) / math.log(self.top)

    def ticks(self) -> list[tuple[float, str]]:
        steps = (1, 2, 5) if self.top <= 100 else (1,)
        values = [step * 10**power for power in range(12) for step in steps]
        return [(self.place(value), _short(value)) for value in values if value <= self.top]


def _short(value: int) -> str:
    power = (len(str(value)) - 1) // 3
    return f"{value // 1000**power}{' kMG'[power]}".strip()


@dataclass(frozen=True)
class FrequencyPlot:
    """N_C against C with the fitted line. It fills the width, and the height if it is given one."""

    statistics: "CountStatistics"
    ascii_only: bool = False
    marked: int | None = None  # the C whose point stands out

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        plot = replace(self, ascii_only=self.ascii_only or options.ascii_only)
        width = options.max_width if options.height else min(options.max_width, _WIDTH)
        yield from plot.lines(width, options.height or _HEIGHT)

    def save(self, path: str | Path) -> None:
        """As SVG if the name ends in .svg, else as text."""
        if Path(path).suffix.lower() in (".png", ".jpg", ".jpeg", ".pdf"):
            raise NgramError(
                "the plot is saved as SVG or text.", "End it in .svg or .txt.", path=path
            )
        write_text(path, self.svg() if Path(path).suffix.lower() == ".svg" else self.text())

    def text(self, width: int = _WIDTH, height: int = _HEIGHT) -> str:
        return "".join(line.plain.rstrip() + "\n" for line in self.lines(width, height))

    def lines(self, width: int, height: int) -> list[Text]:
        width = max(width, 16)
        if not self.statistics.frequencies:
            message = f"The text has no {self.statistics.order}-grams to plot."
            return [Text(line) for line in wrap(message, width)]
        glyphs = _ASCII if self.ascii_only else _UNICODE
        title = [Text(line, "bold") for line in wrap(self._title(width < 52), width)]
        title = title if height >= _ROOM_FOR_TITLE else []
        legend = self._legend(glyphs, width)
        rows = max(height - len(title) - len(legend) - 2, 3)
        return [*title, *self._chart(glyphs, width, rows), *legend]

    def _title(self, brief: bool = False) -> str:
        order = self.statistics.order
        if brief:
            return f"N_C of {order}-grams, log-log"
        return f"N_C, the number of {order}-grams seen C times (log-log)"

    def _axes(self) -> tuple[_Axis, _Axis]:
        frequencies = self.statistics.frequencies
        return _Axis(max(*frequencies, 2)), _Axis(max(*frequencies.values(), 2))

    def _line_ends(self) -> tuple[float, float] | None:
        """The fitted line's place on the upright axis, at the left edge and at the right."""
        if not (line := self.statistics.line):
            return None
        x, y = self._axes()
        return line.a / math.log(y.top), (line.a + line.b * math.log(x.top)) / math.log(y.top)

    def _line_cells(self, columns: int, rows: int) -> dict[tuple[int, int], int]:
        """The fitted line as Braille characters by (row, column): 2 by 4 dots in each."""
        cells: dict[tuple[int, int], int] = {}
        if ends := self._line_ends():
            for dot in range(2 * columns):
                column, half = divmod(dot, 2)
                across = column if self.ascii_only else (dot - 0.5) / 2
                up = (ends[0] + (ends[1] - ends[0]) * across / (columns - 1)) * (rows - 1)
                row, quarter = divmod(math.floor(4 * up + 2), 4)
                if 0 <= row < rows:
                    cells[row, column] = cells.get((row, column), _NO_DOTS) | _DOTS[half][quarter]
        return cells

    def _point_cells(self, columns: int, rows: int) -> dict[tuple[int, int], int]:
        """The points, placed as finely as the line: at whole characters they would form stairs."""
        x, y = self._axes()
        cells: dict[tuple[int, int], int] = {}
        for count, frequency in self.statistics.frequencies.items():
            column, half = divmod(math.floor(2 * x.place(count) * (columns - 1) + 1), 2)
            row, quarter = divmod(math.floor(4 * y.place(frequency) * (rows - 1) + 2), 4)
            cells[row, column] = cells.get((row, column), _NO_DOTS) | _DOTS[half][quarter]
        return cells

    def _chart(self, glyphs: _Glyphs, width: int, rows: int) -> Iterator[Text]:
        x, y = self._axes()
        labels = {round(place * (rows - 1)): label for place, label in reversed(y.ticks())}
        margin = max(map(len, labels.values())) + 1
        columns = width - margin - 1
        cells = [[(" ", "")] * columns for _ in range(rows)]
        line = self._line_cells(columns, rows)
        for (row, column), dots in line.items():
            cells[row][column] = (glyphs.line if self.ascii_only else chr(dots), _LINE_STYLE)
        for (row, column), dots in self._point_cells(columns, rows).items():
            if (row, column) in line and (dots - _NO_DOTS).bit_count() >= _CROWD:
                continue
            cells[row][column] = (glyphs.point if self.ascii_only else chr(dots), _POINT_STYLE)
        if frequency := self.statistics.frequencies.get(self.marked or 0):
            up, across = y.place(frequency) * (rows - 1), x.place(self.marked or 1) * (columns - 1)
            cells[round(up)][round(across)] = (glyphs.marked, _MARKED_STYLE)
        for row in reversed(range(rows)):
            edge = glyphs.left_tick if row in labels else glyphs.upright
            yield Text.assemble(f"{labels.get(row, ''):>{margin - 1}} ", (edge, "dim"), *cells[row])
        rule, numbers = [glyphs.level] * columns, ""
        for place, label in x.ticks():
            column = round(place * (columns - 1))
            rule[column] = glyphs.bottom_tick
            start = min(max(column - len(label) // 2, 0), columns - len(label))
            if not numbers or start > len(numbers):
                numbers = numbers.ljust(start) + label
        yield Text(" " * margin + glyphs.corner + "".join(rule), "dim")
        yield Text.assemble(("C".rjust(margin - 1), "bold"), "  ", numbers)

    def _fit_words(self, squared: str) -> list[str]:
        if not (line := self.statistics.line):
            return []
        return [f"a = {line.a:.3f}", f"b = {line.b:.3f}", f"R{squared} = {line.r_squared:.3f}"]

    def _legend(self, glyphs: _Glyphs, width: int) -> list[Text]:
        fit = self._fit_words(glyphs.squared)
        entries = [Text.assemble((glyphs.point, _POINT_STYLE), " observed")]
        if fit:
            entries.append(Text.assemble((glyphs.line * 3, _LINE_STYLE), " ln N_C = a + b ln C"))
        entries += map(Text, fit or ["(too few for a line)"])
        whole = Text("  ").join(entries)
        if len(whole) <= width:
            return [whole]
        lines: list[Text] = []
        for index, entry in enumerate(entries):
            if index in (0, 2) or len(lines[-1]) + 2 + len(entry) > width:
                lines.append(entry[:width])
            else:
                lines[-1] = Text("  ").join([lines[-1], entry])
        return lines

    def svg(self) -> str:
        """A vector figure for a report."""
        body = self._svg_chart() if self.statistics.frequencies else []
        return "\n".join(
            [
                '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 480" width="720" '
                'height="480" font-family="sans-serif" font-size="13" fill="#222">',
                '<rect width="720" height="480" fill="white"/>',
                _svg_text(380, 28, self._title(), extra='font-size="16" font-weight="bold"'),
                *body,
                "</svg>\n",
            ]
        )

    def _svg_chart(self) -> Iterator[str]:
        x, y = self._axes()
        frame = 'x="70" y="45" width="620" height="380"'
        line_style, point_style = 'stroke="#c2410c" stroke-width="2"', 'r="3" fill="#0369a1"'

        def at(across: float, up: float) -> tuple[float, float]:
            return round(82 + 596 * across, 1), round(413 - 356 * up, 1)

        for place, label in x.ticks():
            left = at(place, 0)[0]
            yield f'<path d="M{left} 45V430" stroke="#ddd"/>{_svg_text(left, 444, label)}'
        for place, label in y.ticks():
            top = at(0, place)[1]
            yield f'<path d="M65 {top}H690" stroke="#ddd"/>{_svg_text(61, top + 4, label, "end")}'
        yield f'<rect {frame} fill="none" stroke="#222"/>'
        yield _svg_text(380, 468, "C, the count of an n-gram")
        yield _svg_text(-235, 20, "N_C", extra='transform="rotate(-90)"')
        for count, number in self.statistics.frequencies.items():
            left, top = at(x.place(count), y.place(number))
            yield f'<circle cx="{left}" cy="{top}" {point_style} opacity="0.7"/>'
        yield '<rect x="405" y="55" width="275" height="72" fill="white" stroke="#bbb"/>'
        yield f'<circle cx="427" cy="71" {point_style}/>{_svg_text(447, 75, "observed", "start")}'
        if ends := self._line_ends():
            path = "M{} {}L{} {}".format(*at(0, ends[0]), *at(1, ends[1]))
            yield f'<clipPath id="frame"><rect {frame}/></clipPath>'
            yield f'<path d="{path}" {line_style} clip-path="url(#frame)"/>'
            yield f'<path d="M415 91h24" {line_style}/>'
            yield _svg_text(447, 95, "ln N_C = a + b ln C", "start")
            yield _svg_text(415, 116, ", ".join(self._fit_words("²")), "start")


def _svg_text(left: float, top: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{left:g}" y="{top:g}" text-anchor="{anchor}" {extra}>{words}</text>'
