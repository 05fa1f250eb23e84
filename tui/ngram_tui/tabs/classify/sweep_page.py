"""The textbook rule's settings, ranked as a sweep tries them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on

from ngram_engine.runtime import NgramError, is_classifier
from ngram_tui.jobs import Job
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.classify.results import Results
from ngram_tui.usages.classify import SWEEP, sweep_of
from ngram_tui.views.classification import sweep_grid
from ngram_tui.widgets.form_values import FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.classify import Trial

_EMPTY = Advice(
    "Which n, unit and lam suit the textbook rule?",
    [("F8", "ranks them on held-out training data, and tests the winner")],
)
_LOOK = Look(bars=("Accuracy",), full=1, paint=lambda row, _: "" if row else "green")


class SweepPage(Page):
    def __init__(self, tab: Tab, show_winner: Callable[[Results], object]) -> None:
        self._grid = GridView("Textbook settings, best first", "sweep", "runs it", _LOOK)
        super().__init__("Sweep", self._grid, empty=_EMPTY)
        self._tab, self._show_winner = tab, show_winner

    def run(self, values: FormValues) -> None:
        if is_classifier(values.required("data")):
            raise NgramError("this is a classifier.", "Give a sweep the data.", setting="data")
        title = f"Textbook settings on {values.required('data').name}, best first"

        def fill(ranked: list["Trial"]) -> None:
            self._trials = ranked
            self._grid.show(sweep_grid(ranked), title, keep=len(ranked) > 1)
            if len(ranked) == 1:
                self._tab.show_result(self.title)

        def work(job: Job) -> Results:
            sweep = sweep_of(values, None, job)
            for _ in sweep.run(progress=job):
                job.deliver(fill, list(sweep.ranked))
            return Results(sweep.test_winner(job))

        def show(winner: Results) -> str:
            for view in ("", self.title):
                self._tab.succeeded(values, SWEEP.line(values), view=view)
            self._show_winner(winner)
            best, metrics = f"Best: {winner.evaluation.method}", winner.evaluation.metrics
            if metrics and metrics.accuracy < metrics.baseline:
                return f"! {best} · below chance on the test set: {metrics.accuracy:.1%}"
            return f"{best} · on the test set: {metrics.accuracy:.1%}" if metrics else best

        self._tab.start(work, show)

    @on(GridView.Chosen)
    def _run_trial(self, event: GridView.Chosen) -> None:
        rule = self._trials[event.row].setting
        chosen = {"method": "textbook", "order": rule.n, "unit": rule.unit, "lam": rule.lam}
        for name, value in chosen.items():
            self._tab.form.edit(name, str(value))
        self._tab.action_run()
