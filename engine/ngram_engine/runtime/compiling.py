"""Telling the user about the one-time compile, without importing the compiler to ask."""

from collections.abc import Callable

_listeners: list[Callable[[], None]] = []


def on_first_compile(listener: Callable[[], None]) -> None:
    """Have `listener`, and no earlier one, called if a kernel is missing from the disk cache.

    It is called at most once, from any thread.
    """
    _listeners[:] = [listener]


def announce_compile() -> None:
    if _listeners:
        _listeners.pop()()
