"""Using the app as a person does: keys in, and the text on the screen out."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from ngram_tui import jobs
from ngram_tui.app import NgramApp
from ngram_tui.widgets.form_values import choices_of

PATIENCE = 120  # seconds; the first job may have to compile


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def tab(self):
        return self.app.main.tab

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        """Send keys in one burst, as a terminal may."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = key if character is None else _character_to_key(character)
            self.app.post_message(events.Key(name, character))
        await asyncio.sleep(0)
        await self.until(lambda: not self.app.message_queue_size and not self.app.typed_ahead)
        if self.app.is_running and not self.app._exit:
            await self.pilot.pause(0.02)

    async def type(self, text):
        await self.press(*str(text))

    async def fill(self, name, text):
        """Tab to a field, and replace what is in it."""
        form = self.tab.form
        if name in form.plan.folded and not form.has_class("-unfolded"):
            await self.press("ctrl+g")
        await self.press("ctrl+f")
        for _ in form.options:
            if self.app.focused.id == name:
                break
            await self.press("tab")
            while self.app.focused.id in ("options", "submit"):
                await self.press("tab")
        assert self.app.focused.id == name
        if choices_of(form.options[name]):
            while form.values.typed[name] != text:
                await self.press("right")
        else:
            await self.press("end", "ctrl+u", *str(text))

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition() and not self.app._exit:
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.01)

    async def sees(self, *texts):
        """Wait for texts, but no longer than there is work that could bring them."""
        idle_since = time.monotonic()

        def shown_or_hopeless():
            nonlocal idle_since
            if jobs._running:
                idle_since = time.monotonic()
            screen = self.screen
            return all(text in screen for text in texts) or time.monotonic() - idle_since > 5

        await self.until(shown_or_hopeless)
        assert all(text in self.screen for text in texts), self.screen

    async def run(self, key="ctrl+r"):
        await self.press(key)
        await self.until(lambda: not self.tab.runner.job)
        await self.pilot.pause(0.02)

    async def view(self, title):
        for _ in self.tab.pages.pages:
            if self.tab.pages.current.title != title:
                await self.press("ctrl+n")
        assert self.tab.pages.current.title == title

    async def save(self, choice, path):
        await self.press("ctrl+s")
        titles = [export.title for export in self.app.screen._exports]
        await self.press(*["down"] * next(i for i, t in enumerate(titles) if choice in t))
        await self.press("end", "ctrl+u", *str(path))
        await self.run("enter")


@asynccontextmanager
async def using(path=None, size=(80, 24)):
    app = NgramApp(path)
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            yield User(pilot)
    finally:
        jobs.stop_all()
        app.remove_scratch()
