"""Keys that take effect in the order they were typed, however fast they arrive."""

import asyncio
import os
from collections import deque
from contextlib import suppress
from itertools import islice

from textual import constants, events
from textual.app import App

_PATIENCE = 1.0  # seconds; a widget that is being removed never answers


class OrderedKeysApp(App[None]):
    """Holds each key back until the one before has been acted on.

    Textual sends a key to the widget that has the focus on arrival, and acts on a binding only
    after the key has bubbled up. Over a slow link, text typed after Tab would miss its field.
    """

    def __init__(self, ansi_color: bool | None = None) -> None:
        super().__init__(ansi_color=ansi_color)
        if "ESCDELAY" not in os.environ:
            # Textual looks every 0.1 s, so its default of 0.1 s can take twice that.
            constants.ESCAPE_DELAY = 0.05  # type: ignore[misc]
        self.typed_ahead: deque[events.Event] = deque()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        idle = not self.typed_ahead
        if isinstance(event, events.Key) and event.key.startswith("alt+") and event.is_printable:
            # A letter soon after Esc arrives as Alt and that letter, for which the app has no use.
            self.typed_ahead.append(events.Key("escape", None))
            event = events.Key(str(event.character), event.character)
        self.typed_ahead.append(event)
        if idle:
            await self._deliver()

    async def _deliver(self) -> None:
        if self.return_code is not None:
            return  # the app is leaving, and can mount nothing more
        # A run of characters for one field is in order already.
        while len(self.typed_ahead) > 1 and all(map(self._is_text, islice(self.typed_ahead, 2))):
            await super().on_event(self.typed_ahead.popleft())
        await super().on_event(self.typed_ahead[0])
        self._settling = asyncio.create_task(self._settle())

    def _is_text(self, event: events.Event) -> bool:
        if not isinstance(event, events.Key) or not self.focused:
            return False
        return event.is_printable and self.focused.check_consume_key(event.key, event.character)

    async def _settle(self) -> None:
        # Once for the key to bubble up, and once for the messages that its action posted.
        for _ in range(2):
            path = (self.focused or self.screen).ancestors_with_self if self.screen_stack else []
            for node in path:
                reached = asyncio.Event()
                if node.call_later(reached.set):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(reached.wait(), _PATIENCE)
        self.typed_ahead.popleft()
        if self.typed_ahead:
            self.call_later(self._deliver)
