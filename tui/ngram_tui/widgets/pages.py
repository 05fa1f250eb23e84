"""A tab's views of its result, one at a time, each a few panels."""

from typing import ClassVar

from rich.console import RenderableType
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from ngram_tui.widgets.bars import Bar, BarItem
from ngram_tui.widgets.document_view import SCROLL_KEYS
from ngram_tui.widgets.guide import Advice, Guide

TALL = 34  # rows in which two views are both worth showing


def takes_text(widget: Widget) -> bool:
    return widget.check_consume_key("a", "a")


class Report(VerticalScroll):
    """A panel of text that scrolls if it has to."""

    BINDINGS: ClassVar[list[BindingType]] = SCROLL_KEYS

    def __init__(self, title: str, id: str) -> None:
        self._body = Static(markup=False)
        super().__init__(self._body, id=id, classes="panel")
        self.border_title = self.title = title
        self.content: RenderableType = ""
        self.hint = "`j` `k` `g` `G` scroll · `z` zoom"

    def show(self, content: RenderableType) -> None:
        self.content = content
        self._body.update(content)

    def allow_focus(self) -> bool:
        return self.max_scroll_y > 0


class Page(Horizontal):
    """One view. Until it is filled it shows `empty`, which says what to do.

    On a tall screen, the view named `companion` is shown with it. With `tables_first`,
    its tables come before the tab's own exports in the Save dialog.
    """

    def __init__(
        self,
        title: str,
        *panels: Widget,
        empty: Advice | None = None,
        companion: str = "",
        tables_first: bool = True,
    ) -> None:
        super().__init__(Guide(empty), id=f"{title.lower()}-page")
        self._unmounted = panels
        self.title, self.companion, self.tables_first = title, companion, tables_first
        self.set_class(bool(empty), "-empty")

    async def build(self) -> None:
        """Mount the panels, for which the first frame does not wait."""
        await self.mount_all(self._unmounted)

    @property
    def filled(self) -> bool:
        return not self.has_class("-empty")

    def fill(self, filled: bool = True) -> None:
        self.set_class(not filled, "-empty")
        if isinstance(self.parent, Pages):
            self.parent.choose_shown()

    def panels(self) -> list[Widget]:
        """Those that can take the focus."""
        return [
            panel for panel in self.query("*") if self.filled and panel.display and panel.focusable
        ]


class Pages(Vertical):
    def __init__(self, *pages: Page) -> None:
        self._bar = Bar("views")
        super().__init__(self._bar, *pages)
        self.pages = {page.title: page for page in pages}
        self.current = pages[0]
        self.shown: list[Page] = []
        self._origin: tuple[Page, Widget | None] | None = None
        self.choose_shown()

    def show(self, page: Page, *, focus: bool = False) -> None:
        had_focus = self.has_focus_within
        self.current, self._origin = page, None
        self.choose_shown()
        if focus or had_focus:
            self.enter()

    def visit(self, page: Page) -> None:
        """Go to a view in a way that `go_back` undoes."""
        origin = self.current, self.screen.focused
        if page in self.shown:
            self.screen.set_focus(page.panels()[0])
        else:
            self.show(page, focus=True)
        if origin[0] is not page:
            self._origin = origin

    def go_back(self) -> None:
        if self._origin:
            page, panel = self._origin
            self.show(page)
            self.screen.set_focus(panel)

    def step(self, step: int) -> None:
        pages = list(self.pages.values())
        self.show(pages[(pages.index(self.current) + step) % len(pages)], focus=True)

    def enter(self, *, typing: bool = True) -> None:
        """Focus the view's first panel, or else the tab. Without `typing`, never a text field."""
        assert isinstance(self.parent, Widget)
        panels = (panel for panel in self.current.panels() if typing or not takes_text(panel))
        self.screen.set_focus(next(panels, self.parent))

    def choose_shown(self) -> None:
        companion = self.pages.get(self.current.companion)
        self.shown = [self.current]
        if companion and companion.filled and self.is_mounted and self.app.size.height >= TALL:
            self.shown.append(companion)
        for page in self.pages.values():
            page.display = page in self.shown
            page.set_class(page in self.shown[1:], "-companion")
        entries = [BarItem(title, "", title, faint=not p.filled) for title, p in self.pages.items()]
        self._bar.show(entries, self.current.title)

    def on_resize(self) -> None:
        if self.app.size.height < TALL:  # of two views, keep the one that is in use
            self.current = next((p for p in self.shown if p.has_focus_within), self.current)
        self.choose_shown()

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.stop()
        self.show(self.pages[event.name], focus=True)


def probe(caption: str, field: Widget, *panels: Widget) -> Vertical:
    """A line to type in, over the panels that answer it."""
    line = HorizontalGroup(Static(caption, classes="caption"), field, classes="probe")
    return Vertical(line, Horizontal(*panels))
