"""Asking what to save, and where."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Input, OptionList, Static

from ngram_tui.paths import resolve
from ngram_tui.views.plain import plain
from ngram_tui.widgets.dialogs import Dialog
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.fields import PathField


class SaveDialog(Dialog[tuple[Export, Path]]):
    AUTO_FOCUS = "PathField"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)", priority=True),
        Binding("up", "step(-1)", priority=True),
    ]

    def __init__(self, exports: Sequence[Export]) -> None:
        super().__init__()
        self._exports = exports
        self._list = OptionList(*(plain(export.title) for export in exports), compact=True)
        self._list.can_focus = False
        self._path = PathField(exports[0].name, output=True)

    def compose(self) -> ComposeResult:
        with self.frame("Save", "↑ ↓ what · Enter saves · Esc cancels"):
            yield self._list
            yield HorizontalGroup(Static("As", classes="caption"), self._path, classes="answers")

    def action_step(self, step: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._exports)

    @on(OptionList.OptionHighlighted)
    def _propose(self, event: OptionList.OptionHighlighted) -> None:
        if self._path.value in (export.name for export in self._exports):
            self._path.set(self._exports[event.option_index].name)
            self._path.select_all()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            export, path = self._exports[self._list.highlighted or 0], resolve(event.value)
            if os.path.isdir(path) and not export.files:
                path /= Path(export.name).name
            self.dismiss((export, path))
