"""Checking a file, a folder or typed text, correcting it, and judging the rules."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from ngram_engine import spell
from ngram_engine.runtime import NgramError, Progress, count, write_text
from ngram_engine.text import ENCODING, read_text
from ngram_tui.jobs import Job
from ngram_tui.paths import shorten
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.saving import ask_to_save
from ngram_tui.tabs.spell import settings
from ngram_tui.tabs.spell.checking import Checked, check_path
from ngram_tui.tabs.spell.exports import file_exports, folder_exports
from ngram_tui.tabs.spell.overview_page import OverviewPage
from ngram_tui.tabs.spell.review_page import ReviewPage
from ngram_tui.tabs.spell.truth_page import TruthPage
from ngram_tui.tabs.spell.write_page import WritePage
from ngram_tui.views import spelling as views
from ngram_tui.widgets.dialogs import Question
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine import LanguageModel
    from ngram_engine.spell import Agreement, Checker, CheckerOptions, Review

_WELCOME = Advice(
    "Find confused words and typos",
    [
        ("Ctrl+R", "checks the document above"),
        ("Tab", "goes to the form, to type the path of your own"),
        ("Ctrl+O", "browses for a document or a folder"),
        ("Ctrl+N", "goes to Write, where you can type or paste"),
    ],
    welcome=True,
)
_NO_RULES = Advice(
    "The three rules side by side",
    [("F8", "scores them, given a truth file and a corpus to learn from")],
)


class SpellTab(Tab):
    NAME, VERB = "Spell", "Check"
    ABOUT = (
        "Finds real words used in place of others, and typos. Go through the findings, then save: "
        "no file is touched until you do, and only the accepted words change."
    )
    FORM = settings.FORM
    BINDINGS: ClassVar[list[BindingType]] = [Binding("o", "overview")]
    COMMANDS = (
        Command("n", "review('step(True)')", "Next open finding"),
        Command("p", "review('step(False)')", "Previous open finding"),
        Command("a", "review('accept')", "Accept the suggestion; Enter on a candidate takes that"),
        Command("A", "review('accept_sure')", "Accept every suggestion that is sure"),
        Command("e", "review('edit')", "Type your own replacement"),
        Command("x", "review('skip')", "Skip this finding; so does Space"),
        Command("w", "review('add_word')", "Add the word to your word list"),
        Command(
            ".", "review('repeat')", "Repeat the last decision for all occurrences of its word"
        ),
        Command("o", "overview", "The findings by file and by word; W there adds many terms"),
        Command("u", "review('undo')", "Undo the last decision"),
        Command("F8", "compare", "Score the three rules against the truth file", "Rules"),
    )

    review: "Review | None" = None
    _document: Path | None = None  # that the review is of; None for typed text
    _trained: settings.Trained | None = None
    _built: "tuple[object, Checker] | None" = None  # for these settings
    _saved_typing = _synced_typing = ""

    def build_pages(self) -> Iterable[Page]:
        self._review_page = ReviewPage(_WELCOME, self._obstacle)
        self._write_page = WritePage(self.side_runner(), self._checker_for_typing)
        self._editor = self._write_page.editor
        self._truth = TruthPage()
        look = Look(bars=("F1",), full=1, optional=("Hits", "Misses"))
        self._rules = GridView("The three rules", "rules", look=look)
        yield from (self._review_page, self._write_page, self._truth)
        yield Page("Rules", self._rules, empty=_NO_RULES)
        self._overview = OverviewPage(self._review_page)
        yield self._overview

    def rehearse(self, job: Job) -> None:
        spell.build_checker(progress=job).check("We need your advise on this sentance.", job)

    def _checker_for_typing(self, progress: Progress) -> "Checker":
        values = self.form.values
        if not self._built or self._built[0] != (values.typed, self._trained):
            return self._build(values, settings.checker_options(values, self._trained), progress)
        return self._built[1]

    def _build(
        self, values: FormValues, options: "CheckerOptions", progress: Progress
    ) -> "Checker":
        checker = spell.build_checker(rule=values["rule"], progress=progress, **options)
        self._built = (values.typed, self._trained), checker
        return checker

    def open(self, path: Path) -> None:
        super().open(path)
        self.action_run()

    def receive(self, offer: Tab.Offer) -> None:
        self._trained = settings.Trained(cast("LanguageModel", offer.thing), offer.corpus)
        super().receive(offer)

    @property
    def unsaved(self) -> bool:
        typed = self._editor.text.strip()
        return self._corrections_unsaved or typed not in ("", self._saved_typing)

    @property
    def _corrections_unsaved(self) -> bool:
        """Corrections to typed text are carried back into the editor, and saved from there."""
        return bool(self._document and self.review and self.review.unsaved)

    def _obstacle(self) -> str:
        if self.runner.job:  # its result would replace this review, and the change with it
            return "A job is running. Wait, or cancel it with Esc."
        if not self._document and self._editor.text != self._synced_typing:
            return "The text in Write has changed. Ctrl+R checks it again."
        return ""

    def run(self, values: FormValues) -> None:
        typed = self.pages.current is self._write_page and self._editor.text.strip()
        document = None if typed else values.path("text")
        if not document and not self._editor.text.strip():
            self.pages.show(self._write_page, focus=True)
            return

        def answered(answer: str | None) -> None:
            if answer == "Discard":
                self.attempt(partial(self._check, document))
            elif answer == "Save":
                ask_to_save(self)

        if self._document and self._corrections_unsaved:
            question = f"The corrections to {self._document.name} are not saved."
            self.app.push_screen(Question("Check", question, "Cancel", "Save", "Discard"), answered)
        else:
            self._check(document, values)

    def _check(self, document: Path | None, values: FormValues) -> None:
        options, text = settings.checker_options(values, self._trained), self._editor.text
        folder = document if document and document.is_dir() else None

        def work(job: Job) -> Checked:
            checker = self._build(values, options, job)
            if not document:
                return Checked(spell.Review.of_text(text, checker, job), None, checker.notes)
            encoding = options.get("encoding", ENCODING.default)
            return check_path(document, checker, values, encoding, job)

        def title(file: str) -> str:
            return (
                os.path.relpath(file, folder) if folder else os.path.basename(file) or "Your text"
            )

        def show(result: Checked) -> str:
            review, judgement, notes = result
            self.succeeded(values, settings.spell_command(values, document, options))
            self.review, self._document, self._synced_typing = review, document, text
            if not document:
                self.form.edit("text", "")
            self._review_page.show(review, title)
            self._overview.show(review, folder)
            self._truth.fill(bool(judgement))
            if judgement:
                self._truth.show(review.drafts[str(document)].original, judgement)
            titles = ["Overview", "Review"] if folder else ["Review", "Overview"]
            if folder:
                self.pages.show(self._overview)
            self.show_result(*titles, *(["Truth"] if judgement else []))
            return " · ".join([_progress(review), *notes])

        self.start(work, show)
        # Out of the field now, not when the result comes, or typing could turn into commands.
        if self.form.has_focus_within or self._editor.has_focus:
            self.screen.set_focus(self)

    async def action_review(self, action: str) -> None:
        self.pages.show(self._review_page, focus=True)
        await self._review_page.run_action(action)

    def action_overview(self) -> None:
        self.pages.show(self._overview, focus=True)

    def on_review_page_edited(self, event: ReviewPage.Edited) -> None:
        assert self.review
        if not self._document:
            self._editor.text = self.review.drafts[""].text
            self._synced_typing = self._editor.text
        self._overview.update()
        parts = _progress(self.review), event.remark, "Ctrl+S saves" if self.unsaved else ""
        self.status.say(" · ".join(filter(None, parts)))
        self.post_message(self.Changed())

    def on_text_area_changed(self, _: TextArea.Changed) -> None:
        self.post_message(self.Changed())

    def action_compare(self) -> None:
        self.attempt(self._compare)

    def _compare(self, values: FormValues) -> None:
        document, truth = values.required("text"), values.path("truth")
        if not truth:
            raise NgramError("the rules are scored against one.", "Give its path.", setting="truth")
        options = settings.checker_options(values, self._trained, textbook=True)

        def work(job: Job) -> dict[str, "Agreement | None"]:
            text = read_text(document, values["encoding"], translate=False)
            return spell.compare_rules(text, truth, job, file=str(document), **options)

        def show(scores: dict[str, "Agreement | None"]) -> str:
            command = partial(settings.spell_command, values, document, options, typos=False)
            lines = (command(rule=rule) for rule, score in scores.items() if score)
            self.succeeded(values, *lines, view="Rules")
            self._rules.show(views.rules_grid(scores), f"The three rules on {document.name}")
            self.show_result("Rules")
            ranked = " · ".join(f"{rule} {score.f1:.3f}" for rule, score in scores.items() if score)
            if None in scores.values():
                ranked += " · the others need a corpus in Learn from"
            return f"F1: {ranked}"

        self.start(work, show)

    def exports(self) -> list[Export]:
        exports, review, document = [], self.review, self._document
        if review and document and document.is_dir():
            exports = folder_exports(review, document)
        elif review and document:
            exports = file_exports(review, document, self._follow_save)
        if (typed := self._editor.text).strip():
            saved = partial(setattr, self, "_saved_typing", typed.strip())
            export = Export(
                "Your text", "text.txt", lambda to, _: write_text(to, typed), saved=saved
            )
            first = self.pages.current is self._write_page or not self._corrections_unsaved
            exports.insert(0 if first else 1, export)
        return exports

    def _follow_save(self) -> None:
        """After saving under another name, that file is the document."""
        assert self.review
        (draft,) = self.review.drafts.values()
        if (path := Path(str(draft.path))).resolve() != (self._document or Path()).resolve():
            self._document = path
            self.form.edit("text", shorten(path))


def _progress(review: "Review") -> str:
    if not (total := len(review.findings)):
        return "Nothing to correct"
    if review.remaining == total:
        files = f" in {len(review.by_file):,} of {len(review.drafts):,} files"
        return count(total, "finding") + (files if len(review.drafts) > 1 else "")
    return f"{review.remaining:,} of {total:,} left"
