"""Previewing a table, giving its columns their roles, and converting it."""

import dataclasses
import os
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.console import Group
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ngram_engine import datasets
from ngram_engine.datasets import SPLIT_SEED, TEST_FRACTION, TableOptions
from ngram_engine.runtime import NgramError
from ngram_tui.jobs import Cancelled, Job, Runner
from ngram_tui.paths import is_sample, shorten
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.usages.datasets import CONVERT
from ngram_tui.views import conversion as views
from ngram_tui.views.plain import plain
from ngram_tui.views.rows import LazyRows, first_columns
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.dialogs import Question
from ngram_tui.widgets.form import Form
from ngram_tui.widgets.form_values import FormPlan, FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Report

if TYPE_CHECKING:
    from ngram_engine.datasets import Conversion, Preview

_PAUSE = 0.15  # seconds without typing, after which the preview is read again
_ROWS = 200
_WIDEST_CELL = 300  # characters; the table cuts them to the room that it has
_ROLES = {"t": "text", "l": "label", "a": "author", "p": "split", "x": ""}
_NO_TABLE = Advice(
    "Turn labelled data into a dataset",
    [
        ("Ctrl+F", "goes to the form; a table is previewed as you type its path"),
        ("Ctrl+O", "browses for CSV, TSV, JSON, Excel, Parquet or a folder"),
        ("Ctrl+R", "converts it; with no path, the course's data/rawtwitter"),
    ],
    welcome=True,
)
_NO_RESULT = Advice("Nothing is converted yet", [("Ctrl+R", "converts the table above")])
_NONE_SKIPPED = Advice("Skipped rows are listed here, each with its line and reason", [])


