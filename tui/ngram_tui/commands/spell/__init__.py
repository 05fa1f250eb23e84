"""The commands behind the Spell tab."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
