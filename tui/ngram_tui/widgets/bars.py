"""The one-line bars: tabs, keys, a hint, and a job's status."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from ngram_tui.jobs import Job
from ngram_tui.views.plain import plain

_BAR, _SLIDER = 16, 4  # cells
_REFUSAL_SECONDS = 4
_FIGURE = r"(?<![\w./-])\d[\d,]*(\.\d+)?%?(?![\w/.-])"


def keyed(words: str) -> Text:
    """Our own words, with the keys that stand in backticks picked out."""
    parts = enumerate(words.split("`"))
    return Text.assemble(*((part, "bold yellow" if at % 2 else "") for at, part in parts))


class BarItem(NamedTuple):
    name: str  # what a click reports
    key: str
    words: str
    faint: bool = False


class Bar(Widget):
    """A row of clickable entries, each a key and its meaning. What does not fit is left out."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"bar--key", "bar--active"}  # noqa: RUF012

    class Clicked(Message):
        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._entries: Sequence[BarItem] = ()
        self._active, self._kept = "", 0

    def show(self, entries: Sequence[BarItem], active: str = "", kept: int = 0) -> None:
        """The last `kept` stay, however narrow the bar is."""
        self._entries, self._active, self._kept = entries, active, kept
        self.refresh()

    def render(self) -> Text:
        cells = [self._cell(*entry) for entry in self._entries]
        while len(cells) > self._kept and sum(cell_len(c.plain) for c in cells) > self.size.width:
            del cells[-self._kept - 1]
        return Text.assemble(*cells, no_wrap=True)

    def _cell(self, name: str, key: str, words: str, faint: bool) -> Text:
        cell = Text(" " + f"{key} {words}".strip() + " ")
        cell.stylize(Style(meta={"entry": name}))
        if name == self._active:
            cell.stylize(self.get_component_rich_style("bar--active"))
        elif faint:
            cell.stylize("dim")
        else:
            cell.stylize(self.get_component_rich_style("bar--key", partial=True), 1, 1 + len(key))
        return cell

    def on_click(self, event: events.Click) -> None:
        if name := event.style.meta.get("entry"):
            self.post_message(self.Clicked(name))


class Hint(Static):
    """The `hint` of the widget that has the focus, or of the nearest around it that has one."""

    class Changed(Message):
        pass

    @dataclass
    class Refusal(Message):
        """Why a key did nothing. It stands in for the hint for a moment, and covers nothing."""

        words: str

    def follow(self, focused: Widget | None) -> None:
        nodes = focused.ancestors_with_self if focused else []
        hint = next((node.hint for node in nodes if hasattr(node, "hint")), "")
        self.update(keyed(hint) if isinstance(hint, str) else hint, layout=False)

    def refuse(self, words: str) -> None:
        shown = plain(f"! {words}", "bold yellow")

        def withdraw() -> None:
            if self.content is shown:
                self.follow(self.screen.focused)

        self.update(shown, layout=False)
        self.set_timer(_REFUSAL_SECONDS, withdraw)


class Status(Widget):
    """A running job's progress; after that, the result in a line."""

    def __init__(self) -> None:
        super().__init__()
        self._words = self._aside = Text()
        self._job: Job | None = None

    def say(self, words: str, aside: str = "") -> None:
        self._words = plain(words)
        self._words.highlight_regex(_FIGURE, "bold")
        self._aside = Text(f"  {aside}".rstrip(), "dim")
        self._words.highlight_regex("^✓", "bold green")
        self._words.highlight_regex("^!.*", "yellow")
        self._job = self.auto_refresh = None
        self.refresh(layout=True)

    def follow(self, job: Job) -> None:
        self._job, self.auto_refresh = job, 0.1
        self.refresh(layout=True)

    def render(self) -> Text:
        if not (job := self._job):
            whole = self._words + self._aside
            return whole if whole.cell_len <= self.app.size.width - 2 else self._words
        if job.cancelled:
            return Text("Cancelling…", "yellow")
        step, seconds = job.pace.step, time.monotonic() - job.began
        if step.total:
            start, stop = 0, round(_BAR * min(step.done / step.total, 1))
        else:  # to and fro
            start = abs(int(seconds * 10) % (2 * (_BAR - _SLIDER)) - (_BAR - _SLIDER))
            stop = start + _SLIDER
        line = Text.assemble(
            ("─" * start, "bright_black"),
            ("━" * (stop - start), "bold bright_blue"),
            ("─" * (_BAR - stop), "bright_black"),
            f" {job.pace.describe()}",
            (f"  {duration(seconds)}" if seconds >= 1 else "", "dim"),
        )
        line.truncate(self.size.width, overflow="ellipsis")
        return line


def duration(seconds: float) -> str:
    if seconds >= 100:
        return "{} min {} s".format(*divmod(round(seconds), 60))
    return f"{seconds:.1f} s" if seconds >= 0.1 else f"{seconds * 1000:.0f} ms"
