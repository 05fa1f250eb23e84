"""Test documents, each with the n-grams that decided it, and the keys that correct its label."""

from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.containers import Horizontal, Vertical
from textual.geometry import Region

from ngram_engine.runtime import count
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.classify.evidence import EvidenceView, ExplainedText
from ngram_tui.tabs.classify.results import Listing
from ngram_tui.views import classification as views
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.menu import Menu
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.classify import Corrections, Evaluation, Explanation
    from ngram_engine.datasets import Document

_LONGEST_TEXT = 240  # characters; the table cuts it to the screen


class DocumentsPage(Page):
    corrections: "Corrections | None" = None  # to the data whose result is shown

    def __init__(self, tab: Tab, empty: Advice) -> None:
        look = Look("No documents here.", optional=("Document",), paint=self._paint)
        self._list = GridView("Mistakes", "documents", look=look)
        self._list.hint = (
            "`r` relabel as predicted · `l` other label · `x` drop · `u` undo · `Esc` back"
        )
        self._text = ExplainedText("Text", "document-text")
        self._evidence = EvidenceView("document-evidence", "finds it in the text")
        below = Horizontal(self._text, self._evidence)
        super().__init__("Documents", Vertical(self._list, below), empty=empty)
        self._tab, self._runner = tab, tab.side_runner()

    def show(self, evaluation: "Evaluation", listing: Listing) -> None:
        self._evaluation, self._indices = evaluation, listing.indices
        self._runner.cancel()
        if not self._indices:
            self._text.explain("", None, "Text")
            self._evidence.explain(None)
        grid = views.documents_grid(evaluation, self._indices, "", _LONGEST_TEXT, self._label_cell)
        self._list.show(grid, listing.title)

    def _document(self, row: int) -> "Document":
        return self._evaluation.documents[self._indices[row]]

    def _label_now(self, document: "Document") -> str | None:
        return self.corrections.label_of(document) if self.corrections else document.label

    def _label_cell(self, document: "Document") -> str | None:
        label = self._label_now(document)
        if label == document.label:
            return label
        return f"→ {label}" if label else "→ dropped"

    def _paint(self, row: int, column: int) -> str:
        document, title = self._document(row), self._list.grid.columns[column].title
        label = self._label_now(document)
        if label != document.label and title == "True label":
            return "bold yellow"
        if title != "Predicted" or label is None:
            return ""
        return "green" if label == self._evaluation.predictions[self._indices[row]].label else "red"

    @on(GridView.Moved, "#documents")
    def _explain(self) -> None:
        if self._list.row is None:
            return
        evaluation, index = self._evaluation, self._indices[self._list.row]
        document = evaluation.documents[index]

        def show(explanation: "Explanation") -> None:
            wrong = self._label_now(document) not in (None, explanation.label)
            self._text.explain(document.text, explanation, document.name, wrong=wrong)
            self._evidence.explain(explanation, wrong=wrong)
            self._reveal(0)

        self._runner.start(lambda _: evaluation.explain(index), show)

    @on(GridView.Chosen, "#document-evidence")
    def _find(self, event: GridView.Chosen) -> None:
        self._reveal(event.row)

    def _reveal(self, row: int) -> None:
        for evidence in self._evidence.evidence[row : row + 1]:
            for start, _ in evidence.spans[:1]:
                self._text.reveal(start)

    def correct(self, how: str) -> None:
        """Relabel the document under the cursor as `predicted` or as `chosen`, or `drop` it."""
        if not self.has_focus_within or (row := self._list.row) is None:
            self._tab.refuse("Go to a document first: m lists the mistakes, w the suspects.")
        elif not self._evaluation.metrics or self._document(row).label is None:
            self._tab.refuse("This document has no label to correct.")
        elif how == "chosen":
            labels = self._evaluation.metrics.labels
            at = labels.index(self._label_now(self._document(row)) or labels[0])
            x, y = self._list.region.offset
            menu = Menu(labels, at, Region(x + 3, y, 0, 1))
            self.app.push_screen(menu, partial(self._label_chosen, row, labels))
        else:
            predicted = self._evaluation.predictions[self._indices[row]].label
            self._change(row, predicted if how == "predicted" else None)

    def _label_chosen(self, row: int, labels: list[str], chosen: int | None) -> None:
        if chosen is not None:
            self._change(row, labels[chosen])

    def _change(self, row: int, label: str | None) -> None:
        from ngram_engine.classify import Corrections

        document, so_far = self._document(row), self.corrections or Corrections()
        if label != self._label_now(document):
            self.corrections = so_far.relabel(document, label) if label else so_far.drop(document)
            self._report(f"{document.name} is {label or 'dropped'}")
        self._list.move_to(self._list.cursor + 1)

    def undo(self) -> None:
        if not self.corrections:
            self._tab.refuse("There is no correction to undo.")
            return
        name = self.corrections.changes[-1][0].name
        self.corrections = self.corrections.undo()
        for row in range(len(self._indices)):
            if self._document(row).name == name:
                self._list.move_to_row(row)
                break
        self._report(f"Undid {name}")

    def _report(self, what: str) -> None:
        changes = count(len(self.corrections or ()), "change")
        self._tab.status.say(f"{what} · {changes} · Ctrl+R trains again · Ctrl+S saves")
        self._list.refresh()
        self._tab.post_message(Tab.Changed())
