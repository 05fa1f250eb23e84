"""Choosing a file or a folder."""

import os
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ngram_tui.paths import shorten
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.dialogs import Dialog
from ngram_tui.widgets.grid_view import GridView


class Picker(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "up"),
        Binding("space", "take"),
        Binding("tilde", "home"),
    ]

    def __init__(self, title: str, start: Path) -> None:
        super().__init__()
        start = Path(os.path.abspath(start))
        self._heading = title
        self._folder = next(path for path in (start, *start.parents) if os.path.isdir(path))
        self._paths: list[Path] = []
        self._view = GridView("", "files")

    def compose(self) -> ComposeResult:
        keys = "Enter opens · Space takes a folder · Backspace up · / filters · ~"
        with self.frame(self._heading, keys):
            yield self._view

    def on_mount(self) -> None:
        self._open(self._folder)

    def _open(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as scan:
                entries = [entry for entry in scan if not entry.name.startswith(".")]
        except OSError as error:
            self._view.border_subtitle = plain(f"✗ {error.strerror}")
            return
        found = sorted((not os.path.isdir(e), e.name.casefold(), e.name) for e in entries)
        rows: list[tuple[object, int | None]] = [(plain(f"..{os.sep}", "bold"), None)]
        for is_file, _, name in found:
            size = os.path.getsize(folder / name) if os.path.isfile(folder / name) else None
            rows.append((name if is_file else plain(name + os.sep, "bold"), size))
        self._folder, self._paths = folder, [folder.parent, *(folder / e[2] for e in found)]
        title = shorten(folder) if folder != Path.cwd() else str(folder)
        self._view.show(Grid([Column("Name"), Column("Bytes", ",")], rows), title)

    def on_grid_view_chosen(self, event: GridView.Chosen) -> None:
        path = self._paths[event.row]
        if os.path.isdir(path):
            self._open(path)
        else:
            self.dismiss(path)

    def action_take(self) -> None:
        """The entry under the cursor; on `..`, the folder that is listed."""
        self.dismiss(self._paths[self._view.row] if self._view.row else self._folder)

    def action_up(self) -> None:
        self._open(self._folder.parent)

    def action_home(self) -> None:
        self._open(Path.home())
