"""A mixture's parts, and perplexity against size."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from ngram_tui.views.histogram import value_text
from ngram_tui.views.tables import Column, Grid

if TYPE_CHECKING:
    from ngram_engine.models import LanguageModel, Score, SizePoint

_LABEL_GAP = 2  # cells


class _Perplexity(Column):
    def show(self, value: float) -> Text:
        """A model without `<unk>` may score a number of a hundred digits."""
        return Text(f"{value:.2e}") if value >= 1e7 else super().show(value)


def mixture_grid(
    names: Sequence[str],
    models: Sequence["LanguageModel"],
    weights: Sequence[float],
    scores: Sequence["Score"],
) -> Grid:
    """The parts, and last their mixture. Without held-out text there are no `scores`."""
    columns = [Column("Model"), Column("Weight", ".3f"), Column("N-grams", ",")]
    rows = [
        [name, weight, sum(model.ngrams)]
        for name, weight, model in zip(names, [*weights, None], models, strict=True)
    ]
    if scores:
        columns += [_Perplexity("Perplexity", ",.2f"), Column("Unknown", ".1%")]
        for row, score in zip(rows, scores, strict=True):
            row += [score.perplexity, score.oov / score.tokens]
    return Grid(columns, rows)


def size_text(size: float) -> str:
    """As `--size` reads it, to three figures."""
    power = next((power for power in (1, 2) if size < 999.5 * 1024**power), 3)
    return f"{size / 1024**power:.3g}{' KMG'[power]}"


class _Size(Column):
    def show(self, value: float) -> Text:
        return Text(size_text(value))


def size_grid(points: Sequence["SizePoint"]) -> Grid:
    columns = [_Size("Size", ","), Column("N-grams", ","), _Perplexity("Perplexity", ",.1f")]
    return Grid(columns, [(p.bytes, p.ngrams, p.score.perplexity) for p in points])


def size_plot(
    points: Sequence["SizePoint"], marked: "SizePoint | None", width: int, height: int
) -> Text:
    """Perplexity against the file's size, both on log scales."""
    points = sorted((p for p in points if math.isfinite(p.score.perplexity)), key=lambda p: p.bytes)
    if not points:
        return Text()
    perplexities, rows = [p.score.perplexity for p in points], max(height - 2, 2)
    heights = _places(perplexities, rows)
    labels = {row: value_text(value) for row, value in zip(heights, perplexities, strict=True)}
    margin = max(map(len, labels.values())) + 1
    columns = max(width - margin - 1, 8)
    cells = [[(" ", "")] * columns for _ in range(rows)]
    rule, sizes = ["─"] * columns, ""
    places = list(zip(points, heights, _places([p.bytes for p in points], columns), strict=True))
    for point, row, column in sorted(places, key=lambda place: place[0] == marked):
        cells[row][column] = ("◉", "bold yellow") if point == marked else ("•", "bold cyan")
    for point, _, column in places:
        label = size_text(point.bytes)
        start = min(max(column - len(label) // 2, 0), columns - len(label))
        if not sizes or start >= len(sizes) + _LABEL_GAP:
            rule[column], sizes = "┬", sizes.ljust(start) + label
    lines = [
        Text.assemble(
            f"{labels.get(row, ''):>{margin - 1}} ",
            ("┤" if row in labels else "│", "dim"),
            *cells[row],
        )
        for row in reversed(range(rows))
    ]
    axis = Text(" " * margin + "└" + "".join(rule), "dim"), Text(" " * (margin + 1) + sizes)
    return Text("\n", no_wrap=True).join([*lines, *axis])


def _places(values: Sequence[float], cells: int) -> list[int]:
    span = math.log(max(values) / min(values)) or 1
    return [round(math.log(value / min(values)) / span * (cells - 1)) for value in values]
