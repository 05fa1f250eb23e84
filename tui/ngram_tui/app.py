"""The Textual app: its themes, its palette, and the question before it quits."""

import os
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from textual.app import App, SystemCommand
from textual.screen import Screen

from ngram_engine.runtime import on_first_compile
from ngram_tui import jobs, themes
from ngram_tui.preferences import Preferences
from ngram_tui.tabs.screen import TABS, MainScreen
from ngram_tui.widgets.dialogs import Question
from ngram_tui.widgets.ordered_keys import OrderedKeysApp


class NgramApp(OrderedKeysApp):
    TITLE = "ngram-tui"
    CSS_PATH = "app.tcss"
    ESCAPE_TO_MINIMIZE = False  # Esc cancels a job first

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.preferences = Preferences()
        self._path = path
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.animation_level = "none"
        # Without their watchers, each of which would parse every style sheet again.
        self.set_reactive(App.ansi_theme_dark, themes.terminal_colours(themes.DARK))
        self.set_reactive(App.ansi_theme_light, themes.terminal_colours(themes.LIGHT))
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = self._first_theme()

    def _first_theme(self) -> str:
        chosen = self.get_theme(self.preferences.get("theme") or "") or themes.DARK
        if self.no_color or self.console.color_system == "standard":
            # Shades that differ only slightly would all come out as one colour.
            return "ansi-dark" if chosen.dark else "ansi-light"
        return chosen.name

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.preferences, self.scratch, self._path)
        return self.main

    async def on_ready(self) -> None:
        notice = "Compiling, only this once"
        on_first_compile(lambda: self._announce(notice))
        await self.main.begin()
        self.watch(self, "theme", self._remember_theme, init=False)

    def _announce(self, words: str) -> None:
        self.call_later(self.main.announce, words)

    def _remember_theme(self, theme: str) -> None:
        self.preferences.update({"theme": theme})

    def scratch(self) -> Path:
        """A folder for what the samples produce. It goes when the app does."""
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="ngram-tui-")
        return Path(self._scratch.name)

    def remove_scratch(self) -> None:
        if self._scratch:
            self._scratch.cleanup()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from ngram_tui.tabs.help import COMMANDS

        if screen is self.main:
            tab = self.main.tab
            for owner, commands in ((tab, tab.COMMANDS), (self.main, COMMANDS)):
                for key, action, title, _ in commands:
                    yield _command(
                        title.split(";")[0].replace("`", ""), key, partial(owner.run_action, action)
                    )
            for title, page in tab.pages.pages.items():
                show = partial(tab.pages.show, page, focus=True)
                yield _command(f"View: {title}", "", show)
            for name, key in TABS.items():
                yield _command(f"Tab: {name}", key, partial(self.main.action_switch, name))
        yield _command("Switch between light and dark", "", self.action_toggle_dark)
        yield _command("Choose a theme", "", self.action_change_theme)
        yield _command("Quit", "Ctrl+Q", self.action_quit)

    def action_toggle_dark(self) -> None:
        family = "ansi" if self.current_theme.ansi else "ngram"
        self.theme = f"{family}-{'light' if self.current_theme.dark else 'dark'}"

    def action_help_quit(self) -> None:
        """Ctrl+C, where there is nothing to copy."""
        if self.screen is not self.main or not self.main.tab.cancel():
            self.main.tab.refuse("Ctrl+Q quits.")

    def leave(self, status: int = 0) -> None:
        jobs.cancel_all()  # they unwind while the screen is being given back
        self.exit(return_code=status)

    async def action_quit(self) -> None:
        unsaved = next((tab for tab in self.main.tabs.values() if tab.unsaved), None)
        if not unsaved:
            self.leave()
            return

        async def answered(answer: str | None) -> None:
            if answer == "Discard":
                self.leave()
            elif answer == "Save" and self.screen is self.main:
                from ngram_tui.tabs.saving import ask_to_save

                await self.main.action_switch(unsaved.NAME)
                ask_to_save(unsaved, then=self.action_quit)

        if not isinstance(self.screen, Question):
            question = f"The {unsaved.NAME} tab has changes that are not saved."
            self.push_screen(Question("Quit", question, "Cancel", "Save", "Discard"), answered)


def _command(title: str, key: str, act: Callable[[], object]) -> SystemCommand:
    return SystemCommand(f"{title}  ({key})" if key else title, "", act)
