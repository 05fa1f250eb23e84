"""Views that show why a text got its label: test documents, or one that is typed."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual import on
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from ngram_tui.jobs import Runner
from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.fields import TextField
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Page, probe

if TYPE_CHECKING:
    from ngram_engine.classify.evaluation import Evaluation
    from ngram_engine.classify.results import Explanation, Predictor

_DECIDING = "Deciding n-grams"


def _evidence(explanation: "Explanation") -> Grid:
    grid = views.evidence_grid(explanation)
    return Grid(grid.columns[:3], [row[:3] for row in grid.rows])


class DocumentsPage(Page):
    def __init__(self, empty: str, runner: Runner) -> None:
        self._list = GridView("Mistakes", "documents")
        self._list.hint = "Esc back · m all mistakes · d all documents · / filters · s sorts by ← →"
        self._text = DocumentView("Text", "document-text")
        self._evidence = GridView(_DECIDING, "document-evidence", "finds it in the text")
        below = Horizontal(self._text, self._evidence)
        super().__init__("Documents", Vertical(self._list, below), empty=empty)
        self._runner = runner
        self._spans: list[list[tuple[int, int]]] = []

    def show(self, evaluation: "Evaluation", indices: list[int], title: str) -> None:
        self._evaluation, self._indices = evaluation, indices
        self._runner.cancel()
        self._text.show("", marks_among([]), "Text")
        self._evidence.show(Grid([], []))
        grid = views.documents_grid(evaluation, indices)
        # The name heads the text below, which leaves its column to the labels.
        self._list.show(Grid(grid.columns[1:], [row[1:] for row in grid.rows]), title)

    @on(GridView.Moved, "#documents")
    def _explain(self) -> None:
        if self._list.row is None:
            return
        document = self._evaluation.documents[self._indices[self._list.row]]
        classifier = self._evaluation.classifier

        def show(explanation: "Explanation") -> None:
            marks = marks_among(views.highlights(explanation))
            self._text.show(document.text, marks, document.name)
            self._evidence.show(_evidence(explanation))
            self._text.border_subtitle = (
                Text(" / ").join(
                    [
                        plain(explanation.label, views.FOR_STYLE),
                        plain(explanation.rival, views.AGAINST_STYLE),
                    ]
                )
                if explanation.label
                else ""
            )
            self._spans = [evidence.spans for evidence in explanation.evidence]

        self._runner.start(lambda _: classifier.explain(document.text, document.label), show)

    @on(GridView.Chosen, "#document-evidence")
    def _find(self, event: GridView.Chosen) -> None:
        for start, _ in self._spans[event.row][:1]:
            self._text.reveal(start)


class TryPage(Page):
    def __init__(self, empty: str, runner: Runner) -> None:
        hint = "The label, and the n-grams that decide it, follow as you type"
        self._field = TextField("", "Type or paste a text", hint, "typed")
        self._ranking = GridView("Labels", "ranking")
        self._evidence = GridView(_DECIDING, "evidence")
        super().__init__(
            "Try", probe("Text", self._field, self._ranking, self._evidence), empty=empty
        )
        self._runner = runner
        self._classifier: Predictor | None = None

    def use(self, classifier: "Predictor") -> None:
        self._classifier = classifier
        self._answer()

    @on(Input.Changed)
    def _answer(self) -> None:
        def show(explanation: "Explanation") -> None:
            self._ranking.show(views.ranking_grid(explanation))
            self._evidence.show(_evidence(explanation))

        if classifier := self._classifier:
            text = self._field.value
            self._runner.start(lambda _: classifier.explain(text), show)
