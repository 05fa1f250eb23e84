"""Teaching the figure that has the focus: what it means, and how it was worked out."""

from collections.abc import Callable, Mapping

from rich.text import Text
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from ngram_tui.views.lessons import Lesson
from ngram_tui.views.plain import plain
from ngram_tui.widgets.grid_view import GridView

Teacher = Callable[[int, int], Lesson | None]  # of a table's row and column


class Taught(Vertical):
    """Panels, over the lesson for the cursor of whichever of their tables has the focus."""

    def __init__(self, *panels: Widget, teachers: Mapping[GridView, Teacher]) -> None:
        self._lesson = Static(classes="lesson")
        super().__init__(Horizontal(*panels), self._lesson)
        self._teachers = teachers

    def on_grid_view_moved(self, event: GridView.Moved) -> None:
        in_use = event.view.has_focus or not any(view.has_focus for view in self._teachers)
        if in_use and event.view in self._teachers:
            self.teach(self._teachers[event.view](event.row, event.column))

    def teach(self, lesson: Lesson | None) -> None:
        lines = [plain(lesson.meaning), plain(lesson.formula, "bold")] if lesson else []
        self._lesson.update(Text("\n").join(lines))
