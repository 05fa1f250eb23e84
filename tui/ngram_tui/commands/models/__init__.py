"""The commands behind the Train tab."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
