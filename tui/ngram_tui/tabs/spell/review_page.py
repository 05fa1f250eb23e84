"""Going through the findings: the text, their list, and the candidates for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ngram_engine.runtime import NgramError
from ngram_tui.tabs.spell.corrected import Corrected, finding_paint, findings_grid
from ngram_tui.views import spelling as views
from ngram_tui.views.lessons import Lesson
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.bars import Hint
from ngram_tui.widgets.dialogs import Prompt
from ngram_tui.widgets.document_view import DocumentView
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.lesson import Taught
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.spell import Review

_HINT = "`n` `p` move · `a` accept · `e` edit · `x` skip · `w` add word · `u` undo · `o` overview"


class ReviewPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "step(True)"),
        Binding("p,N", "step(False)"),
        Binding("a", "accept"),
        Binding("A", "accept_sure"),
        Binding("e", "edit"),
        Binding("x,space", "skip"),
        Binding("w", "add_word"),
        Binding("full_stop", "repeat"),
        Binding("u,ctrl+z", "undo"),
    ]

    @dataclass
    class Edited(Message):
        remark: str

    def __init__(self, empty: Advice, obstacle: Callable[[], str]) -> None:
        self._text = DocumentView("Text", "text-view", numbered=True)
        look = Look("Nothing to correct.", optional=("File",), paint=self._paint)
        self._list = GridView("Findings", "findings", "accepts", look)
        chances = Look(bars=("Chance",), full=1, whole=("Candidate",))
        self._candidates = GridView(
            "Candidates", "candidates", "uses this word", chances, cells=True
        )
        self._text.hint = self._list.hint = _HINT
        self._candidates.hint = "`Enter` uses this word · `←` `→` explain each piece of evidence"
        self._side = Taught(self._list, self._candidates, teachers={self._candidates: self._lesson})
        self._side.id = "beside-text"
        super().__init__("Review", self._text, self._side, empty=empty, tables_first=False)
        self._obstacle = obstacle  # to making a change, in words
        self._review: Review | None = None
        self._corrected: Corrected | None = None
        self._last: tuple[int, str | None] | None = None  # a decision, and the word typed for it

    def panels(self) -> list[Widget]:
        """The list comes first, since j and k there go from finding to finding."""
        return sorted(super().panels(), key=lambda panel: panel is not self._list)

    def _paint(self, row: int, column: int) -> str:
        return finding_paint(self._review, row, column) if self._review else ""

    def _lesson(self, row: int, column: int) -> Lesson | None:
        if not self._review or self._list.row is None or not self._candidates.has_focus:
            return None
        finding = self._review.findings[self._list.row]
        return (
            views.candidate_lesson(finding, row, column) if row < len(finding.candidates) else None
        )

    def on_descendant_focus(self) -> None:
        self._side.set_class(self._candidates.has_focus, "-teaching")
        self._side.teach(self._lesson(self._candidates.row or 0, self._candidates.column))

    def show(self, review: "Review", title: Callable[[str], str]) -> None:
        """`title` gives each file's."""
        self._review, self._title, self._last = review, title, None
        self._show_file(next(iter(review.by_file or review.drafts)))
        self._candidates.show(Grid([], []), "Candidates")
        stream = len(review.drafts) == 1 and bool(self._corrected and self._corrected.is_stream)
        self._list.show(findings_grid(review, stream))

    def _show_file(self, file: str) -> None:
        assert self._review
        try:
            shown = self._corrected = Corrected(self._review, file)
        except NgramError as error:
            self._corrected = None
            self._text.show(error.message, lambda start, stop: (), self._title(file))
        else:
            first_line = 0 if shown.is_stream else 1
            self._text.show(shown.text, shown.marks, self._title(file), first_line=first_line)

    def go_to(self, index: int) -> None:
        self._list.move_to_row(index)

    @on(GridView.Moved, "#findings")
    def _point(self) -> None:
        if not self._review or (index := self._list.row) is None:
            return
        finding = self._review.findings[index]
        if not self._corrected or self._corrected.file != finding.file:
            self._show_file(finding.file)
        if self._corrected:
            self._corrected.current = index
            self._text.reveal(self._corrected.start(index))
        title = f"{finding.word}: {finding.kind}"
        if not finding.suggestion:
            title += ", no suggestion"
        self._candidates.show(views.candidates_grid(finding), title)

    def on_document_view_clicked(self, event: DocumentView.Clicked) -> None:
        if self._corrected and (index := self._corrected.at(event.offset)) is not None:
            self.go_to(index)

    def action_step(self, forward: bool) -> None:
        """To the next open finding, as the list is sorted and filtered, going round its end."""
        order, cursor = self._list.order, self._list.cursor
        for distance in range(1, len(order) + 1):
            position = (cursor + (distance if forward else -distance)) % len(order)
            if self._review and self._review.states[order[position]] == "open":
                self._list.move_to(position)
                return

    def decide(self, decision: Callable[[], str | None]) -> bool:
        """Change the review, and show it. The decision may give a remark. False if refused."""
        try:
            if obstacle := self._obstacle():
                raise NgramError(obstacle)
            remark = decision()
        except NgramError as error:
            self.post_message(Hint.Refusal(str(error)))
            return False
        if self._corrected:
            self._corrected.update()
            self._text.show(self._corrected.text, self._corrected.marks, keep=True)
        self._list.refresh()
        self.post_message(self.Edited(remark or ""))
        return True

    def _settle(self, decision: Callable[["Review", int], object], word: str | None = None) -> None:
        """Decide about the finding in hand, and go on to the next."""
        review, index = self._review, self._list.row
        if not review or index is None:
            return

        def settle() -> str:
            decision(review, index)
            self._last = index, word
            others = len(review.still_open(review.group_of(index).indices))
            return f"“.” does the same for {others:,} more" if others else ""

        if self.decide(settle):
            self.action_step(True)

    def _use(self, word: str | None) -> None:
        if word:
            self._settle(lambda review, index: review.accept(index, word), word)

    @on(GridView.Chosen, "#findings")
    def action_accept(self) -> None:
        self._settle(lambda review, index: review.accept(index))

    @on(GridView.Chosen, "#candidates")
    def _use_candidate(self, event: GridView.Chosen) -> None:
        if self._review and self._list.row is not None:
            candidate = self._review.findings[self._list.row].candidates[event.row]
            if candidate.written:
                self.action_skip()
            else:
                self._use(candidate.word)
        self.screen.set_focus(self._list)

    def action_edit(self) -> None:
        if self._review and (index := self._list.row) is not None:
            word = self._review.findings[index].word
            self.app.push_screen(Prompt(f"Replace “{word}” with", word), self._use)

    def action_skip(self) -> None:
        self._settle(lambda review, index: review.skip(index))

    def action_add_word(self) -> None:
        self._settle(lambda review, index: review.add_words(index))

    def action_accept_sure(self) -> None:
        if review := self._review:
            self.decide(lambda: f"{review.accept_sure():,} accepted")
            self._leave_if_settled()

    def action_repeat(self) -> None:
        """The last decision, for every other occurrence of its word."""
        if not (review := self._review) or not self._last:
            self.post_message(Hint.Refusal("Decide about one finding first."))
            return
        index, word = self._last
        others = review.still_open(review.group_of(index).indices)
        if review.states[index] != "accepted":
            self.decide(lambda: review.skip(*others))
        else:
            if word and review.findings[index].word[:1].isupper():
                word = word.lower()  # each occurrence gives it its own capitals
            self.decide(lambda: left_open(review.accept_all(others, word)))
        self._leave_if_settled()

    def _leave_if_settled(self) -> None:
        if (
            self._review
            and self._list.row is not None
            and not self._review.still_open([self._list.row])
        ):
            self.action_step(True)

    def action_undo(self) -> None:
        def undo() -> None:
            self._last = None
            if self._review and (index := self._review.undo()) is not None:
                self.go_to(index)

        self.decide(undo)


def left_open(number: int) -> str:
    return f"{number:,} left to see one by one, for their markup" if number else ""
