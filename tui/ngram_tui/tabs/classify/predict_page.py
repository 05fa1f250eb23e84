"""Labelling a new file with the classifier in hand, the least confident rows first."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_engine import classify
from ngram_engine.runtime import NgramError, Progress, count
from ngram_tui.jobs import Job
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.records_page import RecordsPage, RowsSeen
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice

if TYPE_CHECKING:
    from ngram_engine.classify import Classifier

_EMPTY = Advice("Label a new file", [("Ctrl+R", "first trains or opens the classifier")])
_LOOK = Look("Type a file's path above, and press Enter.", optional=("Runner-up",), whole=("Line",))
_COLUMNS = [
    Column("Line"),
    Column("Confidence", ".1%"),
    Column("Predicted"),
    Column("Runner-up"),
    Column("Text"),
]


class PredictPage(RecordsPage):
    def __init__(self, tab: Tab) -> None:
        self._grid = GridView("Least confident first", "predicted", look=_LOOK)
        self._grid.hint = "`Ctrl+S` saves the labelled table · `Enter` shows the row · `/` filter"
        super().__init__(tab, "Predict", "labels", self._grid, empty=_EMPTY)
        self._classifier: object = None

    def use(self, classifier: object) -> None:
        self._classifier, self.rows = classifier, None
        self._grid.show(Grid([], []), "Least confident first")
        self.fill()

    def _in_hand(self) -> "Classifier":
        if not isinstance(self._classifier, classify.Classifier):
            cause = "the textbook rule cannot label new files."
            raise NgramError(cause, "Choose another method.", setting="method")
        return self._classifier

    def read(self, rows: RowsSeen, job: Job) -> Callable[[], str]:
        for batch in classify.predict_rows(
            self._in_hand(), rows.path, rows.account,
            top=2, table=rows.options, per_line=not rows.path.is_dir(), progress=job,
        ):  # fmt: skip
            rows.add(batch, ["confidence", "predicted", "predicted_2"])
        confidences, *labels = rows.results.values()
        # A row without text has no label to doubt, so it goes last.
        order = sorted(range(len(confidences)), key=lambda row: confidences[row] or 2)

        def cells(at: int) -> tuple[object, ...]:
            row = order[at]
            return rows.where(row), confidences[row], *(own[row] for own in labels), rows.text(row)

        def show() -> str:
            title = f"{rows.path.name}, least confident first"
            self._grid.show(Grid(_COLUMNS, LazyRows(len(order), cells)), title)
            self._grid.focus()
            return f"Labelled {count(len(order), 'row')} · Ctrl+S saves the table"

        return show

    def export(self, rows: RowsSeen) -> Export:
        classifier, per_line = self._in_hand(), not rows.path.is_dir()

        def write(path: Path, progress: Progress) -> None:
            classify.predict_table(
                classifier, rows.path, path,
                table=rows.options, per_line=per_line, force=True, progress=progress,
            )  # fmt: skip

        return Export(
            "The labelled table, with all its columns", rows.output_name("labelled", ".csv"), write
        )
