"""Views that show why a text got its label: test documents, or one that is typed."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual import on
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from ngram_tui.jobs import Runner
from ngram_tui.tabs.classify.results import Listing
from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.fields import TextField
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, probe

if TYPE_CHECKING:
    from ngram_engine.classify import Evaluation, Evidence, Explanation, Predictor


class _EvidenceView(GridView):
    def __init__(self, id: str, enter: str = "") -> None:
        look = Look(bars=("Weight",), optional=("Times",), paint=self._paint)
        super().__init__("Deciding n-grams", id, enter, look)
        self.evidence: list[Evidence] = []

    def explain(self, explanation: "Explanation | None") -> None:
        self.evidence = explanation.evidence if explanation else []
        self.show(views.evidence_grid(explanation) if explanation else Grid([], []))

    def _paint(self, row: int, column: int) -> str:
        return "" if not column else "green" if self.evidence[row].weight > 0 else "red"


class _ExplainedText(DocumentView):
    def explain(self, text: str, explanation: "Explanation | None", title: str = "") -> None:
        self.show(text, marks_among(views.highlights(explanation) if explanation else []), title)
        self.border_subtitle = ""
        if explanation and explanation.label:
            label = plain(explanation.label, views.FOR_STYLE)
            rival = plain(explanation.rival, views.AGAINST_STYLE)
            self.border_subtitle = Text.assemble(label, " over ", rival)


class DocumentsPage(Page):
    def __init__(self, empty: Advice, runner: Runner) -> None:
        look = Look("No documents here.", optional=("Document",), paint=self._paint)
        self._list = GridView("Mistakes", "documents", look=look)
        self._list.hint = (
            "`Esc` back · `m` all mistakes · `d` all documents · `/` filter · `z` zoom"
        )
        self._text = _ExplainedText("Text", "document-text")
        self._evidence = _EvidenceView("document-evidence", "finds it in the text")
        below = Horizontal(self._text, self._evidence)
        super().__init__("Documents", Vertical(self._list, below), empty=empty)
        self._runner = runner

    def show(self, evaluation: "Evaluation", listing: Listing) -> None:
        self._evaluation, self._indices = evaluation, listing.indices
        self._runner.cancel()
        if not self._indices:
            self._text.explain("", None, "Text")
            self._evidence.explain(None)
        self._list.show(views.documents_grid(evaluation, self._indices), listing.title)

    def _paint(self, row: int, column: int) -> str:
        index = self._indices[row]
        true = self._evaluation.documents[index].label
        if self._list.grid.columns[column].title != "Predicted" or true is None:
            return ""
        return "green" if true == self._evaluation.predictions[index].label else "red"

    @on(GridView.Moved, "#documents")
    def _explain(self) -> None:
        if self._list.row is None:
            return
        document = self._evaluation.documents[self._indices[self._list.row]]
        classifier = self._evaluation.classifier

        def show(explanation: "Explanation") -> None:
            self._text.explain(document.text, explanation, document.name)
            self._evidence.explain(explanation)
            self._reveal(0)

        self._runner.start(lambda _: classifier.explain(document.text, document.label), show)

    @on(GridView.Chosen, "#document-evidence")
    def _find(self, event: GridView.Chosen) -> None:
        self._reveal(event.row)

    def _reveal(self, row: int) -> None:
        for evidence in self._evidence.evidence[row : row + 1]:
            for start, _ in evidence.spans[:1]:
                self._text.reveal(start)


class TypedTextPage(Page):
    def __init__(self, empty: Advice, runner: Runner) -> None:
        hint = "The label, and the n-grams that decide it, follow as you type"
        self._field = TextField("", "Type or paste a text", hint, "typed")
        look = Look("Type a text above.", bars=("Confidence",), full=1)
        self._ranking = GridView("Labels", "ranking", look=look)
        self._text, self._evidence = _ExplainedText("Text", "typed-text"), _EvidenceView("evidence")
        reasons = Vertical(self._text, self._evidence)
        super().__init__("Try", probe("Text", self._field, self._ranking, reasons), empty=empty)
        self._runner = runner
        self._classifier: Predictor | None = None

    def use(self, classifier: "Predictor") -> None:
        self._classifier = classifier
        self._answer()

    @on(Input.Changed)
    def _answer(self) -> None:
        text = self._field.value

        def show(explanation: "Explanation") -> None:
            self._ranking.show(views.ranking_grid(explanation))
            self._text.explain(text, explanation)
            self._evidence.explain(explanation)

        if classifier := self._classifier:
            self._runner.start(lambda _: classifier.explain(text), show)
