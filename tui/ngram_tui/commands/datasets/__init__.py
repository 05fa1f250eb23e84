"""The commands behind the Convert tab."""

from collections.abc import Callable

from ngram_tui.commands.datasets.convert import convert

COMMANDS: dict[str, Callable[..., None]] = {"convert": convert}
