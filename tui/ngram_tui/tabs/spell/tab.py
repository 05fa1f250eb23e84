"""Checking a file or typed text, correcting it, and judging the rules against a truth file."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from textual.widgets import TextArea

from ngram_engine import spell
from ngram_engine.runtime import NgramError, Progress, count, write_text
from ngram_engine.spell import RULES
from ngram_engine.text import read_text
from ngram_tui.jobs import Job
from ngram_tui.paths import is_sample, shorten
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.saving import ask_to_save
from ngram_tui.tabs.spell import settings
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
    from ngram_engine.spell import Agreement, Checker, Judgement, Review

_WELCOME = Advice(
    "Find confused words and typos",
    [
        ("Ctrl+R", "checks the document above"),
        ("Tab", "goes to the form, to type the path of your own"),
        ("Ctrl+O", "browses for a text or Markdown file"),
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
        "the file is not touched until you do, and only the accepted words change."
    )
    FORM = settings.FORM
    COMMANDS = (
        Command("n", "review('step(True)')", "Next open finding"),
        Command("p", "review('step(False)')", "Previous open finding"),
        Command("a", "review('accept')", "Accept the suggestion; Enter on a candidate takes that"),
        Command("A", "review('accept_sure')", "Accept every suggestion that is sure"),
        Command("e", "review('edit')", "Type your own replacement"),
        Command("x", "review('skip')", "Skip this finding; so does Space"),
        Command("w", "review('add_word')", "Add the word to your word list"),
        Command("u", "review('undo')", "Undo the last decision"),
        Command("F8", "compare", "Score the three rules against the truth file", "Rules"),
    )

    review: "Review | None" = None
    _document: Path | None = None  # that the review is of; None for typed text
    _trained: "LanguageModel | None" = None
    _built: "tuple[object, Checker] | None" = None  # for these settings
    _saved_typing = _synced_typing = ""

    def build_pages(self) -> Iterable[Page]:
        self._review_page = ReviewPage(_WELCOME, self._obstacle)
        self._write_page = WritePage(self.side_runner(), self._checker_for_typing)
        self._editor = self._write_page.editor
        self._truth = TruthPage()
        self._rules = GridView("The three rules", "rules", look=Look(bars=("F1",), full=1))
        yield from (self._review_page, self._write_page, self._truth)
        yield Page("Rules", self._rules, empty=_NO_RULES)

    def rehearse(self, job: Job) -> None:
        spell.build_checker(progress=job).check("We need your advise on this sentance.", job)

    def _checker_for_typing(self, progress: Progress) -> "Checker":
        values = self.form.values
        wanted = values["rule"], settings.checker_options(values, self._trained)
        if not self._built or self._built[0] != wanted:
            self._built = (
                wanted,
                spell.build_checker(rule=wanted[0], progress=progress, **wanted[1]),
            )
        return self._built[1]

    def open(self, path: Path) -> None:
        super().open(path)
        self.action_run()

    def receive(self, offer: Tab.Offer) -> None:
        self._trained = cast("LanguageModel", offer.thing)
        super().receive(offer)

    @property
    def unsaved(self) -> bool:
        return self._corrections_unsaved or self._editor.text.strip() not in (
            "",
            self._saved_typing,
        )

    @property
    def _corrections_unsaved(self) -> bool:
        """Corrections to typed text are carried back into the editor, and saved from there."""
        return bool(self._document and self.review and self.review.changed)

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
        truth = values.path("truth") if document else None

        def work(job: Job) -> tuple["Review", "Judgement | None", list[str]]:
            checker = spell.build_checker(rule=values["rule"], progress=job, **options)
            self._built = (values["rule"], options), checker
            if document:
                review = spell.Review.open(document, checker, values["encoding"], job)
            else:
                review = spell.Review(text, checker.check(text, job), checker.word_list)
            if not truth:
                return review, None, checker.notes
            judgement = spell.judge(
                review.text, review.findings, truth,
                tokenizer=values["tokenizer"], file=str(document), progress=job,
            )  # fmt: skip
            return review, judgement, checker.notes

        def show(result: tuple["Review", "Judgement | None", list[str]]) -> str:
            review, judgement, notes = result
            self.succeeded(values, settings.spell_command(values, document))
            self.review, self._document, self._synced_typing = review, document, text
            if not document:
                self.form.edit("text", "")
            self._review_page.show(review, document.name if document else "Your text")
            self._truth.fill(bool(judgement))
            if judgement:
                self._truth.show(review.text, judgement)
            self.show_result(*(["Review", "Truth"] if judgement else ["Review"]))
            return " · ".join([_progress(review), *notes])

        self.start(work, show)
        # Out of the field now, not when the result comes, or typing could turn into commands.
        if self.form.has_focus_within or self._editor.has_focus:
            self.screen.set_focus(self)

    async def action_review(self, action: str) -> None:
        self.pages.show(self._review_page, focus=True)
        await self._review_page.run_action(action)

    def on_review_page_edited(self) -> None:
        assert self.review
        if not self._document:
            self._editor.text = self.review.text
            self._synced_typing = self._editor.text
        line = _progress(self.review)
        self.status.say(f"{line} · Ctrl+S saves" if self.unsaved else line)
        self.post_message(self.Changed())

    def on_text_area_changed(self, _: TextArea.Changed) -> None:
        self.post_message(self.Changed())

    def action_compare(self) -> None:
        self.attempt(self._compare)

    def _compare(self, values: FormValues) -> None:
        document, truth = values.required("text"), values.path("truth")
        if not truth:
            raise NgramError("the rules are scored against one.", "Give its path.", setting="truth")
        options = settings.checker_options(values, self._trained)

        def work(job: Job) -> dict[str, "Agreement | None"]:
            text = read_text(document, values["encoding"], translate=False)
            return spell.compare_rules(text, truth, job, file=str(document), **options)

        def show(scores: dict[str, "Agreement | None"]) -> str:
            lines = (settings.spell_command(values, document, rule=r) for r in RULES if scores[r])
            self.succeeded(values, *lines, view="Rules")
            self._rules.show(views.rules_grid(scores), f"The three rules on {document.name}")
            self.show_result("Rules")
            ranked = " · ".join(f"{rule} {score.f1:.3f}" for rule, score in scores.items() if score)
            if None in scores.values():
                ranked += " · the others need Learn from"
            return f"F1: {ranked}"

        self.start(work, show)

    def exports(self) -> list[Export]:
        exports, review, document = [], self.review, self._document
        if review and document:
            own = None if is_sample(document) else document
            name = shorten(own) if own else document.name
            exports.append(
                Export(
                    "The corrected text",
                    name,
                    lambda to, _: review.save(to),
                    own,
                    self._follow_save,
                )
            )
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
        assert self.review and self.review.path
        if (path := Path(self.review.path)).resolve() != (self._document or Path()).resolve():
            self._document = path
            self.form.edit("text", shorten(path))


def _progress(review: "Review") -> str:
    if not (total := len(review.findings)):
        return "Nothing to correct"
    if review.remaining == total:
        return count(total, "finding")
    return f"{review.remaining:,} of {total:,} left"
