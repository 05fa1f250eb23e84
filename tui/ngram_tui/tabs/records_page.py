"""A view that takes the path of a table, and runs its tab's model over every row."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import on
from textual.containers import HorizontalGroup, Vertical
from textual.widget import Widget
from textual.widgets import Input, Static

from ngram_engine.datasets import TableOptions
from ngram_engine.runtime import NgramError, Setting, shorten, type_by_name, worded
from ngram_tui.jobs import Job
from ngram_tui.paths import resolve
from ngram_tui.tabs.base import Tab
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.fields import PathField, TextField
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.datasets import Judged, RecordAccount

_SHOWN_CHARACTERS = 200
_ENDINGS = {"text": ".txt", "json": ".jsonl", "xls": ".xlsx", "ods": ".xlsx"}


class RowsSeen:
    """What a page holds of each row: its place, the start of its text, and its results."""

    def __init__(self, path: Path, options: TableOptions, account: "RecordAccount") -> None:
        self.path, self.options, self.account = path, options, account
        self.files: list[str] = []
        self.lines: list[int] = []
        self.texts: list[str] = []
        self.results: dict[str, list[Any]] = {}

    def add(self, batch: "Judged", columns: list[str]) -> None:
        records = batch.records
        self.files += [records.file] * len(records.texts)
        self.lines += records.lines
        self.texts += (text[:_SHOWN_CHARACTERS] for text in records.texts)
        for name in columns:
            self.results.setdefault(name, []).extend(batch.results[name])

    def where(self, row: int) -> str | int:
        if self.files[row] == str(self.path):
            return self.lines[row]
        return f"{Path(self.files[row]).name}:{self.lines[row]}"

    def text(self, row: int) -> str:
        return shorten(self.texts[row], _SHOWN_CHARACTERS)

    def output_name(self, suffix: str, plain_ending: str) -> str:
        """A name in the input's own format, or the nearest that can be written."""
        format = type_by_name(self.path).format
        is_written = format in ("csv", "tsv", "jsonl", "parquet", "xlsx")
        ending = f".{format}" if is_written else _ENDINGS.get(format, ".csv")
        return (
            f"{self.path.name.split('.')[0]}-{suffix}{plain_ending if ending == '.txt' else ending}"
        )


class RecordsPage(Page):
    def __init__(self, tab: Tab, title: str, verb: str, *panels: Widget, empty: Advice) -> None:
        name = title.lower()
        hint = f"`Enter` {verb} each row of a table, or each line of a text"
        self._path = PathField("", f"Type a path; Enter {verb} its rows", hint, f"{name}-path")
        hint = "The text's column, by heading or number from 1. Join several as 2+3"
        self._column = TextField("", "auto", hint, f"{name}-column")
        self._column.styles.width, self._path.styles.width = 12, "1fr"
        captions = Static("File", classes="caption"), Static(" Column", classes="caption")
        line = HorizontalGroup(captions[0], self._path, captions[1], self._column, classes="probe")
        super().__init__(title, Vertical(line, *panels), empty=empty, tables_first=False)
        self.tab = tab
        self.rows: RowsSeen | None = None

    def read(self, rows: RowsSeen, job: Job) -> Callable[[], str]:
        """On a thread: fill `rows`. Gives what shows them, and sums them up in a line."""
        raise NotImplementedError

    def export(self, rows: RowsSeen) -> Export:
        raise NotImplementedError

    def among(self, exports: list[Export]) -> list[Export]:
        """The tab's exports with this view's, which comes first while it is in sight."""
        own = [self.export(self.rows)] if self.rows and self.filled else []
        return own + exports if self.tab.pages.current is self else exports + own

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if not self._path.value.strip():
            self.tab.refuse("Type the path of a table or a text first.")
            return
        path = resolve(self._path.value)
        columns = tuple(filter(None, map(str.strip, self._column.value.split("+"))))
        options = TableOptions(text=columns, encoding=self.tab.form.values["encoding"])

        def work(job: Job) -> tuple[RowsSeen, Callable[[], str]]:
            from ngram_engine.datasets import RecordAccount

            rows = RowsSeen(path, options, RecordAccount())
            try:
                return rows, self.read(rows, job)
            except NgramError as error:
                raise _about_this_page(error) from None

        def show(result: tuple[RowsSeen, Callable[[], str]]) -> str:
            self.rows, display = result
            bad = self.rows.account.left_out
            first = f" · {len(bad):,} left out, from line {bad[0].line}" if bad else ""
            return display() + first

        self.tab.form.clear_error()
        self.tab.start(work, show)


def _about_this_page(error: NgramError) -> NgramError:
    """The text's column is this view's field, and not the form's of the same name."""

    def as_field(setting: Setting) -> str:
        return "Column" if setting.name == "text" else f"the command's --{setting.name}"

    if error.setting != "text":
        return error
    return NgramError(error.cause, worded(error.remedy, as_field), path=error.path)
