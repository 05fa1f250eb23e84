"""Scoring a table, choosing a cut-off on the histogram of its perplexities, and saving the rest."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from ngram_engine import models
from ngram_engine.runtime import NgramError, Progress, count
from ngram_tui.jobs import Job
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.records_page import RecordsPage, RowsSeen
from ngram_tui.tabs.saving import ask_to_save
from ngram_tui.usages.scoring import SCORE
from ngram_tui.views.histogram import Histogram, value_text
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice

if TYPE_CHECKING:
    from ngram_engine import LanguageModel

_EMPTY = Advice("Keep a table's most fluent rows", [("Ctrl+R", "first trains or opens the model")])
_COLUMNS = [Column("Kept"), Column("Perplexity", ",.1f"), Column("Line"), Column("Text")]


class CutOff(Widget, can_focus=True):
    """The histogram, on which the arrow keys move the cut-off. Lower perplexities are kept."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "bar(-1)"),
        Binding("right", "bar(1)"),
        Binding("up,k", "row(-1)"),
        Binding("down,j", "row(1)"),
        Binding("enter,w", "save"),
    ]

    class Moved(Message):
        pass

    class Chosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="histogram", classes="panel")
        self.hint = "`←` `→` move the cut-off · `↑` `↓` by one row · `Enter` saves the rows kept"
        self.values: Sequence[float] = ()
        self.limit = math.inf

    @property
    def kept(self) -> int:
        return bisect_left(self.values, self.limit)

    def show(self, values: Sequence[float]) -> None:
        """Sorted perplexities, of which about half are kept at first."""
        self.values = values
        self._move_to(self._bars().next_edge(values[len(values) // 2], 1) if values else math.inf)

    def allow_focus(self) -> bool:
        return bool(self.values)

    def render(self) -> Text:
        if not self.values:
            return Text("Type a file's path above, and press Enter.", "dim")
        return self._bars().draw(max(self.content_size.height, 2), self.limit)

    def action_bar(self, step: int) -> None:
        self._move_to(self._bars().next_edge(self.limit, step))

    def action_row(self, step: int) -> None:
        """Rows of equal perplexity go together."""
        kept, values = self.kept, self.values
        if step < 0 and kept:
            self._move_to(values[kept - 1])
        elif step > 0 and kept < len(values):
            following = bisect_right(values, values[kept])
            self._move_to(values[following] if following < len(values) else math.inf)

    def action_save(self) -> None:
        self.post_message(self.Chosen())

    def _bars(self) -> Histogram:
        return Histogram(self.values, max(self.content_size.width - 1, 10))

    def _move_to(self, limit: float) -> None:
        self.limit = limit
        self.border_title = "Perplexity"
        if self.values:
            share = (
                f"{self.kept:,} of {len(self.values):,} rows ({self.kept / len(self.values):.1%})"
            )
            self.border_title = f"Perplexity below {value_text(limit)} keeps {share}"
        self.refresh()
        self.post_message(self.Moved())


class FilterPage(RecordsPage):
    USAGE = SCORE

    def __init__(self, tab: Tab) -> None:
        self._cut = CutOff()
        look = Look(paint=lambda row, _: "" if row < self._cut.kept else "dim", whole=("Line",))
        self._near = GridView("Either side of the cut-off", "scored", look=look)
        self._cut.styles.max_height = 14
        super().__init__(tab, "Filter", "scores", self._cut, self._near, empty=_EMPTY)
        self._model: LanguageModel | None = None

    @property
    def asked(self) -> dict[str, Any]:
        """The options with which `score` keeps the same rows."""
        if not self.rows:
            return {}
        return {"inputs": self.rows.path, "text": self.rows.options.text, "below": self._cut.limit}

    def use(self, model: "LanguageModel") -> None:
        self._model, self.rows = model, None
        self._cut.show(())
        self._near.show(Grid([], []))
        self.fill()

    def read(self, rows: RowsSeen, job: Job) -> Callable[[], str]:
        assert self._model
        for batch in models.score_rows(
            self._model, rows.path, rows.account, table=rows.options, progress=job
        ):
            rows.add(batch, ["perplexity"])
        perplexities = rows.results["perplexity"]
        scored = (row for row, perplexity in enumerate(perplexities) if perplexity is not None)
        order = sorted(scored, key=perplexities.__getitem__)
        if not order:
            raise NgramError("no row has any text.", "Check the column.", path=rows.path)
        total = models.total_score(rows.account.totals, self._model)

        def cells(at: int) -> tuple[object, ...]:
            row = order[at]
            return (
                "yes" if at < self._cut.kept else "no",
                perplexities[row],
                rows.where(row),
                rows.text(row),
            )

        def show() -> str:
            self._near.show(Grid(_COLUMNS, LazyRows(len(order), cells)))
            self._cut.show([perplexities[row] for row in order])
            self._cut.focus()
            words = f"perplexity {total.perplexity:,.1f} · {total.oov / total.tokens:.0%} unknown"
            return f"Scored {count(len(order), 'row')} · {words}"

        return show

    @on(CutOff.Moved)
    def _follow(self) -> None:
        """Put the last row that is kept in the middle of the list."""
        near, last = self._near, max(self._cut.kept - 1, 0)
        if near.grid.rows:
            near.show(near.grid)
            half = max(near.scrollable_content_region.height - 1, 2) // 2
            for cursor in (last + half, last - half + 1, last):
                near.move_to(cursor)

    @on(CutOff.Chosen)
    def _save(self) -> None:
        ask_to_save(self.tab)

    def export(self, rows: RowsSeen) -> Export:
        model, limit = self._model, self._cut.limit
        assert model

        def write(path: Path, progress: Progress) -> None:
            models.score_table(
                model, rows.path, path,
                below=limit, table=rows.options, per_line=True, force=True, progress=progress,
            )  # fmt: skip

        return Export(
            f"The {count(self._cut.kept, 'row')} kept", rows.output_name("kept", ".txt"), write
        )
