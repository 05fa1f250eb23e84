"""Training and testing a classifier, tracing its mistakes, and sweeping the textbook's settings."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType

from ngram_engine.classify.methods import Textbook
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress
from ngram_tui.jobs import Job
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.classify import settings
from ngram_tui.tabs.classify.evidence_pages import DocumentsPage, TryPage
from ngram_tui.tabs.routing import is_classifier
from ngram_tui.tabs.table_settings import table_options
from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.widgets.dialogs import Export
from ngram_tui.widgets.grid_rows import raw
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Page, Report
from ngram_tui.widgets.settings import Values, command_line

if TYPE_CHECKING:
    from ngram_engine.classify.evaluation import Evaluation
    from ngram_engine.classify.results import Predictor
    from ngram_engine.classify.sweep import Trial
    from ngram_engine.datasets.documents import Dataset

_EMPTY = (
    "[b]Ctrl+R[/b] trains a classifier on the data above, and tests it.\n\n"
    "For your own, press [b]Tab[/b] and type a path, or [b]Ctrl+O[/b] to browse:\n"
    "a table, a folder per label or a dataset folder."
)
_NO_SWEEP = "[b]F8[/b] ranks the textbook rule's settings on held-out training data."
_F1 = 3  # its column in the table of labels
_SCORED = ("Labels", "Confusions", "Matrix")


class ClassifyTab(Tab):
    NAME = VERB = "Classify"
    ABOUT = (
        "Trains a classifier and tests it. Enter on a label, a confusion or a cell of the matrix "
        "lists its documents, with the n-grams that decided each."
    )
    ROWS, MORE = settings.ROWS, settings.MORE
    COMMANDS = (
        Command("F8", "compare", "Sweep the textbook rule's n, unit and lam", "Sweep"),
        Command("m", "mistakes", "List all the mistakes, the most confident first"),
        Command("d", "documents", "List all the test documents"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("m", "mistakes"), Binding("d", "documents")]

    evaluation: "Evaluation | None" = None

    def build_pages(self) -> Iterable[Page]:
        self._summary = Report("Summary", "scores")
        self._beside = Report("Summary", "scores-beside")  # the same, where there is room
        self._labels = GridView("By label", "labels", "lists its mistakes")
        self._confusions = GridView("Commonest confusions", "confusions", "lists the documents")
        title = "True label (row) by prediction (column)"
        self._matrix = GridView(title, "matrix", "lists the documents", cells=True)
        self._documents = DocumentsPage(_EMPTY, self.side_runner())
        self._try = TryPage(_EMPTY, self.side_runner())
        self._sweep = GridView("Textbook settings, best first", "sweep", "runs that one")
        yield Page(
            "Labels",
            self._labels,
            self._beside,
            empty=_EMPTY,
            companion="Documents",
            tables_first=False,
        )
        yield Page("Confusions", self._confusions, empty=_EMPTY, companion="Documents")
        yield Page("Matrix", self._matrix, empty=_EMPTY, companion="Documents")
        yield self._documents
        yield Page("Summary", self._summary, empty=_EMPTY, tables_first=False)
        yield self._try
        yield Page("Sweep", self._sweep, empty=_NO_SWEEP)

    def on_mount(self) -> None:
        self.on_form_changed()

    def on_form_changed(self) -> None:
        method = self.form.values["method"]
        self.form.reveal(
            order=method != "default", unit=method != "default", lam=method == "textbook"
        )

    def open(self, path: Path) -> None:
        super().open(path)
        if is_classifier(path):
            self.action_run()

    def run(self, values: Values) -> None:
        if is_classifier(values.required("data")):
            self._open_classifier(values)
            return
        method, seed = settings.method(values), values.whole("seed")

        def work(job: Job) -> "Evaluation":
            from ngram_engine.classify.evaluation import evaluate_classifier

            return evaluate_classifier(_load(values, job), method, seed=seed, progress=job)

        def show(evaluation: "Evaluation") -> str:
            self.succeeded(values, settings.classify_command(values))
            headline = self._show_evaluation(evaluation)
            scored = _SCORED if evaluation.metrics else ()
            self.show_result(*scored, "Summary", "Documents", "Try")
            return headline

        self.start(work, show)

    def _open_classifier(self, values: Values) -> None:
        path = values.required("data")

        def work(_: Job) -> "Predictor":
            from ngram_engine.classify.classifier_file import load_classifier

            return load_classifier(path)

        def show(classifier: "Predictor") -> str:
            self.succeeded(values, command_line("predict", path, "-", "--explain"))
            self.evaluation = None
            for title in ("Summary", *_SCORED, "Documents"):
                self.pages.pages[title].fill(False)
            self._try.use(classifier)
            self.show_result("Try")
            return (
                f"Opened a classifier of {len(classifier.labels):,} labels. Type a text to try it."
            )

        self.start(work, show)

    def _show_evaluation(self, evaluation: "Evaluation") -> str:
        self.evaluation, metrics = evaluation, evaluation.metrics
        notes = [self.form.reword(note, self.ran) for note in evaluation.notes]
        for report in (self._summary, self._beside):
            report.show(views.summary(replace(evaluation, notes=notes)))
        self._try.use(evaluation.classifier)
        for title in ("Summary", "Documents", "Try", *_SCORED):
            self.pages.pages[title].fill(bool(metrics) or title not in _SCORED)
        if not metrics:
            self._list(range(len(evaluation.documents)), "Test documents")
            return (
                f"Labelled {len(evaluation.documents):,} documents; their true labels are unknown"
            )
        self._labels.show(views.label_grid(metrics))
        self._labels.sort_by(_F1)  # the worst first
        self._confusions.show(views.confusions_grid(metrics))
        self._matrix.show(views.confusion_grid(metrics))
        self._matrix.move_to(0, 1)
        self._list(evaluation.mistakes(), "Mistakes, the most confident first")
        return (
            f"Accuracy {metrics.accuracy:.1%} · macro F1 {metrics.macro_f1:.3f} · "
            f"baseline {metrics.baseline:.1%}{' · notes in Summary' * bool(notes)}"
        )

    def _list(self, indices: Iterable[int], title: str) -> None:
        assert self.evaluation
        self._documents.show(self.evaluation, list(indices), title)

    def _go_to(self, indices: Iterable[int], title: str) -> None:
        self._list(indices, title)
        self.pages.visit(self._documents)

    def action_mistakes(self) -> None:
        if self.evaluation:
            self._go_to(self.evaluation.mistakes(), "Mistakes, the most confident first")

    def action_documents(self) -> None:
        if self.evaluation:
            self._go_to(range(len(self.evaluation.documents)), "Test documents")

    @on(GridView.Chosen, "#labels")
    def _label_chosen(self, event: GridView.Chosen) -> None:
        assert self.evaluation
        label = raw(event.view.grid.rows[event.row][0])
        documents, predictions = self.evaluation.documents, self.evaluation.predictions
        mistakes = self.evaluation.mistakes()
        missed = [index for index in mistakes if documents[index].label == label]
        drawn = [index for index in mistakes if predictions[index].label == label]
        self._go_to(
            missed + drawn, f"{label}: {len(missed)} missed, then {len(drawn)} taken for it"
        )

    @on(GridView.Chosen, "#confusions")
    def _confusion_chosen(self, event: GridView.Chosen) -> None:
        self._go_to_cell(*map(raw, event.view.grid.rows[event.row][:2]))

    @on(GridView.Chosen, "#matrix")
    def _cell_chosen(self, event: GridView.Chosen) -> None:
        self._go_to_cell(*self._cell(event.row, event.column))

    @on(GridView.Moved, "#matrix")
    def _name_cell(self, event: GridView.Moved) -> None:
        """With many labels, the columns are headed only by numbers."""
        self._matrix.border_title = plain(
            "{} taken for {}".format(*self._cell(event.row, event.column))
        )

    def _cell(self, row: int, column: int) -> tuple[str, str]:
        assert self.evaluation and self.evaluation.metrics
        labels = self.evaluation.metrics.labels
        return labels[row], labels[column - 1 if column else row]

    def _go_to_cell(self, true: str, predicted: str) -> None:
        assert self.evaluation
        self._go_to(self.evaluation.cell(true, predicted), f"{true} taken for {predicted}")

    def action_compare(self) -> None:
        self.attempt(self._run_sweep)

    def _run_sweep(self, values: Values) -> None:
        if is_classifier(values.required("data")):
            raise NgramError("a sweep needs the data, not a classifier.", setting="data")
        orders, lams, seed = values.wholes("orders"), values.numbers("lams"), values.whole("seed")

        def fill(ranked: list["Trial"]) -> None:
            self._trials = ranked
            self._sweep.show(views.sweep_grid(ranked), keep=len(ranked) > 1)
            if len(ranked) == 1:
                self.show_result("Sweep")

        def work(job: Job) -> "Evaluation":
            from ngram_engine.classify.sweep import LAMS, Sweep

            sweep = Sweep(_load(values, job), orders or None, lams=lams or LAMS, seed=seed)
            for _ in sweep.run(progress=job):
                job.deliver(fill, list(sweep.ranked))
            return sweep.test_winner(job)

        def show(winner: "Evaluation") -> str:
            self.succeeded(values, settings.sweep_command(values))
            return f"Best: {winner.method}. Tested: {self._show_evaluation(winner)}"

        self.start(work, show)

    @on(GridView.Chosen, "#sweep")
    def _trial_chosen(self, event: GridView.Chosen) -> None:
        rule = self._trials[event.row].setting
        chosen = {"method": "textbook", "order": rule.n, "unit": rule.unit, "lam": rule.lam}
        for name, value in chosen.items():
            self.form.edit(name, str(value))
        self.action_run()

    def exports(self) -> list[Export]:
        if not (found := self.evaluation):
            return []
        predictions = Export(
            "The predictions, as CSV",
            "predictions.csv",
            lambda path, _: found.write_predictions(path),
        )
        if isinstance(found.method, Textbook):
            return [predictions]
        save = partial(_save_classifier, found.classifier)
        return [Export("The classifier, for predict", "my.classifier", save), predictions]


def _load(values: Values, progress: Progress) -> "Dataset":
    from ngram_engine.datasets.load import load_dataset

    return load_dataset(
        values.required("data"), values.path("test"), table_options(values), progress
    )


def _save_classifier(classifier: "Predictor", path: Path, _: Progress) -> None:
    from ngram_engine.classify.classifier_file import save_classifier

    save_classifier(classifier, path)
