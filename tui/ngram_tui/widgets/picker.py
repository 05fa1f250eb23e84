"""Choosing a file or a folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from ngram_tui.paths import shorten
from ngram_tui.views.plain import plain
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.bars import keyed
from ngram_tui.widgets.dialogs import Dialog
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.type_ahead import TypeAhead


class Picker(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "up"),
        Binding("space", "take"),
        Binding("tilde", "home"),
    ]

    def __init__(self, title: str, start: Path) -> None:
        super().__init__()
        start = Path(os.path.abspath(start))
        self._heading, self._start = title, start
        self._folder = next(path for path in (start, *start.parents) if os.path.isdir(path))
        self._names: list[str] = []
        self._typing = TypeAhead()
        self._view = GridView("", "files", look=Look(blank=""))

    def compose(self) -> ComposeResult:
        keys = "Type a name · `Enter` open · `Space` take a folder · `Backspace` up · `~` home"
        with Vertical(id="picker"):
            yield self._view
            yield Static(keyed(keys))

    def on_mount(self) -> None:
        self._open(self._folder, self._start)

    def _open(self, folder: Path, at: Path | None = None) -> None:
        try:
            with os.scandir(folder) as scan:
                entries = [entry for entry in scan if not entry.name.startswith(".")]
                found = sorted((not e.is_dir(), e.name.casefold(), e.name) for e in entries)
        except OSError as error:
            self._view.border_subtitle = plain(f"✗ {error.strerror}")
            return
        found.insert(0, (False, "", os.pardir))

        def row(index: int) -> tuple[object, int | None]:
            is_file, _, name = found[index]
            with suppress(OSError):
                if is_file:
                    return name, os.path.getsize(os.path.join(folder, name))
            return name if is_file else plain(name + os.sep, "bold bright_blue"), None

        self._folder, self._names = folder, [name for _, _, name in found]
        title = f"{self._heading}: {shorten(folder) if folder != Path.cwd() else folder}"
        grid = Grid([Column("Name"), Column("Bytes", ",")], LazyRows(len(found), row))
        self._view.show(grid, title)
        listed = at and at.parent == folder and at.name in self._names
        self._view.move_to(self._names.index(at.name) if at and listed else 0)

    def on_grid_view_chosen(self, event: GridView.Chosen) -> None:
        path = self._folder / self._names[event.row]
        if not event.row:
            self.action_up()
        elif os.path.isdir(path):
            self._open(path)
        else:
            self.dismiss(path)

    def on_key(self, event: events.Key) -> None:
        """Letters spell a name here, and are not the table's keys."""
        listed = [self._names[row] for row in self._view.order]
        if listed and (index := self._typing.jump(event, listed, self._view.cursor)) is not None:
            self._view.move_to(index)
        elif event.character and event.character.isalnum():
            event.stop()

    def action_take(self) -> None:
        """The entry under the cursor; on `..`, the folder that is listed."""
        row = self._view.row
        self.dismiss(self._folder / self._names[row] if row else self._folder)

    def action_up(self) -> None:
        self._open(self._folder.parent, self._folder)

    def action_home(self) -> None:
        self._open(Path.home())
