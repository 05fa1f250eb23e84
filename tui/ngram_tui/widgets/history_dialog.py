"""A tab's earlier runs: running one again, and comparing two."""

import os
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from ngram_engine.runtime import Option
from ngram_tui.history import Run
from ngram_tui.paths import as_typed
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.bars import keyed
from ngram_tui.widgets.dialogs import Dialog, Reading
from ngram_tui.widgets.form_values import default_text, path_type
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView

_KEYS = "`Enter` run it again · `Space` on two runs compares them · `Esc` close"
_COLUMNS = [Column(title) for title in ("When", "Data", "Settings", "Result")]


class HistoryDialog(Dialog[Run]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "mark")]

    def __init__(self, runs: Sequence[Run], options: Mapping[str, Option[Any]], main: str) -> None:
        super().__init__()
        self._runs, self._options, self._main = runs, options, main
        self._marked: int | None = None
        self._view = GridView("Earlier runs", "runs", "runs it again", Look(optional=("When",)))
        self._whole = Static(id="whole-run")

    def compose(self) -> ComposeResult:
        yield Vertical(self._view, self._whole, Static(keyed(_KEYS)), id="history")

    def on_mount(self) -> None:
        self._list()

    def _list(self) -> None:
        rows = []
        for index, run in enumerate(self._runs):
            data = self._brief(run, self._main)
            shown = plain(f"● {data}", "bold") if index == self._marked else data
            rows.append((_when(run), shown, self._settings(run), run.result))
        self._view.show(Grid(_COLUMNS, rows), keep=True)

    def _text(self, run: Run, name: str) -> str:
        option = self._options[name]
        if typed := run.typed.get(name):
            return as_typed(typed) if path_type(option) else typed
        return default_text(option) or option.unset

    def _brief(self, run: Run, name: str) -> str:
        text = self._text(run, name)
        if path_type(self._options[name]):
            return os.path.basename(text) or text
        return text

    def _settings(self, run: Run) -> str:
        names = [name for name in self._options if name in run.typed and name != self._main]
        settings = (f"{self._options[name].label} {self._brief(run, name)}" for name in names)
        return ", ".join(settings) or "defaults"

    def on_grid_view_moved(self, event: GridView.Moved) -> None:
        run = self._runs[event.row]
        self._whole.update(plain(f"{self._settings(run)} → {run.result}"))

    def on_grid_view_chosen(self, event: GridView.Chosen) -> None:
        self.dismiss(self._runs[event.row])

    def action_mark(self) -> None:
        row, marked = self._view.row, self._marked
        self._marked = row if marked is None else None
        self._list()
        if row is not None and marked is not None and row != marked:
            later, earlier = (self._runs[index] for index in sorted([row, marked]))
            self.app.push_screen(Reading("Two runs", self._comparison(earlier, later)))

    def _comparison(self, earlier: Run, later: Run) -> Grid:
        """The data, the settings that differ, and the results figure by figure."""
        rows: list[Sequence[object]] = [("When", _when(earlier), _when(later))]
        for name, option in self._options.items():
            pair = self._text(earlier, name), self._text(later, name)
            if name == self._main or pair[0] != pair[1]:
                rows.append((option.label, *pair))
        figures = zip_longest(earlier.result.split(" · "), later.result.split(" · "), fillvalue="")
        for index, (before, after) in enumerate(figures):
            style = "" if before == after else "bold"
            rows.append(("" if index else "Result", plain(before, style), plain(after, style)))
        return Grid([Column(""), Column("Earlier"), Column("Later")], rows)


def _when(run: Run) -> str:
    """`01-31 09:45`."""
    return run.when[5:16].replace("T", " ")
