"""One-line fields: text, a path with completion and history, and a choice."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Input, Select

from ngram_tui.paths import complete
from ngram_tui.views.plain import plain, printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class _Completer(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(complete, value)  # a folder may be large, or on a network


class TextField(Input):
    def __init__(self, value: str = "", blank: str = "", hint: str = "", id: str | None = None):
        super().__init__(value, blank, highlighter=_Printable(), id=id, compact=True)
        self.hint = hint
        self.cursor_blink = False

    def set(self, value: str) -> None:
        self.value = value
        self.cursor_position = len(value)

    def on_resize(self) -> None:
        # The end of a long path is what tells it from others.
        if not self.has_focus:
            self.call_after_refresh(self.scroll_end, animate=False, y_axis=False, force=True)


class PathField(TextField):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "recall(1)"),
        Binding("up", "recall(-1)"),
    ]

    def __init__(self, value: str = "", blank: str = "", hint: str = "", id: str | None = None):
        super().__init__(value, blank, hint, id)
        self.suggester = _Completer()
        self.recent: Sequence[str] = ()

    def action_recall(self, step: int) -> None:
        if self.value in self.recent:
            self.set(self.recent[(self.recent.index(self.value) + step) % len(self.recent)])
        elif self.recent:
            self.set(self.recent[0])


class Choice(Select[str]):
    """Left and Right step through the choices, Space lists them, and Enter submits."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right", "step(1)"),
        Binding("enter", "submit"),
    ]

    class Submitted(Message):
        pass

    def __init__(
        self, choices: Sequence[str], value: str, blank: str, hint: str, id: str | None = None
    ) -> None:
        options = [(plain(choice or blank), choice) for choice in choices]
        super().__init__(options, value=value, allow_blank=False, id=id, compact=True)
        self.choices, self.hint = choices, hint

    def set(self, value: str) -> None:
        self.value = value

    def action_step(self, step: int) -> None:
        self.value = self.choices[(self.choices.index(str(self.value)) + step) % len(self.choices)]

    def action_submit(self) -> None:
        self.post_message(self.Submitted())
