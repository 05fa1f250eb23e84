"""What an empty view shows: what it is for, and the keys that fill it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.align import Align
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.widget import Widget

from ngram_tui.widgets.bars import keyed

_WORDMARK = (
    ("┏┓╻   ┏━╸┏━┓┏━┓┏┳┓", "magenta"),
    ("┃┗┫╺━╸┃╺┓┣┳┛┣━┫┃┃┃", "bright_blue"),
    ("╹ ╹   ┗━┛╹┗╸╹ ╹╹ ╹", "cyan"),
)


class Advice(NamedTuple):
    headline: str
    steps: Sequence[tuple[str, str]]  # a key, and what it does
    welcome: bool = False  # it is the first thing that a tab shows


def key_table(pairs: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for name, words in pairs:
        table.add_row(keyed(name), keyed(words))
    return table


class Guide(Widget):
    ALLOW_SELECT = False

    def __init__(self, advice: Advice | None) -> None:
        super().__init__()
        self._advice = advice

    def render(self) -> RenderableType:
        if not self._advice:
            return ""
        headline, steps, welcome = self._advice
        parts: list[RenderableType] = [
            Text(f"{headline}\n", "bold"),
            key_table((f"`{key}`", words) for key, words in steps),
        ]
        if welcome and self.size.height >= len(steps) + 8:
            parts.insert(0, Text.assemble(*((f"{line}\n", hue) for line, hue in _WORDMARK)))
        centred = Group(*map(Align.center, parts))
        return Align.center(centred, vertical="middle", height=self.size.height)
