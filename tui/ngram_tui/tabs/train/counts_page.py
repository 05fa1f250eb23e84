"""A model's counts, one order at a time: the plot, and the Good-Turing table beside it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget

from ngram_tui.views import model_lessons as lessons
from ngram_tui.views.lessons import Figure, Lesson, figure_grid
from ngram_tui.views.plot import FrequencyPlot
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.lesson import Taught
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine import LanguageModel


class _Brief(Column):
    """Short enough for four columns to stand beside the plot at 80 cells."""

    def show(self, value: Any) -> Text:
        if value >= 1e6 or 0 < value < 1e-3:
            return Text(f"{value:.2e}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-"))
        return Text(
            f"{value:,.0f}" if value >= 1e3 else f"{value:.4g}" if value >= 1 else f"{value:.3g}"
        )


_COLUMNS = [_Brief(title, "g") for title in ("C", "N_C", "C*", "Laplace")]
_LESSONS = [  # for each of those columns
    lessons.frequency_lesson,
    lessons.frequency_lesson,
    lessons.good_turing_lesson,
    lessons.laplace_lesson,
]


class PlotView(Widget, can_focus=True):
    """Drawn afresh at whatever size it has."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "screen.tab('order(-1)')"),
        Binding("right", "screen.tab('order(1)')"),
    ]

    def __init__(self) -> None:
        super().__init__(id="plot", classes="panel")
        self.border_title = "Frequencies of frequencies, N_C"
        self.hint = (
            "`←` `→` order · `j` `k` point · `Tab` explain figures · `a` ASCII · `Ctrl+S` save"
        )
        self.plot: FrequencyPlot | None = None

    def change(self, **changes: Any) -> None:
        if self.plot:
            self.plot = replace(self.plot, **changes)
            self.refresh()

    def render(self) -> Text:
        if not self.plot:
            return Text("This model keeps no counts to plot.", "dim")
        return Text("\n", no_wrap=True).join(self.plot.lines(*self.size))


class CountsPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "point(1)"),
        Binding("up,k", "point(-1)"),
    ]

    def __init__(self, empty: Advice) -> None:
        self._plot = PlotView()
        self._masses = GridView("Unseen n-grams", "masses")
        self._masses.hint = "`↑` `↓` choose a figure, to see what it means · `Tab` the table"
        self._table = GridView("Good-Turing table", "good-turing", cells=True)
        self._table.hint = "`↑` `↓` `←` `→` choose a figure, to see what it means · `z` zoom"
        self._unseen: list[Figure] = []
        self._side = Vertical(self._masses, self._table, id="beside-plot")
        teachers = {
            self._masses: lambda row, _: self._unseen[row].lesson,
            self._table: self._lesson,
        }
        self._taught = Taught(self._plot, self._side, teachers=teachers)
        super().__init__("Plot", self._taught, empty=empty, companion="Model", tables_first=False)
        self._ascii = False

    def show(self, model: "LanguageModel", order: int, cutoff: int) -> None:
        statistics = model.statistics(order, cutoff)
        self._plot.plot = FrequencyPlot(statistics, self._ascii) if statistics else None
        self._plot.border_subtitle = f"‹ order {order} of {model.order} ›"
        self._plot.refresh()
        self._side.display = bool(statistics)
        self._unseen = lessons.unseen_figures(statistics) if statistics else []
        self._taught.teach(None)
        self._masses.show(figure_grid(self._unseen), keep=True)
        self._table.show(Grid(_COLUMNS, statistics.table()) if statistics else Grid([], []))

    def _lesson(self, row: int, column: int) -> Lesson | None:
        if not self._plot.plot:
            return None
        return _LESSONS[column](self._plot.plot.statistics, self._table.grid.rows[row][0])

    def action_point(self, step: int) -> None:
        self._table.action_move(step)

    @on(GridView.Moved)
    def _mark_point(self) -> None:
        if (row := self._table.row) is not None:
            self._plot.change(marked=self._table.grid.rows[row][0])

    def toggle_ascii(self) -> None:
        self._ascii = not self._ascii
        self._plot.change(ascii_only=self._ascii)

    def exports(self) -> list[Export]:
        if not self._plot.plot:
            return []
        plot = replace(self._plot.plot, marked=None)
        return [
            Export("The plot, as SVG", "plot.svg", lambda path, _: plot.save(path)),
            Export("The plot, as text", "plot.txt", lambda path, _: plot.save(path)),
        ]
