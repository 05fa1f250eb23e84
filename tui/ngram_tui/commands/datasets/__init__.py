"""The commands behind the Convert tab."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
