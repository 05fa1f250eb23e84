"""The findings against a truth file: hits, false alarms and misses, in the text."""

from typing import TYPE_CHECKING

from textual import on

from ngram_tui.views import spelling as views
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.spell import Judgement

_STYLES = {"hit": "underline green", "false alarm": "strike yellow", "miss": "reverse red"}
_EMPTY = Advice(
    "Hits, false alarms and misses, against a file of the real errors",
    [("Ctrl+G", "shows the Truth file setting"), ("Ctrl+R", "checks the document")],
)


class TruthPage(Page):
    def __init__(self) -> None:
        look = Look(paint=self._paint)
        self._list = GridView("Outcomes", "outcomes", look=look)
        self._text = DocumentView("Text", "judged-text", numbered=True)
        super().__init__("Truth", self._list, self._text, empty=_EMPTY, companion="Rules")

    def _paint(self, row: int, column: int) -> str:
        return "" if column else _STYLES[self._outcomes[row].verdict]

    def show(self, text: str, judgement: "Judgement") -> None:
        self._outcomes, scores = judgement.outcomes, judgement.evaluation
        marks = [(o.start, o.end, _STYLES[o.verdict]) for o in self._outcomes]
        sentences = views.as_sentences(text)
        self._text.show(sentences or text, marks_among(marks), first_line=0 if sentences else 1)
        title = (
            f"Precision {scores.precision:.3f} · recall {scores.recall:.3f} · F1 {scores.f1:.3f}"
            f" · PR / (P + R) {scores.f1_course:.3f}"
        )
        self._list.show(views.outcomes_grid(self._outcomes, bool(sentences)), title)

    @on(GridView.Moved)
    def _point(self) -> None:
        if self._list.row is not None:
            self._text.reveal(self._outcomes[self._list.row].start)
