"""The held-out text's perplexity and the figures behind it, each with its lesson."""

from typing import TYPE_CHECKING

from ngram_tui.views.lessons import figure_grid
from ngram_tui.views.model_lessons import score_figures
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.lesson import Taught
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine import Score
    from ngram_tui.views.lessons import Figure

_NO_SCORE = Advice(
    "How well does the model predict text that it has not seen?",
    [("Ctrl+F", "goes to the form, to give a held-out text"), ("Ctrl+R", "trains, and scores it")],
)


class HeldOutPage(Page):
    def __init__(self) -> None:
        self._figures: list[Figure] = []
        self._table = GridView("The held-out text", "held-out")
        self._table.hint = "`↑` `↓` choose a figure, to see what it means"
        teachers = {self._table: lambda row, _: self._figures[row].lesson}
        super().__init__("Perplexity", Taught(self._table, teachers=teachers), empty=_NO_SCORE)

    def show(self, score: "Score | None") -> None:
        self._figures = score_figures(score) if score else []
        self._table.show(figure_grid(self._figures))
        self.fill(bool(score))
