"""A panel to type several lines in, with marked words."""

from collections import defaultdict
from collections.abc import Iterable

from rich.text import Text
from textual.widgets import TextArea
from textual.widgets.text_area import Document

from ngram_tui.views.plain import printable


class Editor(TextArea):
    def __init__(self, title: str, placeholder: str, hint: str) -> None:
        self._marks: dict[int, list[tuple[int, str, str]]] = defaultdict(list)
        super().__init__(placeholder=placeholder, highlight_cursor_line=False, classes="panel")
        self.border_title, self.hint = title, hint
        self.cursor_blink = False

    def mark(self, marks: Iterable[tuple[int, int, str, str]]) -> None:
        """Each is (row, column, word, style), and lasts while the word stays in its place."""
        self._marks.clear()
        for row, column, word, style in marks:
            self._marks[row].append((column, word, style))
        self.notify_style_update()  # which drops the lines already drawn
        self.refresh()

    def replace_span(self, start: int, stop: int, words: str) -> None:
        """An edit that can be undone, between offsets in `text`."""
        assert isinstance(self.document, Document)
        self.replace(words, *map(self.document.get_location_from_index, (start, stop)))

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = "\t".join(map(printable, line.plain.split("\t")))
        for column, word, style in self._marks.get(line_index, ()):
            if line.plain.startswith(word, column):
                line.stylize(style, column, column + len(word))
        return line
