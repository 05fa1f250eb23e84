"""Training and testing a classifier, tracing its mistakes, and sweeping the textbook's settings."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType

import ngram_engine as engine
from ngram_engine.classify import Textbook
from ngram_engine.runtime import SEED, NgramError, is_classifier
from ngram_tui.jobs import Job
from ngram_tui.paths import resolve
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.classify import settings
from ngram_tui.tabs.classify.evidence_pages import DocumentsPage, TypedTextPage
from ngram_tui.tabs.classify.results import Listing, Results
from ngram_tui.usages.classify import METHOD, SWEEP, load_data, method_of, sweep_of
from ngram_tui.usages.scoring import PREDICT
from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Report

if TYPE_CHECKING:
    from ngram_engine.classify import Predictor, Trial

_WELCOME = Advice(
    "Train a classifier, and find out where it goes wrong",
    [
        ("Ctrl+R", "trains on the data above, and tests"),
        ("Tab", "goes to the form, to type the path of your own"),
        ("Ctrl+O", "browses for a table, a folder per label or a dataset"),
        ("F8", "sweeps the textbook rule's settings"),
    ],
    welcome=True,
)
_EMPTY = Advice("There is no result yet", [("Ctrl+R", "trains on the data above, and tests")])
_NO_SWEEP = Advice(
    "Which n, unit and lam suit the textbook rule?",
    [("F8", "ranks them on held-out training data, and tests the winner")],
)
_LABELS = Look(bars=("F1",), full=1, optional=("Most taken for",))
_CONFUSIONS = Look("Every answer was right.", ("Documents",), optional=("Of its label",))
_MATRIX = Look(
    paint=lambda row, column: "" if not column else "green" if column == row + 1 else "bold red",
    blank="·",
)
_SWEEP = Look(bars=("Accuracy",), full=1, paint=lambda row, _: "" if row else "green")
_F1 = 3  # its column in the table of labels
_SCORED = ("Labels", "Confusions", "Matrix")


class ClassifyTab(Tab):
    NAME = VERB = "Classify"
    ABOUT = (
        "Trains a classifier and tests it. Enter on a label, a confusion or a cell of the matrix "
        "lists its documents, with the n-grams that decided each."
    )
    FORM = settings.FORM
    COMMANDS = (
        Command("F8", "compare", "Sweep the textbook rule's n, unit and lam", "Sweep"),
        Command("n", "cell(1)", "Next confusion in the matrix, from the commonest down"),
        Command("p", "cell(-1)", "Previous confusion in the matrix"),
        Command("m", "mistakes", "List all the mistakes, the most confident first"),
        Command("d", "documents", "List all the test documents"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "mistakes"),
        Binding("d", "documents"),
        Binding("n", "cell(1)"),
        Binding("p", "cell(-1)"),
    ]

    results: Results | None = None

    def build_pages(self) -> Iterable[Page]:
        self._summary = Report("Summary", "scores")
        self._beside = Report("Summary", "scores-beside")  # the same, where there is room
        self._labels = GridView("By label", "labels", "lists its mistakes", _LABELS)
        self._confusions = GridView("Commonest confusions", "confusions", "lists them", _CONFUSIONS)
        self._matrix = GridView("Confusion matrix", "matrix", "lists them", _MATRIX, cells=True)
        self._matrix.hint = (
            "True label by prediction · `n` `p` next, previous confusion · `Enter` its documents"
        )
        self._documents = DocumentsPage(_EMPTY, self.side_runner())
        self._try = TypedTextPage(_EMPTY, self.side_runner())
        self._sweep = GridView("Textbook settings, best first", "sweep", "runs it", _SWEEP)
        yield Page(
            "Labels",
            self._labels,
            self._beside,
            empty=_WELCOME,
            companion="Documents",
            tables_first=False,
        )
        yield Page("Confusions", self._confusions, empty=_EMPTY, companion="Documents")
        yield Page("Matrix", self._matrix, empty=_EMPTY, companion="Documents")
        yield self._documents
        yield Page("Summary", self._summary, empty=_EMPTY, tables_first=False)
        yield self._try
        yield Page("Sweep", self._sweep, empty=_NO_SWEEP)

    def rehearse(self, job: Job) -> None:
        sample = engine.load_dataset(resolve(self.form.samples()["data"]))
        engine.evaluate_classifier(sample, progress=job)

    def on_mount(self) -> None:
        self.on_form_changed()

    def on_form_changed(self) -> None:
        self.form.reveal(**settings.applies(self.form.values))

    def open(self, path: Path) -> None:
        super().open(path)
        if is_classifier(path):
            self.action_run()

    def run(self, values: FormValues) -> None:
        if is_classifier(values.required("data")):
            self._open_classifier(values)
            return
        method, seed = method_of(values, values[METHOD]), values[SEED]

        def work(job: Job) -> Results:
            dataset = load_data(values, job)
            return Results(engine.evaluate_classifier(dataset, method, seed=seed, progress=job))

        def show(results: Results) -> str:
            self.succeeded(values, settings.classify_command(values, method))
            headline = self._show_results(results)
            scored = _SCORED if results.evaluation.metrics else ()
            self.show_result(*scored, "Summary", "Documents", "Try")
            return headline

        self.start(work, show)

    def _open_classifier(self, values: FormValues) -> None:
        path = values.required("data")

        def show(classifier: "Predictor") -> str:
            self.succeeded(values, PREDICT.line(values, classifier=path, inputs="-", explain=True))
            self.results = None
            for title in ("Summary", *_SCORED, "Documents"):
                self.pages.pages[title].fill(False)
            self._try.use(classifier)
            self.show_result("Try")
            if self.form.has_focus_within:
                self.pages.enter()
            return (
                f"Opened a classifier of {len(classifier.labels):,} labels. Type a text to try it."
            )

        self.start(lambda job: engine.load_classifier(path, progress=job), show)

    def _show_results(self, results: Results) -> str:
        self.results, evaluation = results, results.evaluation
        metrics = evaluation.metrics
        notes = [self.form.reword(note, self.ran) for note in evaluation.notes]
        for report in (self._summary, self._beside):
            report.show(views.summary(replace(evaluation, notes=notes)))
        self._try.use(evaluation.classifier)
        for title in ("Summary", "Documents", "Try", *_SCORED):
            self.pages.pages[title].fill(bool(metrics) or title not in _SCORED)
        self._documents.show(
            evaluation, results.mistakes if results.mistakes.indices else results.documents
        )
        self._labels.show(results.labels)
        self._confusions.show(results.confusions)
        self._matrix.show(results.matrix)
        if not metrics:
            return f"Labelled {len(evaluation.documents):,} documents; no true labels are known"
        self._labels.sort_by(_F1)  # the worst first
        self._matrix.move_to(0, 1)
        line = f"Accuracy {metrics.accuracy:.1%} · macro F1 {metrics.macro_f1:.3f}"
        line += f" · baseline {metrics.baseline:.1%}"
        return f"{line} · notes in Summary" if notes else line

    def _listing(self, view: GridView) -> Listing | None:
        """The documents behind a table's cursor."""
        if not self.results or view.row is None:
            return None
        if view is self._matrix:
            return self.results.of_cell(view.row, view.column)
        of_row = self.results.of_label if view is self._labels else self.results.of_confusion
        return of_row(view.row)

    @on(GridView.Moved, "#labels, #confusions, #matrix")
    def _follow(self, event: GridView.Moved) -> None:
        if not self.results or not (listing := self._listing(event.view)):
            return
        if event.view is self._matrix:  # with many labels, only numbers head the columns
            self._matrix.border_title = plain(listing.title)
        if self._documents in self.pages.shown and event.view.has_focus:
            self._documents.show(self.results.evaluation, listing)

    @on(GridView.Chosen, "#labels, #confusions, #matrix")
    def _chosen(self, event: GridView.Chosen) -> None:
        self._go_to(self._listing(event.view))

    def _go_to(self, listing: Listing | None) -> None:
        if self.results and listing:
            self._documents.show(self.results.evaluation, listing)
            self.pages.visit(self._documents)

    def action_cell(self, step: int) -> None:
        if self.results and (row := self._matrix.row) is not None:
            row, column = self.results.next_cell(row, self._matrix.column, step)
            self.pages.show(self.pages.pages["Matrix"], focus=True)
            self._matrix.move_to_row(row, column)

    def action_mistakes(self) -> None:
        self._go_to(self.results.mistakes if self.results else None)

    def action_documents(self) -> None:
        self._go_to(self.results.documents if self.results else None)

    def action_compare(self) -> None:
        self.attempt(self._run_sweep)

    def _run_sweep(self, values: FormValues) -> None:
        if is_classifier(values.required("data")):
            raise NgramError("this is a classifier.", "Give a sweep the data.", setting="data")
        title = f"Textbook settings on {values.required('data').name}, best first"

        def fill(ranked: list["Trial"]) -> None:
            self._trials = ranked
            self._sweep.show(views.sweep_grid(ranked), title, keep=len(ranked) > 1)
            if len(ranked) == 1:
                self.show_result("Sweep")

        def work(job: Job) -> Results:
            sweep = sweep_of(values, None, job)
            for _ in sweep.run(progress=job):
                job.deliver(fill, list(sweep.ranked))
            return Results(sweep.test_winner(job))

        def show(winner: Results) -> str:
            self.succeeded(values, SWEEP.line(values))
            self.succeeded(values, SWEEP.line(values), view="Sweep")
            tested = self._show_results(winner).partition(" · ")[0]
            return f"Best: {winner.evaluation.method} · on the test set: {tested}"

        self.start(work, show)

    @on(GridView.Chosen, "#sweep")
    def _trial_chosen(self, event: GridView.Chosen) -> None:
        rule = self._trials[event.row].setting
        chosen = {"method": "textbook", "order": rule.n, "unit": rule.unit, "lam": rule.lam}
        for name, value in chosen.items():
            self.form.edit(name, str(value))
        self.action_run()

    @property
    def inputs(self) -> list[Path]:
        """Results may lie beside a dataset's folders, but not in them."""
        from ngram_engine.datasets import parts_read

        return [part for data in super().inputs for part in parts_read(data)]

    def exports(self) -> list[Export]:
        if not self.results:
            return []
        found = self.results.evaluation
        predictions = Export(
            "The predictions, as CSV",
            "predictions.csv",
            lambda path, _: found.write_predictions(path),
        )
        if isinstance(found.method, Textbook):
            return [predictions]
        return [Export("The classifier, for predict", "my.classifier", found.save), predictions]
