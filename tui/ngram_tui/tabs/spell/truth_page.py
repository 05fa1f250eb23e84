"""The findings against a truth file: hits, false alarms and misses, in the text."""

from typing import TYPE_CHECKING

from textual import on

from ngram_tui.views import spelling as views
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.spell.comparison import Judgement

_STYLES = {"hit": "underline green", "false alarm": "strike yellow", "miss": "reverse red"}
_EMPTY = (
    "Give a truth file under [b]More[/b] ([b]Ctrl+G[/b]) and press [b]Ctrl+R[/b]\n"
    "to see hits, false alarms and misses."
)


class TruthPage(Page):
    def __init__(self) -> None:
        self._list = GridView("Outcomes", "outcomes")
        self._text = DocumentView("Text", "judged-text", numbered=True)
        super().__init__("Truth", self._list, self._text, empty=_EMPTY, companion="Rules")

    def show(self, text: str, judgement: "Judgement") -> None:
        self._outcomes, scores = judgement.outcomes, judgement.evaluation
        marks = [(o.start, o.end, _STYLES[o.verdict]) for o in self._outcomes]
        self._text.show(text, marks_among(marks))
        title = (
            f"Precision {scores.precision:.2f} · recall {scores.recall:.2f} · F1 {scores.f1:.2f}"
        )
        self._list.show(views.outcomes_grid(self._outcomes), title)

    @on(GridView.Moved)
    def _point(self) -> None:
        if self._list.row is not None:
            self._text.reveal(self._outcomes[self._list.row].start)
