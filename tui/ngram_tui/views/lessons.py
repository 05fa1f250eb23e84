"""What a figure means, in a sentence, and its formula with these numbers filled in."""

from collections.abc import Iterable
from typing import NamedTuple

from ngram_tui.views.tables import Column, Grid


class Lesson(NamedTuple):
    meaning: str
    formula: str


class Figure(NamedTuple):
    name: str
    value: str
    lesson: Lesson


def figure_grid(figures: Iterable[Figure]) -> Grid:
    return Grid([Column("Figure"), Column("Value")], [figure[:2] for figure in figures])
