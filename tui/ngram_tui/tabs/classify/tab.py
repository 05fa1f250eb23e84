"""Training and testing a classifier, tracing its mistakes, and sweeping the textbook's settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType

import ngram_engine as engine
from ngram_engine import classify
from ngram_engine.classify import FOLDS, USUAL_FOLDS
from ngram_engine.datasets import TableOptions
from ngram_engine.runtime import is_classifier, options_of
from ngram_tui.jobs import Job
from ngram_tui.paths import resolve
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.classify import exports, settings
from ngram_tui.tabs.classify.documents_page import DocumentsPage
from ngram_tui.tabs.classify.predict_page import PredictPage
from ngram_tui.tabs.classify.results import Listing, Results
from ngram_tui.tabs.classify.sweep_page import SweepPage
from ngram_tui.tabs.classify.typed_text_page import TypedTextPage
from ngram_tui.usages.classify import METHOD, evaluate, method_of
from ngram_tui.usages.scoring import PREDICT
from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.dialogs import Question, Reading
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Report

if TYPE_CHECKING:
    from ngram_engine.classify import Corrections, Predictor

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
_LABELS = Look(bars=("F1",), full=1, optional=(views.TELLING, "Most taken for"))
_CONFUSIONS = Look("Every answer was right.", ("Documents",), optional=("Of its label",))
_MATRIX = Look(
    paint=lambda row, column: "" if not column else "green" if column == row + 1 else "bold red",
    blank="·",
)
_COVERAGE = Look("The textbook rule's confidence is not a probability.", ("Answered",), full=1)
_F1 = 3  # its column in the table of labels
_TESTED = ("Labels", "Confusions", "Matrix", "Documents", "Summary", "Cutoff")
_MOST_TELLING = 15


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
        Command("m", "list('mistakes')", "List all the mistakes, the most confident first"),
        Command("d", "list('documents')", "List all the test documents"),
        Command("t", "telling", "Show the most telling n-grams of the label under the cursor"),
        Command("w", "suspects", "Find wrong labels: cross-validate, and list the suspects"),
        Command("r", "correct('predicted')", "Relabel the document with its predicted label"),
        Command("l", "correct('chosen')", "Relabel the document with a label from a list"),
        Command("x", "correct('drop')", "Drop the document"),
        Command("u", "undo", "Undo the last correction"),
        Command("c", "list('changed')", "List the answers that the corrections changed"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.key, command.action) for command in COMMANDS if len(command.key) == 1
    ]

    results: Results | None = None
    _classifier: "Predictor | None" = None
    _tested_with: FormValues | None = None
    _trained_with: "Corrections | None" = None
    _saved: "Corrections | None" = None

    def build_pages(self) -> Iterable[Page]:
        self._summary = Report("Summary", "scores")
        self._beside = Report("Summary", "scores-beside")  # the same, where there is room
        self._labels = GridView("By label", "labels", "lists its mistakes", _LABELS)
        self._labels.hint = (
            "`Enter` its mistakes · `t` telling n-grams · `w` wrong labels · `/` filter"
        )
        self._confusions = GridView("Commonest confusions", "confusions", "lists them", _CONFUSIONS)
        self._matrix = GridView("Confusion matrix", "matrix", "lists them", _MATRIX, cells=True)
        self._matrix.hint = (
            "True label by prediction · `n` `p` next, previous confusion · `Enter` its documents"
        )
        self._coverage = GridView("Accuracy against coverage", "coverage", look=_COVERAGE)
        self._coverage.hint = (
            "Leaving out the answers below a confidence makes the rest more accurate"
        )
        self._documents = DocumentsPage(self, _EMPTY)
        self._try = TypedTextPage(_EMPTY, self.side_runner())
        self._predict, self._sweep = PredictPage(self), SweepPage(self, self._show_results)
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
        yield Page("Cutoff", self._coverage, empty=_EMPTY)
        yield from (self._try, self._predict, self._sweep)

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

    def action_run(self) -> None:
        self._asked = "run"
        self._unless_unsaved(self.run)

    def _unless_unsaved(self, begin: Callable[[FormValues], None]) -> None:
        """Corrections belong to their data, so ask before leaving it."""

        def go_on(answer: str | None) -> None:
            if answer == "Discard":
                self.attempt(begin)

        if self.unsaved and not self._has_the_same_data(self.form.values):
            question = "The corrections to the last data are not saved. Discard them?"
            self.app.push_screen(Question("New data", question, "Keep", "Discard"), go_on)
        else:
            self.attempt(begin)

    def run(self, values: FormValues) -> None:
        if is_classifier(values.required("data")):
            self._open_classifier(values)
        else:
            self._evaluate(values)

    def _has_the_same_data(self, values: FormValues) -> bool:
        names = ("data", "test", *(option.name for option in options_of(TableOptions).values()))
        last = self._tested_with
        return bool(last and all(last.typed[name] == values.typed[name] for name in names))

    def _evaluate(self, values: FormValues, *, list_suspects: bool = False) -> None:
        method = method_of(values, values[METHOD])
        corrections = self._documents.corrections if self._has_the_same_data(values) else None
        same_test = self._tested_with and self._tested_with.typed == values.typed
        before = self.results if same_test and (corrections or None) != self._trained_with else None

        def work(job: Job) -> Results:
            made = corrections or classify.Corrections()
            return Results(evaluate(values, method, values[FOLDS], job, corrections=made), before)

        def show(results: Results) -> str:
            # No command gives a corrected result, until the table is saved.
            lines = [] if corrections else [settings.classify_command(values, method)]
            self.succeeded(values, *lines)
            self._show_results(results)
            self._trained_with = corrections or None
            self.show_result(*self._filled(results))
            if list_suspects:
                self._go_to(results.suspects)
            return results.headline

        self.start(work, show)

    def _open_classifier(self, values: FormValues) -> None:
        path = values.required("data")

        def work(job: Job) -> "tuple[classify.Classifier, Grid]":
            classifier = engine.load_classifier(path, progress=job)
            labels = Grid([Column("Label")], [(label,) for label in classifier.labels])
            return classifier, views.with_telling(labels, views.telling(classifier, _MOST_TELLING))

        def show(opened: "tuple[classify.Classifier, Grid]") -> str:
            classifier, labels = opened
            self.succeeded(values, PREDICT.line(values, classifier=path, inputs="-", explain=True))
            self.results = self._tested_with = self._documents.corrections = None
            for title in _TESTED:
                self.pages.pages[title].fill(title == "Labels")
            self._labels.show(labels)
            self._beside.show(views.blend_facts(classifier))
            self._use(classifier)
            self.pages.show(self._try)
            self.show_result("Try")
            if self.form.has_focus_within:
                self.pages.enter()
            return f"Opened a classifier of {len(labels.rows):,} labels. Type a text to try it."

        self.start(work, show)

    def _use(self, classifier: "Predictor") -> None:
        self._classifier = classifier
        self._try.use(classifier)
        self._try.fill()
        self._predict.use(classifier)

    def _filled(self, results: Results) -> list[str]:
        titles = _TESTED if results.evaluation.metrics else ("Labels", "Documents", "Summary")
        return [*titles, "Try"]

    def _show_results(self, results: Results) -> None:
        if not self._has_the_same_data(self.ran):
            self._documents.corrections = None
        self.results, self._tested_with, evaluation = results, self.ran, results.evaluation
        notes = [self.form.reword(note, self.ran) for note in evaluation.notes]
        summary = views.summary(replace(evaluation, notes=notes))
        self._beside.show(summary)
        self._summary.show(summary)
        self._coverage.show(results.coverage)
        self._use(evaluation.classifier)
        for title in _TESTED:
            self.pages.pages[title].fill(title in self._filled(results))
        listings = (results.suspects, results.mistakes, results.documents)
        self._documents.show(
            evaluation, next((own for own in listings if own.indices), listings[-1])
        )
        self._labels.show(results.labels)
        self._confusions.show(results.confusions)
        self._matrix.show(results.matrix)
        if evaluation.metrics:
            self._labels.sort_by(_F1)  # the worst first
            self._matrix.move_to(0, 1)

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
        if event.steered and self._documents in self.pages.shown:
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

    def action_list(self, listing: str) -> None:
        self._go_to(getattr(self.results, listing, None))

    def action_suspects(self) -> None:
        if self.results and self.results.evaluation.folds:
            self._go_to(self.results.suspects)
            return
        if not self.form.values.is_given(FOLDS.name):
            self.form.edit(FOLDS.name, str(USUAL_FOLDS))
        self._unless_unsaved(partial(self._evaluate, list_suspects=True))

    def action_correct(self, how: str) -> None:
        self._documents.correct(how)

    def action_undo(self) -> None:
        self._documents.undo()

    def action_telling(self) -> None:
        if not isinstance(self._classifier, classify.Classifier) or self._labels.row is None:
            self.refuse("Train or open a classifier first. The textbook rule has no weights.")
            return
        label = self._labels.grid.rows[self._labels.row][0]
        ngrams = self._classifier.telling_ngrams(_MOST_TELLING).get(label, [])
        grid = Grid([Column("N-gram"), Column("Lead over any other label", "+.2f")], ngrams)
        self.app.push_screen(Reading(f"Most telling for {label}", grid))

    def action_compare(self) -> None:
        self._unless_unsaved(self._sweep.run)

    @property
    def unsaved(self) -> bool:
        corrections = self._documents.corrections
        return bool(corrections) and corrections != self._saved

    @property
    def inputs(self) -> list[Path]:
        """Results may lie beside a dataset's folders, but not in them."""
        from ngram_engine.datasets import parts_read

        return [part for data in super().inputs for part in parts_read(data)]

    def exports(self) -> list[Export]:
        if not self.results or not self._tested_with:
            return self._predict.among([])
        found = exports.of_evaluation(self.results.evaluation, self._tested_with)
        if corrections := self._documents.corrections:
            saved = partial(setattr, self, "_saved", corrections)
            found.insert(0, exports.of_corrections(corrections, self._tested_with, saved))
        return self._predict.among(found)
