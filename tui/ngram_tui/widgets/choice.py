"""A field with a few fixed values. Textual's `Select` is five widgets, which slows a form down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ngram_tui.widgets.type_ahead import TypeAhead


class ChoiceField(Widget, can_focus=True):
    """Left and Right step through the choices, typing jumps to one, and Enter lists them."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,up", "step(-1)"),
        Binding("right,down", "step(1)"),
        Binding("enter,space", "list"),
    ]

    @dataclass
    class Changed(Message):
        choice: "ChoiceField"

    def __init__(self, choices: Sequence[str], value: str, blank: str, hint: str, id: str) -> None:
        super().__init__(id=id)
        self.value, self.hint = value, hint
        self._choices, self._blank = choices, blank
        self._words = [choice or blank for choice in choices]
        self._typing = TypeAhead()

    def render(self) -> Text:
        return Text.assemble((self.value or self._blank).ljust(self.size.width - 1), ("▾", "dim"))

    def set(self, value: str) -> None:
        self.value = value
        self.refresh()

    def _choose(self, index: int | None) -> None:
        if index is not None:
            self.set(self._choices[index % len(self._choices)])
            self.post_message(self.Changed(self))

    def action_step(self, step: int) -> None:
        self._choose(self._choices.index(self.value) + step)

    def action_list(self) -> None:
        from ngram_tui.widgets.menu import Menu

        menu = Menu(self._words, self._choices.index(self.value), self.region)
        self.app.push_screen(menu, self._choose)

    def on_click(self) -> None:
        self.action_list()

    def on_key(self, event: events.Key) -> None:
        self._choose(self._typing.jump(event, self._words, self._choices.index(self.value)))
