"""A review by file and by word, with one decision for all occurrences of a word."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType

from ngram_engine.runtime import count
from ngram_tui.tabs.spell.corrected import COLOURS
from ngram_tui.tabs.spell.review_page import ReviewPage, left_open
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.bars import Hint
from ngram_tui.widgets.dialogs import Prompt, Question
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Pages

if TYPE_CHECKING:
    from pathlib import Path

    from ngram_engine.spell import Review, WordGroup

_EMPTY = Advice("The findings by file and by word", [("Ctrl+R", "checks a document or a folder")])
_COUNTS = Column("Open", ","), Column("Found", ",")


class OverviewPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "go_to_open"),
        Binding("a", "accept"),
        Binding("A", "on_review('accept_sure')"),
        Binding("e", "edit"),
        Binding("x,space", "skip"),
        Binding("w", "add_word"),
        Binding("W", "add_words"),
        Binding("u,ctrl+z", "on_review('undo')"),
    ]

    def __init__(self, review_page: ReviewPage) -> None:
        nothing = "Nothing to correct."
        look = Look(nothing, optional=("Found",), paint=self._paint_file)
        self._files = GridView("Files", "files", "reviews the file", look)
        look = Look(nothing, optional=("Files", "Found"), paint=self._paint_word)
        self._words = GridView("Words", "words", "shows it", look)
        self._files.hint = "`Enter` reviews the file · `Tab` words · `A` accept all that are sure"
        self._words.hint = (
            "Everywhere: `a` accept · `e` edit · `x` skip · `w` add word · `W` add all terms"
        )
        super().__init__("Overview", self._files, self._words, empty=_EMPTY, tables_first=False)
        self._review_page = review_page

    def show(self, review: "Review", folder: "Path | None") -> None:
        self._review = review
        self._by_file = sorted(review.by_file.items(), key=lambda item: -len(item[1]))

        def file_row(at: int) -> tuple[object, ...]:
            file, indices = self._by_file[at]
            return *self._counts(indices), os.path.relpath(file, folder) if folder else file

        def word_row(at: int) -> tuple[object, ...]:
            group = review.groups[at]
            return *self._counts(group.indices), group.files, group.word, group.suggestion

        self._files.display = bool(folder)
        self._files.show(Grid([*_COUNTS, Column("File")], LazyRows(len(self._by_file), file_row)))
        columns = *_COUNTS, Column("Files", ","), Column("Word"), Column("Suggestion")
        self._words.show(Grid(columns, LazyRows(len(review.groups), word_row)))

    def update(self) -> None:
        self._files.refresh()
        self._words.refresh()

    def _counts(self, indices: Sequence[int]) -> tuple[int, int]:
        return len(self._review.still_open(indices)), len(indices)

    def _paint_file(self, row: int, _: int) -> str:
        return "" if self._review.still_open(self._by_file[row][1]) else "bright_black"

    def _paint_word(self, row: int, column: int) -> str:
        group = self._review.groups[row]
        if not self._review.still_open(group.indices):
            return "bright_black"
        return COLOURS[group.kind] if self._words.grid.columns[column].title == "Word" else ""

    @on(GridView.Chosen)
    def action_go_to_open(self) -> None:
        if self._files.has_focus and self._files.row is not None:
            indices: Sequence[int] = self._by_file[self._files.row][1]
        elif self._words.row is not None:
            indices = self._review.groups[self._words.row].indices
        else:
            return
        assert isinstance(self.parent, Pages)
        self.parent.visit(self._review_page)
        self._review_page.go_to((self._review.still_open(indices) or indices)[0])

    async def action_on_review(self, action: str) -> None:
        await self._review_page.run_action(action)

    def _word_in_hand(self) -> "WordGroup | None":
        if self._words.has_focus and self._words.row is not None:
            return self._review.groups[self._words.row]
        self.post_message(Hint.Refusal("That is for a word. Tab goes to the words."))
        return None

    def _decide(self, decision: Callable[["WordGroup"], str | None]) -> None:
        group = self._word_in_hand()
        if group and self._review_page.decide(partial(decision, group)):
            self._words.move_to(self._words.cursor + 1)

    def action_accept(self) -> None:
        self._decide(lambda group: left_open(self._review.accept_all(group.indices)))

    def action_edit(self) -> None:
        def replace(word: str | None) -> None:
            if word and group:
                indices = group.indices
                self._review_page.decide(lambda: left_open(self._review.accept_all(indices, word)))

        if group := self._word_in_hand():
            self.app.push_screen(Prompt(f"Replace every “{group.word}” with", group.word), replace)

    def action_skip(self) -> None:
        self._decide(lambda group: self._review.skip(*self._review.still_open(group.indices)))

    def action_add_word(self) -> None:
        self._decide(lambda group: self._review.add_words(group.indices[0]))

    def action_add_words(self) -> None:
        """The likely terms in the list, as it is sorted and filtered."""
        review, order, cursor = self._review, self._words.order, self._words.cursor
        groups = [review.groups[row] for row in order]
        terms = [
            (at, g) for at, g in enumerate(groups) if g.may_be_term and review.still_open(g.indices)
        ]
        choices = {
            "All": terms,
            "Down to the cursor": [term for term in terms if term[0] <= cursor],
        }

        def add(answer: str | None) -> None:
            if chosen := choices.get(answer or ""):
                firsts = [review.still_open(group.indices)[0] for _, group in chosen]
                self._review_page.decide(lambda: review.add_words(*firsts))

        if not terms:
            self.post_message(Hint.Refusal("No word in the list looks like a term."))
            return
        question = (
            f"The list has {count(len(terms), 'unknown word')} that may be terms, "
            f"{len(choices['Down to the cursor']):,} down to the cursor. "
            f"Add them to {review.word_list.path.name}?"
        )
        self.app.push_screen(Question("Add terms", question, "Cancel", *choices), add)
