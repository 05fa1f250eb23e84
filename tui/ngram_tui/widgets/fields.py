"""One-line fields: text, and a path with completion and history."""

import asyncio
import os
from collections.abc import Sequence
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.suggester import Suggester, SuggestionReady
from textual.widgets import Input

from ngram_tui.paths import completions, resolve, shorten
from ngram_tui.views.plain import plain, printable
from ngram_tui.widgets.bars import Hint, keyed


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class _Completer(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.typed, self.turn = "", 0
        self.found: list[str] = []

    async def get_suggestion(self, value: str) -> str | None:
        found = await asyncio.to_thread(completions, value)  # a folder may be on a network
        self.typed, self.turn, self.found = value, 0, found
        return found[0] if found else None

    def matches(self, value: str) -> list[str]:
        """The completions, with the one that is proposed first."""
        if value != self.typed:  # the keys came faster than the listing
            self.typed, self.turn, self.found = value, 0, completions(value)
        return self.found[self.turn :] + self.found[: self.turn]


class TextField(Input):
    def __init__(self, value: str = "", blank: str = "", hint: str = "", id: str | None = None):
        super().__init__(value, blank, highlighter=_Printable(), id=id, compact=True)
        self.hint: str | Text = hint
        self.cursor_blink = False

    def set(self, value: str) -> None:
        self.value = value
        self.cursor_position = len(value)

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.splitlines())  # Textual would keep only the first line

    def on_resize(self) -> None:
        # The end of a long path is what tells it from others.
        if not self.has_focus:
            self.call_after_refresh(self.scroll_end, animate=False, y_axis=False, force=True)


class PathField(TextField):
    """Up and Down choose among the completions, or else among the recent paths."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "choose(1)"),
        Binding("up", "choose(-1)"),
    ]

    def __init__(
        self,
        value: str = "",
        blank: str = "",
        hint: str = "",
        id: str | None = None,
        *,
        output: bool = False,
    ) -> None:
        super().__init__(value, blank, hint, id)
        self.suggester = self._completer = _Completer()
        self.recent: Sequence[str] = ()
        self._help, self._output = hint, output

    def on_paste(self, event: events.Paste) -> None:
        """A file that is dropped here takes the place of the path, and is not added to it."""
        path = resolve(event.text)
        if path.is_absolute() and os.path.exists(path):
            event.prevent_default().stop()
            self.set(shorten(path))

    def _choices(self) -> list[str]:
        settled = self.value in self.recent or os.path.isfile(resolve(self.value))
        return [] if settled else self._completer.matches(self.value)

    def on_suggestion_ready(self) -> None:
        self._list_choices()

    def on_input_changed(self) -> None:
        if self.hint != self._help:
            self.hint = self._help
            self.post_message(Hint.Changed())

    def _list_choices(self) -> None:
        if self.has_focus and self._completer.typed == self.value and (paths := self._choices()):
            names = [path[path.rstrip(os.sep).rfind(os.sep) + 1 :] for path in paths]
            others = " · `↑` `↓` " if len(names) > 1 else ""
            self.hint = Text.assemble(
                keyed("`→` "), plain(names[0], "bold"), keyed(others), plain("  ".join(names[1:]))
            )
            self.post_message(Hint.Changed())

    def action_choose(self, step: int) -> None:
        if len(choices := self._choices()) > 1:
            self._completer.turn = (self._completer.turn + step) % len(choices)
            self.post_message(SuggestionReady(self.value, self._choices()[0]))
        elif self.value in self.recent:
            self.set(self.recent[(self.recent.index(self.value) + step) % len(self.recent)])
        elif self.recent:
            self.set(self.recent[0])

    def action_cursor_right(self, select: bool = False) -> None:
        at_end = not select and self.selection.is_empty and self.cursor_at_end
        if at_end and (matches := self._completer.matches(self.value)):
            self.set(matches[0])
        else:
            super().action_cursor_right(select)

    def finish(self) -> None:
        """Take the completion on show, if it is the only one or was chosen, for half a path."""
        if self._output or self.value in self.recent:
            return
        choices = self._choices()
        half = not os.path.lexists(resolve(self.value))
        if choices and (self._completer.turn or (half and len(choices) == 1)):
            self.set(choices[0])

    async def action_submit(self) -> None:
        self.finish()
        await super().action_submit()
