"""A panel to type several lines in."""

from rich.text import Text
from textual.widgets import TextArea

from ngram_tui.views.plain import printable


class Editor(TextArea):
    def __init__(self, title: str, hint: str) -> None:
        super().__init__(placeholder=hint, highlight_cursor_line=False, classes="panel")
        self.border_title, self.hint = title, hint
        self.cursor_blink = False

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = "\t".join(map(printable, line.plain.split("\t")))
        return line
