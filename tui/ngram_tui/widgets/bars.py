"""The one-line bars: tabs, keys, and a job's status."""

import time
from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from ngram_tui.jobs import Job
from ngram_tui.views.plain import plain

_BAR = 16  # cells
_SPINNER = "|/-\\"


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
        self._entries: Sequence[tuple[str, str, str]] = ()
        self._active: Sequence[str] = ()
        self._kept = 0

    def show(
        self, entries: Sequence[tuple[str, str, str]], active: Sequence[str] = (), kept: int = 0
    ) -> None:
        """Entries are (name, key, words). The last `kept` stay, however narrow the bar is."""
        self._entries, self._active, self._kept = entries, active, kept
        self.refresh()

    def render(self) -> Text:
        cells = [self._cell(*entry) for entry in self._entries]
        while len(cells) > self._kept and sum(cell_len(c.plain) for c in cells) > self.size.width:
            del cells[-self._kept - 1]
        return Text.assemble(*cells, no_wrap=True)

    def _cell(self, name: str, key: str, words: str) -> Text:
        cell = Text(" " + f"{key} {words}".strip() + " ")
        cell.stylize(Style(meta={"entry": name}))
        if name in self._active:
            cell.stylize(self.get_component_rich_style("bar--active"))
        else:
            cell.stylize(self.get_component_rich_style("bar--key", partial=True), 1, 1 + len(key))
        return cell

    def on_click(self, event: events.Click) -> None:
        if name := event.style.meta.get("entry"):
            self.post_message(self.Clicked(name))


class Status(Widget):
    """A running job's progress; after that, the result in a line."""

    def __init__(self) -> None:
        super().__init__()
        self._words = Text()
        self._job: Job | None = None

    def say(self, words: str, aside: str = "") -> None:
        self._words = Text.assemble(plain(words), (f"  {aside}".rstrip(), "dim"))
        self._words.highlight_regex("^✓", "bold green")
        self._job = self.auto_refresh = None
        self.refresh(layout=True)

    def follow(self, job: Job) -> None:
        self._job, self.auto_refresh = job, 0.1
        self.refresh(layout=True)

    def render(self) -> Text:
        if not (job := self._job):
            return self._words
        if job.cancelled:
            return Text("Cancelling…", "yellow")
        step, seconds = job.pace.step, time.monotonic() - job.began
        filled = round(_BAR * min(step.done / step.total, 1)) if step.total else 0
        line = Text.assemble(
            f"{_SPINNER[int(seconds * 8) % len(_SPINNER)]} ",
            ("█" * filled, "blue"),
            ("░" * (_BAR - filled), "dim"),
            f" {job.pace.describe()}",
        )
        line.truncate(self.size.width, overflow="ellipsis")
        return line
