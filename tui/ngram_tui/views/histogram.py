"""Sorted positive values as bars on a log scale, with a cut-off that divides them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_OUTLIERS = 0.005  # the share at either end that goes in the end bar, lest it stretch the scale
_TICK_GAP = 12  # cells


class Histogram:
    """A bar a cell. Bar i has the values from `edges[i]` up to `edges[i + 1]`."""

    def __init__(self, values: Sequence[float], width: int) -> None:
        finite = bisect_left(values, math.inf)
        skipped = int(finite * _OUTLIERS)
        low, high = (values[skipped], values[finite - 1 - skipped]) if finite else (1, 1)
        low, high = low / 1.01, high * 1.01
        self.edges = [_rounded(low * (high / low) ** (at / width)) for at in range(width + 1)]
        bounds = [0, *(bisect_left(values, edge) for edge in self.edges[1:-1]), len(values)]
        self.counts = [stop - start for start, stop in pairwise(bounds)]

    def next_edge(self, cutoff: float, step: int) -> float:
        """The edge on the right of the cut-off, or on its left. Past the last, all is kept."""
        if step > 0:
            return next((edge for edge in self.edges if edge > cutoff), math.inf)
        return next((edge for edge in reversed(self.edges) if edge < cutoff), cutoff)

    def draw(self, height: int, cutoff: float) -> Text:
        """The bars over a line of ticks. Those that are cut off differ without colour too."""
        cut = min(bisect_left(self.edges, cutoff), len(self.counts))
        scale = 8 * (height - 1) / max(*self.counts, 1)
        eighths = [max(round(count * scale), 1) if count else 0 for count in self.counts]
        lines = []
        for level in reversed(range(height - 1)):
            bars = "".join(_EIGHTHS[min(max(own - 8 * level, 0), 8)] for own in eighths)
            left, right = Text(bars[:cut], "green"), Text(bars[cut:], "dim")
            lines.append(Text.assemble(left, ("┃", "bold"), right))
        return Text("\n").join([*lines, self._ticks(cut)])

    def _ticks(self, cut: int) -> Text:
        line = ""
        for at in range(0, len(self.counts) - 7, _TICK_GAP):
            line = line.ljust(at + 1 if at >= cut else at) + f"╵{value_text(self.edges[at])}"
        return Text(line, "dim")


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def value_text(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e7 else f"{value:.3g}"
