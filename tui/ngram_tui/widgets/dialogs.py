"""Windows over the app: a question, a prompt, and something to read."""

from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from ngram_tui.views.plain import plain
from ngram_tui.widgets.document_view import SCROLL_KEYS
from ngram_tui.widgets.fields import TextField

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
