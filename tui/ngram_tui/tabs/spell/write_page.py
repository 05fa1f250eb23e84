"""Typing a text, with its errors marked in place as it grows."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on
from textual.widgets import TextArea

from ngram_engine.runtime import NgramError, Progress
from ngram_tui.jobs import Job, Runner
from ngram_tui.tabs.spell.corrected import STYLES
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.editor import Editor
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.spell import Checker, Finding

_PAUSE = 0.25  # seconds without typing, after which the text is checked


class WritePage(Page):
    def __init__(self, runner: Runner, checker: Callable[[Progress], "Checker"]) -> None:
        hint = "Errors are marked as you type · `Ctrl+R` goes through them · `Esc` leaves"
        self.editor = Editor("Your text", "Type or paste here.", hint)
        self._list = GridView("Found", "found", "corrects it", Look("Nothing so far."))
        super().__init__("Write", self.editor, self._list, tables_first=False)
        self._runner, self._checker = runner, checker
        self._checked = ""
        self._findings: list[Finding] = []

    @on(TextArea.Changed)
    def _check(self) -> None:
        text = self.editor.text

        def work(job: Job) -> list["Finding"]:
            job.pause(_PAUSE)
            try:
                return self._checker(job).check(text, job)
            except NgramError:  # a wrong setting, which Ctrl+R explains
                return []

        def show(findings: list["Finding"]) -> None:
            self._checked, self._findings = text, findings
            self.editor.mark((f.line - 1, f.column - 1, f.word, STYLES[f.kind]) for f in findings)
            rows = [(finding.word, finding.suggestion) for finding in findings]
            self._list.show(Grid([Column("Word"), Column("Suggestion")], rows), keep=True)

        self._runner.start(work, show)

    @on(GridView.Chosen)
    def _correct(self, event: GridView.Chosen) -> None:
        finding = self._findings[event.row]
        if finding.suggestion and self.editor.text == self._checked:
            self.editor.replace_span(finding.start, finding.end, finding.suggestion)
