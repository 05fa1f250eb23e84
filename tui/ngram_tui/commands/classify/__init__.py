"""The commands behind the Classify tab."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
