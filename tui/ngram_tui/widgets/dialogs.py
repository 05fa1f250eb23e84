"""Windows over the app: a question, something to read, and what to save."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar

from rich.console import RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from ngram_engine.runtime.progress import Progress
from ngram_tui.paths import resolve
from ngram_tui.views.plain import plain
from ngram_tui.widgets.document_view import SCROLL_KEYS
from ngram_tui.widgets.fields import PathField, TextField

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Esc closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)")]

    def frame(self, title: str, keys: str) -> VerticalGroup:
        frame = VerticalGroup(classes="dialog")
        frame.border_title, frame.border_subtitle = plain(title), keys
        return frame

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class Question(Dialog[str]):
    """Answered by a button, or by the first letter of one. The first is the safe answer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
    ]

    def __init__(self, title: str, question: str, *answers: str) -> None:
        super().__init__()
        self._heading, self._question, self._answers = title, question, answers

    def compose(self) -> ComposeResult:
        keys = " · ".join(f"{answer[0].lower()} {answer.lower()}" for answer in self._answers)
        with self.frame(self._heading, keys):
            yield Static(plain(self._question))
            buttons = (Button(answer, name=answer, compact=True) for answer in self._answers)
            yield HorizontalGroup(*buttons, classes="answers")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name)

    def on_key(self, event: events.Key) -> None:
        for answer in self._answers:
            if event.key == answer[0].lower():
                event.stop()
                self.dismiss(answer)


class Prompt(Dialog[str]):
    """Asks for a line of text."""

    def __init__(self, title: str, value: str) -> None:
        super().__init__()
        self._heading, self._value = title, value

    def compose(self) -> ComposeResult:
        with self.frame(self._heading, "Enter accepts · Esc cancels"):
            yield TextField(self._value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class _Scroller(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = SCROLL_KEYS


class Reading(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,f1,question_mark", "dismiss(None)"),
    ]

    def __init__(self, title: str, content: RenderableType) -> None:
        super().__init__()
        self._heading, self._content = title, content

    def compose(self) -> ComposeResult:
        with self.frame(self._heading, "j k scroll · Esc closes"):
            yield _Scroller(Static(self._content, markup=False))


class Export(NamedTuple):
    """Something that a tab can save."""

    title: str
    name: str  # the path that is proposed
    write: Callable[[Path, Progress], object]
    replaces: Path | None = None  # the one input that it is meant to be saved over
    saved: Callable[[], object] | None = None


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
            self.dismiss((export, path / Path(export.name).name if os.path.isdir(path) else path))