class ConvertTab(Tab):
    NAME = VERB = "Convert"
    ABOUT = (
        "Turns labelled data into a dataset folder, or a dataset into a table. The preview shows "
        "the role of each column; choose a column with ← → and press a key to change it."
    )
    FORM = FormPlan(
        [CONVERT],
        rows=[["train", "test"], ["output"]],
        samples={"train": "posts.csv"},
    )
    COMMANDS = (
        Command("Ctrl+T", "take", "Take the dataset to the Classify tab", "Classify"),
        Command("t", "role('text')", "This column is text; several are joined"),
        Command("l", "role('label')", "This column is the label"),
        Command("a", "role('author')", "This column is the author; each gets one document"),
        Command("p", "role('split')", "This column says train or test"),
        Command("", "assignment", "Convert the course's data/rawtwitter into data/twitter"),
        Command("x", "role('')", "Ignore this column"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"role({role!r})") for key, role in _ROLES.items()
    ]

    preview: "Preview | None" = None
    conversion: "Conversion | None" = None

    def build_pages(self) -> Iterable[Page]:
        self._previewer = Runner(self.call_later, self._no_preview)
        self._rows = GridView("First rows", "preview", cells=True)
        self._rows.hint = (
            "`←` `→` a column, then: `t` text · `l` label · `a` author · `p` split · `x` ignore"
        )
        self._sampled = GridView("Labels", "sampled", look=Look("No label column.", ("Rows",)))
        self._summary = Report("Result", "account")
        self._labels = GridView("Documents by label", "counts", look=Look(bars=("Train", "Test")))
        self._skipped = GridView("Skipped rows", "skipped", look=Look(optional=("File",)))
        yield Page("Preview", self._rows, self._sampled, empty=_NO_TABLE, companion="Result")
        yield Page("Result", self._summary, self._labels, empty=_NO_RESULT, companion="Skipped")
        yield Page("Skipped", self._skipped, empty=_NONE_SKIPPED)

    def warm_up(self) -> None:
        self._read_preview()

    def on_form_changed(self, event: Form.Changed) -> None:
        if event.name not in ("output", "test", "test_fraction", "seed"):
            self._read_preview(_PAUSE)

    def _read_preview(self, pause: float = 0) -> None:
        values = self.form.values
        source = _source(values)
        path = source or datasets.RAW_TWITTER
        # A pipe or a device may never end, and half a path is no error yet.
        if not (os.path.isfile(path) or os.path.isdir(path)):
            self._previewer.cancel()
            self._no_preview(None)
            return

        def work(job: Job) -> tuple["Preview", Path]:
            job.pause(pause)
            preview = datasets.preview(path, values.of(TableOptions), _ROWS, by_author=not source)
            return preview, datasets.default_output(source)

        self._previewer.start(work, partial(self._show_preview, values), kernels=False)

    def _no_preview(self, error: BaseException | None) -> None:
        self.preview = None
        self.pages.pages["Preview"].fill(False)
        if error and not os.path.isdir(self.form.values.path("train") or ""):
            self.ran = self.form.values
            self.fail(error)
        elif not self.runner.job:
            self.status.say("")

    def _show_preview(self, values: FormValues, found: tuple["Preview", Path]) -> None:
        preview, output = found
        same = bool(self.preview and self.preview.path == preview.path)
        self.preview = preview
        self._rows.show(
            views.preview_grid(preview, _WIDEST_CELL), f"First rows · {preview.format}", keep=same
        )
        sampled = Grid([Column("Label"), Column("Rows", ",")], preview.labels.most_common())
        self._sampled.show(sampled, f"Labels in the first {preview.sampled:,} rows")
        if not same:
            self._rows.move_to(0, 1)
        field = self.form.editor("output")
        assert isinstance(field, Input)
        sample = is_sample(Path(preview.path))
        field.placeholder = "a temporary folder, for the sample" if sample else shorten(output)
        self.pages.pages["Preview"].fill()
        # A conversion of these very values has more to say than their preview.
        if not self.runner.job and not (self.conversion and self.ran.typed == values.typed):
            self.show_result("Preview")
            self.status.say(_describe(preview))

    def action_role(self, role: str) -> None:
        if not self.preview or not self._rows.column or not self._rows.is_on_screen:
            return
        options = self.preview.with_role(self._rows.column - 1, role)
        # An author who is only proposed keeps the split honest, but does not join rows.
        group = options.group if role == "author" or self.form.values["group"] else None
        columns = {"label": options.label, "group": group, "split": options.split}
        for name, value in {"text": "+".join(options.text), **columns}.items():
            self.form.edit(name, value or "")
        self._read_preview()

    def run(self, values: FormValues, *, replace: bool = False) -> None:
        source, test, output = _source(values), values.path("test"), values.path("output")
        fraction, seed, options = values[TEST_FRACTION], values[SPLIT_SEED], values.of(TableOptions)
        if output and is_sample(output):
            raise NgramError(
                "the bundled samples are read-only.", "Choose another.", setting="output"
            )
        if not output and source and is_sample(source):
            output, replace = self.scratch() / source.stem, True

        def work(job: Job) -> "Conversion":
            try:
                return datasets.convert(
                    source, test, output, options,
                    test_fraction=fraction, seed=seed, replace=replace, progress=job,
                )  # fmt: skip
            except NgramError as error:
                if error.setting == "replace" and not replace:
                    self.call_later(self._ask_to_replace, values, error)
                    raise Cancelled from error
                raise

        def show(conversion: "Conversion") -> str:
            self.succeeded(values, CONVERT.line(values, train=source))
            return self._show_conversion(conversion)

        self.start(work, show, writes=True, kernels=False)

    def _ask_to_replace(self, values: FormValues, error: NgramError) -> None:
        def answered(answer: str | None) -> None:
            if answer == "Replace":
                self.run(values, replace=True)

        self.call_after_refresh(self.status.say, "Nothing was written.")
        question = f"{shorten(error.path or '')} exists. Replace it?"
        self.app.push_screen(Question("Convert", question, "Cancel", "Replace"), answered)

    def _show_conversion(self, conversion: "Conversion") -> str:
        self.conversion = conversion
        notes, warnings = (
            [self.form.reword(line, self.ran) for line in lines]
            for lines in (conversion.notes, conversion.warnings)
        )
        output = Path(shorten(conversion.output))
        worded = dataclasses.replace(conversion, output=output, notes=[], warnings=warnings)
        # The notes go last, so that a short panel shows the warnings.
        self._summary.show(Group(views.summary(worded), *(plain(note, "dim") for note in notes)))
        self._labels.show(first_columns(views.label_bars(conversion), 3))
        skipped, short = views.skipped_grid(conversion), cache(shorten)
        rows = LazyRows(
            len(skipped.rows), lambda at: (short(skipped.rows[at][0]), *skipped.rows[at][1:])
        )
        self._skipped.show(Grid(skipped.columns, rows))
        self.pages.pages["Skipped"].fill(bool(conversion.skipped))
        self.show_result("Result")
        self._offer(go=False)
        counts = f"{conversion.rows_written:,} rows written · {len(conversion.skipped):,} skipped"
        return f"{counts}{' · a warning' if warnings else ''} · Ctrl+T classifies"

    def _offer(self, *, go: bool) -> None:
        if self.conversion:
            self.post_message(
                self.Offer("Classify", "data", shorten(self.conversion.output), go=go)
            )

    def action_assignment(self) -> None:
        self.form.edit("train", str(datasets.RAW_TWITTER))
        self.action_run()

    def action_take(self) -> None:
        if not self.conversion:
            self.refuse("There is no dataset yet. Ctrl+R converts the table.")
        self._offer(go=True)


def _source(values: FormValues) -> Path | None:
    """None for the assignment's tweets, which `convert` turns into a file for each author."""
    path = values.path("train")
    is_assignment = path and os.path.abspath(path) == os.path.abspath(datasets.RAW_TWITTER)
    return None if is_assignment else path


def _describe(preview: "Preview") -> str:
    if preview.problem:
        return f"! {preview.problem}. In the preview, choose a column and press t or l."
    labels = f"{len(preview.labels):,} labels in the first {preview.sampled:,} rows"
    if preview.roles.author is not None and not preview.is_grouped:
        return f"{labels} · one document a row; press a on [author?] to join them"
    unit = "author" if preview.is_grouped else "row"
    return f"{labels} · a document for each {unit} · Ctrl+R converts"
