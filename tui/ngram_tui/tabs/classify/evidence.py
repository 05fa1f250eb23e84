"""Panels that show why a text got its label. What speaks for a `wrong` label is red."""

from typing import TYPE_CHECKING

from rich.text import Text

from ngram_tui.views import classification as views
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView

if TYPE_CHECKING:
    from ngram_engine.classify import Evidence, Explanation


class EvidenceView(GridView):
    def __init__(self, id: str, enter: str = "") -> None:
        look = Look(bars=("Weight",), optional=("Times",), paint=self._paint)
        super().__init__("Deciding n-grams", id, enter, look)
        self.evidence: list[Evidence] = []

    def explain(self, explanation: "Explanation | None", *, wrong: bool = False) -> None:
        self.evidence, self._wrong = explanation.evidence if explanation else [], wrong
        self.show(views.evidence_grid(explanation) if explanation else Grid([], []))

    def _paint(self, row: int, column: int) -> str:
        return views.side_colour(self.evidence[row].weight > 0, self._wrong) if column else ""


class ExplainedText(DocumentView):
    def explain(
        self, text: str, explanation: "Explanation | None", title: str = "", *, wrong: bool = False
    ) -> None:
        marks = views.highlights(explanation, wrong) if explanation else []
        self.show(text, marks_among(marks), title)
        self.border_subtitle = ""
        if explanation and explanation.label:
            label = plain(explanation.label, views.side_style(True, wrong))
            rival = plain(explanation.rival, views.side_style(False, wrong))
            self.border_subtitle = Text.assemble(label, " over ", rival)
