"""The label of a text, and the n-grams that decide it, as the text is typed."""

from typing import TYPE_CHECKING

from textual import on
from textual.containers import Vertical
from textual.widgets import Input

from ngram_tui.jobs import Runner
from ngram_tui.tabs.classify.evidence import EvidenceView, ExplainedText
from ngram_tui.views import classification as views
from ngram_tui.widgets.fields import TextField
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, probe

if TYPE_CHECKING:
    from ngram_engine.classify import Explanation, Predictor


class TypedTextPage(Page):
    def __init__(self, empty: Advice, runner: Runner) -> None:
        hint = "The label, and the n-grams that decide it, follow as you type"
        self._field = TextField("", "Type or paste a text", hint, "typed")
        look = Look("Type a text above.", bars=("Confidence",), full=1)
        self._ranking = GridView("Labels", "ranking", look=look)
        self._text, self._evidence = ExplainedText("Text", "typed-text"), EvidenceView("evidence")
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
