"""Going through the findings: the text, their list, and the candidates for each."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from ngram_engine.runtime import NgramError
from ngram_tui.tabs.spell.corrected import Corrected
from ngram_tui.views import spelling as views
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.bars import Hint
from ngram_tui.widgets.dialogs import Prompt
from ngram_tui.widgets.document_view import DocumentView
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.spell import Review

_HINT = "`n` `p` next, previous · `a` accept · `e` edit · `x` skip · `w` add word · `u` undo"


class ReviewPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "step(True)"),
        Binding("p,N", "step(False)"),
        Binding("a", "accept"),
        Binding("A", "accept_sure"),
        Binding("e", "edit"),
        Binding("x,space", "skip"),
        Binding("w", "add_word"),
        Binding("u,ctrl+z", "undo"),
    ]

    class Edited(Message):
        pass

    def __init__(self, empty: Advice, obstacle: Callable[[], str]) -> None:
        self._text = DocumentView("Text", "text-view", numbered=True)
        look = Look("Nothing to correct.", optional=("Col",), paint=self._paint)
        self._list = GridView("Findings", "findings", "accepts", look)
        chances = Look(bars=("Chance",), full=1)
        self._candidates = GridView("Candidates", "candidates", "uses this word", chances)
        self._text.hint = self._list.hint = _HINT
        side = Vertical(self._list, self._candidates, id="beside-text")
        super().__init__("Review", self._text, side, empty=empty, tables_first=False)
        self._obstacle = obstacle  # to making a change, in words
        self.corrected: Corrected | None = None

    def panels(self) -> list[Widget]:
        """The list comes first, since j and k there go from finding to finding."""
        return sorted(super().panels(), key=lambda panel: panel is not self._list)

    def _paint(self, row: int, column: int) -> str:
        return self.corrected.paint(row, column) if self.corrected else ""

    def show(self, review: "Review", title: str) -> None:
        self.corrected = Corrected(review)
        self._text.show(self.corrected.text, self.corrected.marks, title)
        self._candidates.show(Grid([], []), "Candidates")
        self._list.show(self.corrected.grid())

    @on(GridView.Moved, "#findings")
    def _point(self) -> None:
        if not self.corrected or (index := self._list.row) is None:
            return
        finding = self.corrected.review.findings[index]
        self.corrected.current = index
        self._text.reveal(self.corrected.start(index))
        title = f"{finding.word}: {finding.kind}"
        if not finding.suggestion:
            title += ", no suggestion"
        self._candidates.show(views.candidates_grid(finding), title)

    def on_document_view_clicked(self, event: DocumentView.Clicked) -> None:
        if self.corrected:
            index = self.corrected.first_after(event.offset)
            if index < len(self.corrected) and self.corrected.start(index) <= event.offset:
                self._list.move_to_row(index)

    def action_step(self, forward: bool) -> None:
        """To the next open finding, as the list is sorted and filtered, going round its end."""
        order, cursor = self._list.order, self._list.cursor
        for distance in range(1, len(order) + 1):
            position = (cursor + (distance if forward else -distance)) % len(order)
            if self.corrected and self.corrected.review.state(order[position]) == "open":
                self._list.move_to(position)
                return

    def _change(self, change: Callable[["Review", int], object], *, move_on: bool = True) -> None:
        if not self.corrected or (index := self._list.row) is None:
            return
        if obstacle := self._obstacle():
            self.post_message(Hint.Refusal(obstacle))
            return
        try:
            change(self.corrected.review, index)
        except NgramError as error:
            self.post_message(Hint.Refusal(str(error)))
            return
        self.corrected.update()
        self._text.show(self.corrected.text, self.corrected.marks, keep=True)
        self._list.refresh()
        if move_on:
            self.action_step(True)
        self.post_message(self.Edited())

    @on(GridView.Chosen, "#findings")
    def action_accept(self) -> None:
        self._change(lambda review, index: review.accept(index))

    @on(GridView.Chosen, "#candidates")
    def _use_candidate(self, event: GridView.Chosen) -> None:
        def use(review: "Review", index: int) -> None:
            candidate = review.findings[index].candidates[event.row]
            if candidate.written:
                review.skip(index)
            else:
                review.accept(index, candidate.word)

        self._change(use)
        self.screen.set_focus(self._list)

    def action_accept_sure(self) -> None:
        self._change(lambda review, _: review.accept_sure())

    def action_edit(self) -> None:
        def replace(word: str | None) -> None:
            if word:
                self._change(lambda review, index: review.accept(index, word))

        if self.corrected and (index := self._list.row) is not None:
            word = self.corrected.review.findings[index].word
            self.app.push_screen(Prompt(f"Replace “{word}” with", word), replace)

    def action_skip(self) -> None:
        self._change(lambda review, index: review.skip(index))

    def action_add_word(self) -> None:
        self._change(lambda review, index: review.add_word(index))

    def action_undo(self) -> None:
        def undo(review: "Review", _: int) -> None:
            if (index := review.undo()) is not None:
                self._list.move_to_row(index)

        self._change(undo, move_on=False)
