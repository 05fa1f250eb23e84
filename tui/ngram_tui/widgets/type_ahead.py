"""Jumping to an entry of a list by typing how it begins."""

import time
from collections.abc import Sequence
from itertools import chain

from textual import events

_PAUSE_SECONDS = 1.0  # after which typing begins a new word


class TypeAhead:
    def __init__(self) -> None:
        self._typed, self._when = "", 0.0

    def jump(self, event: events.Key, entries: Sequence[str], current: int) -> int | None:
        """The entry that the key leads to, if any. Repeating a letter steps through its entries."""
        if not event.is_printable or not event.character or event.character.isspace():
            return None
        letter, now = event.character.casefold(), time.monotonic()
        begun = self._typed if now - self._when < _PAUSE_SECONDS else ""
        self._when = now
        attempts = [(begun + letter, current)] if begun else []
        for start, first in [*attempts, (letter, current + 1)]:
            for index in chain(range(first, len(entries)), range(first)):
                if entries[index].casefold().startswith(start):
                    self._typed = start
                    event.stop()
                    return index
        self._typed = ""
        return None
