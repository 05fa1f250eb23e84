"""A model's counts, one order at a time: the plot, and the Good-Turing table beside it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget

from ngram_tui.views.plot import FrequencyPlot
from ngram_tui.views.tables import Column, Grid, facts
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Report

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


class PlotView(Widget, can_focus=True):
    """Drawn afresh at whatever size it has."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "screen.tab('order(-1)')"),
        Binding("right", "screen.tab('order(1)')"),
    ]

    def __init__(self) -> None:
        super().__init__(id="plot", classes="panel")
        self.border_title = "Frequencies of frequencies"
        self.hint = (
            "`←` `→` order · `j` `k` point · `a` pure ASCII · `z` zoom · `Ctrl+S` SVG or text"
        )
        self.plot: FrequencyPlot | None = None

    def change(self, **changes: Any) -> None:
        if self.plot:
            self.plot = replace(self.plot, **changes)
            self.refresh()

    def render(self) -> Text:
        if not self.plot:
            return Text("An ARPA file has no counts to plot.", "dim")
        return Text("\n", no_wrap=True).join(self.plot.lines(*self.size))


class CountsPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "point(1)"),
        Binding("up,k", "point(-1)"),
    ]

    def __init__(self, empty: Advice) -> None:
        self._plot = PlotView()
        self._masses = Report("Unseen n-grams", "masses").add_class("fitted")
        self._table = GridView("Good-Turing table", "good-turing")
        self._side = Vertical(self._masses, self._table, id="beside-plot")
        super().__init__(
            "Plot", self._plot, self._side, empty=empty, companion="Model", tables_first=False
        )
        self._ascii = False

    def show(self, model: "LanguageModel", order: int, cutoff: int) -> None:
        statistics = model.statistics(order, cutoff)
        self._plot.plot = FrequencyPlot(statistics, self._ascii) if statistics else None
        self._plot.border_subtitle = f"‹ order {order} of {model.order} ›"
        self._plot.refresh()
        self._side.display = bool(statistics)
        self._table.show(Grid(_COLUMNS, statistics.table()) if statistics else Grid([], []))
        if statistics:
            unseen = statistics.unseen
            self._masses.show(
                facts(
                    ("N0", f"{unseen:,}" if unseen < 1e12 else f"{unseen:.4g}"),
                    ("Good-Turing mass", f"{statistics.good_turing_mass:.6f}"),
                    ("Laplace mass", f"{statistics.laplace_mass:.6f}"),
                )
            )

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
