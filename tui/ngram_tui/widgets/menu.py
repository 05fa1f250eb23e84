"""A short list that drops down from a field."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widgets import OptionList

from ngram_tui.views.plain import plain
from ngram_tui.widgets.dialogs import Dialog
from ngram_tui.widgets.type_ahead import TypeAhead


class _Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "select")]

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(*map(plain, words))
        self._words, self._typing = words, TypeAhead()

    def on_key(self, event: events.Key) -> None:
        if (index := self._typing.jump(event, self._words, self.highlighted or 0)) is not None:
            self.highlighted = index


class Menu(Dialog[int]):
    def __init__(self, words: Sequence[str], current: int, field: Region) -> None:
        super().__init__()
        self._options = _Options(words)
        self._options.highlighted = current
        self._options.styles.offset = field.x - 1, field.bottom
        self._options.styles.width = max(map(len, words)) + 4

    def compose(self) -> ComposeResult:
        yield self._options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)
