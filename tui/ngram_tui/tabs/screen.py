"""The main screen: the bar of tabs, the tab in sight, a hint, and the keys."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup, VerticalGroup
from textual.screen import Screen
from textual.widgets import Static

from ngram_tui import jobs
from ngram_tui.paths import is_sample, shorten
from ngram_tui.preferences import Preferences
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.routing import tab_for
from ngram_tui.views.plain import plain
from ngram_tui.widgets.bars import Bar, BarItem, Hint
from ngram_tui.widgets.dialogs import Reading
from ngram_tui.widgets.fields import PathField
from ngram_tui.widgets.pages import takes_text

TABS = {"Train": "F2", "Classify": "F3", "Convert": "F4", "Spell": "F5"}
_WIDE = 120  # cells
_FORM_KEYS = [BarItem("escape", "Esc", "Results"), BarItem("browse", "^O", "Browse")]
_RESULT_KEYS = [BarItem("save", "^S", "Save"), BarItem("form", "^F", "Form")]
_SPARE_KEYS = [
    BarItem("options", "^G", "More"),
    BarItem("tab('history')", "F9", "History"),
    BarItem("command_line", "^L", "Command line"),
]
_LAST_KEYS = [
    BarItem("app.command_palette", "^P", "Palette"),
    BarItem("help", "F1", "Help"),
    BarItem("app.quit", "^Q", "Quit"),
]


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #bottom"
    # Those with priority would otherwise be taken by a text field.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.lower(), f"switch({name!r})", priority=True) for name, key in TABS.items()),
        *(Binding(str(number), f"switch({name!r})") for number, name in enumerate(TABS, 1)),
        Binding("ctrl+r", "tab('run')", priority=True),
        Binding("f8", "tab('compare')", priority=True),
        Binding("f9", "tab('history')", priority=True),
        Binding("ctrl+t", "tab('take')", priority=True),
        Binding("ctrl+n,f7", "view(1)", priority=True),
        Binding("f6", "view(-1)", priority=True),
        Binding("ctrl+g", "options", priority=True),
        Binding("ctrl+o", "browse", priority=True),
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+l", "command_line", priority=True),
        Binding("ctrl+f", "form", priority=True),
        Binding("tab", "move_focus(True)"),
        Binding("shift+tab", "move_focus(False)"),
        Binding("escape", "escape"),
        Binding("f1,question_mark", "help"),
        Binding("right_square_bracket", "view(1)"),
        Binding("left_square_bracket", "view(-1)"),
        Binding("z", "zoom"),
        Binding("q", "app.quit"),
    ]

    def __init__(
        self, preferences: Preferences, scratch: Callable[[], Path], path: Path | None
    ) -> None:
        # Textual sets the class only after the first frame, which would then jump.
        super().__init__(classes="-wide" if self.app.size.width >= _WIDE else "-narrow")
        self._preferences, self._scratch, self._path = preferences, scratch, path
        self._tab_bar, self._key_bar = Bar("tabs"), Bar("keys")
        self._hint, self._notice = Hint(id="hint"), Static("ngram-tui", id="notice")
        self._waiting: dict[str, Tab.Offer] = {}  # for tabs that are not built yet
        self.tabs: dict[str, Tab] = {}
        self.tab = self._build(tab_for(path) if path else "Train")

    def _build(self, name: str) -> Tab:
        # A tab is imported and built when it is first wanted, so the first frame waits for one.
        module = import_module(f"ngram_tui.tabs.{name.lower()}.tab")
        self.tabs[name] = getattr(module, f"{name}Tab")(self._preferences, self._scratch)
        return self.tabs[name]

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._tab_bar, self._notice, id="top")
        yield Container(self.tab, id="body")
        yield VerticalGroup(self._hint, self._key_bar, id="bottom")

    def on_mount(self) -> None:
        self._show_bars()
        self.watch(self, "focused", self._follow_focus)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # no style depends on a dialog, and there are many widgets

    async def begin(self) -> None:
        """The first frame is drawn."""
        self.set_focus(self.tab)
        await self.tab.prepare()
        if self._path:
            self.tab.open(self._path)

    async def action_switch(self, name: str) -> None:
        with self.app.batch_update():
            if name not in self.tabs:
                await self.query_one("#body").mount(self._build(name))
                await self.tabs[name].prepare()
            self.tab = self.tabs[name]
            for tab in self.tabs.values():
                tab.display = tab is self.tab
        if offer := self._waiting.pop(name, None):
            self.tab.receive(offer)
        self.tab.pages.enter(typing=False)
        self._show_bars()

    @on(Tab.Changed)
    def _show_bars(self) -> None:
        def mark(tab: Tab | None) -> str:
            return "" if not tab else "…" if tab.runner.job else "*" if tab.unsaved else ""

        tab, cancel = self.tab, BarItem("escape", "Esc", "Cancel")
        tabs = [
            BarItem(f"switch({n!r})", key, n + mark(self.tabs.get(n))) for n, key in TABS.items()
        ]
        self._tab_bar.show(tabs, f"switch({tab.NAME!r})")
        own = [BarItem(f"tab({c.action!r})", c.key, c.short) for c in tab.COMMANDS if c.short]
        in_form = bool(self.focused and tab.form in self.focused.ancestors)
        view, editing = (
            BarItem("view(1)", "^N", "View"),
            _FORM_KEYS[1:] if tab.runner.job else _FORM_KEYS,
        )
        keys = [
            cancel if tab.runner.job else BarItem("tab('run')", "^R", tab.VERB),
            *(entry._replace(key=entry.key.replace("Ctrl+", "^")) for entry in own),
            *([*editing, view] if in_form else [view, *_RESULT_KEYS]),
            *_SPARE_KEYS,
            *_LAST_KEYS,
        ]
        self._key_bar.show(keys, kept=2)

    @on(Hint.Changed)
    def _follow_focus(self) -> None:
        if self.maximized is not self.focused:
            self.maximized = None
        self._hint.follow(self.focused or self.tab)
        self._show_bars()

    def on_hint_refusal(self, refusal: Hint.Refusal) -> None:
        self._hint.refuse(refusal.words)

    def announce(self, words: str) -> None:
        """Say something in the top corner, for as long as there is work going on."""

        def withdraw() -> None:
            if not jobs.busy():
                timer.stop()
                self._notice.update("ngram-tui")

        self._notice.update(words)
        timer = self.set_interval(0.2, withdraw)

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        await self.run_action(event.name)

    async def on_tab_offer(self, offer: Tab.Offer) -> None:
        if offer.tab in self.tabs:
            self.tabs[offer.tab].receive(offer)
        else:
            self._waiting[offer.tab] = offer
        if offer.go:
            await self.action_switch(offer.tab)

    async def action_tab(self, action: str) -> None:
        if action in ("run", "compare"):
            self.maximized = None  # progress and errors are shown outside the panel
            self._finish_path()
        await self.tab.run_action(action)

    def _finish_path(self) -> None:
        if isinstance(field := self.focused, PathField):
            field.finish()
            if field.id in self.tab.form.options:
                self.tab.form.edit(str(field.id), field.value)

    def action_zoom(self) -> None:
        panel = self.focused if self.focused and self.focused.has_class("panel") else None
        self.maximized = None if self.maximized else panel

    def action_escape(self) -> None:
        if self.tab.cancel():
            return
        if self.maximized:
            self.maximized = None
        elif not self.focused or takes_text(self.focused) or self.tab.form.has_focus_within:
            self.tab.pages.enter(typing=False)
        else:
            self.tab.pages.go_back()

    def action_move_focus(self, forward: bool) -> None:
        self.maximized = None
        self._finish_path()
        move = self.focus_next if forward else self.focus_previous
        if move() is self.tab:  # it holds the focus only while nothing in it does
            move()

    def action_form(self) -> None:
        self.set_focus(self.tab.form.first_to_edit())

    def action_view(self, step: int) -> None:
        self.tab.pages.step(step)

    async def action_options(self) -> None:
        await self.tab.form.toggle()

    def action_browse(self) -> None:
        from ngram_tui.widgets.picker import Picker

        form = self.tab.form
        name = str(self.focused.id) if isinstance(self.focused, PathField) else form.main
        start = form.values.path(name) or Path()

        def chosen(path: Path | None) -> None:
            if path:
                form.edit(name, shorten(path))
                self.set_focus(form.editor(name))

        self.app.push_screen(
            Picker(form.options[name].label, Path() if is_sample(start) else start), chosen
        )

    def action_save(self) -> None:
        from ngram_tui.tabs.saving import ask_to_save

        ask_to_save(self.tab)

    def action_command_line(self) -> None:
        if not (lines := self.tab.command_lines):
            self.tab.refuse("There is no result yet. Ctrl+R runs the tab.")
            return
        self.app.copy_to_clipboard("\n".join(lines))
        content = Text("\n\n").join(map(plain, lines))
        self.app.push_screen(Reading("Command line (sent to the clipboard)", content))

    def action_help(self) -> None:
        from ngram_tui.tabs.help import help_for

        self.app.push_screen(Reading(f"Help: {self.tab.NAME}", help_for(self.tab)))
