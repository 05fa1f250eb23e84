"""Views that make a new model from the one in hand: a mixture, or a smaller one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from ngram_engine import models
from ngram_engine.datasets import TableOptions
from ngram_engine.models import WEIGHTS
from ngram_engine.runtime import NgramError, Progress
from ngram_tui.jobs import Job
from ngram_tui.paths import resolve
from ngram_tui.tabs.base import Tab
from ngram_tui.tabs.saving import ask_to_save
from ngram_tui.usages.models import MIX, SHRINK, table_flags
from ngram_tui.views.reshaping import mixture_grid, size_grid, size_plot, size_text
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.bars import Hint
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.fields import PathField, TextField
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page

if TYPE_CHECKING:
    from ngram_engine.models import LanguageModel, Score, SizePoint

_FIRST = ("Ctrl+R", "first trains or opens the model")


class InHand(NamedTuple):
    """The tab's model, and the held-out text that goes with it."""

    model: "LanguageModel"
    file: Path  # as the command lines name it
    held_out: Path | None
    table: TableOptions  # how to read the held-out text

    def output_name(self, suffix: str, ending: str = ".ngram") -> str:
        return f"{self.file.name.split('.')[0]}-{suffix}{ending}"


def _needs_held_out(job: str) -> NgramError:
    return NgramError(
        f"{job} needs text to score.", "Give its path, and run again.", setting="test"
    )


class MixPage(Page):
    USAGE = MIX

    def __init__(self, tab: Tab) -> None:
        hint = "`Enter` mixes the model in hand with this model or ARPA file"
        self._other = PathField("", "Another model's path; Enter mixes", hint, "mix-path")
        hint = "This model's weight and the other's, such as 0.7,0.3; or else tuned on Held-out"
        self._weights = TextField("", "tuned", hint, "mix-weights")
        self._other.styles.width, self._weights.styles.width = "1fr", 12
        captions = Static("Mix with", classes="caption"), Static(" Weights", classes="caption")
        line = HorizontalGroup(
            captions[0], self._other, captions[1], self._weights, classes="probe"
        )
        look = Look("Type another model's path above, and press Enter.", optional=("N-grams",))
        self._parts = GridView(
            "The two models, and their mixture", "mixture", "saves the mixture", look
        )
        empty = Advice("Mix this model with another", [_FIRST])
        super().__init__("Mix", Vertical(line, self._parts), empty=empty, tables_first=False)
        self._tab = tab
        self._mixed: LanguageModel | None = None
        self.asked: dict[str, Any] = {}

    def use(self, in_hand: InHand) -> None:
        self._in_hand, self._mixed, self.asked = in_hand, None, {}
        self._parts.show(Grid([], []))
        self.fill()

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._other.value.strip():
            self._tab.attempt(lambda _: self._mix(resolve(self._other.value), self._weights.value))
        else:
            self._tab.refuse("Type the path of another model first.")

    def _mix(self, other: Path, typed_weights: str) -> None:
        model, file, held_out, table = self._in_hand
        weights = WEIGHTS.read(typed_weights) if typed_weights.strip() else None
        if not weights and not held_out:
            raise _needs_held_out("tuning the weights")

        def work(job: Job) -> tuple[list["LanguageModel"], list["Score"]]:
            parts = [model, models.load_model(other, progress=job)]
            text = models.hold(held_out, table=table, progress=job) if held_out else None
            parts.append(models.mix(parts, weights, tune=None if weights else text, progress=job))
            return parts, [models.score(part, text, progress=job) for part in parts if text]

        def show(result: tuple[list["LanguageModel"], list["Score"]]) -> str:
            parts, scores = result
            self._mixed, shares = parts[-1], parts[-1].mixture_weights or []
            self._parts.show(
                mixture_grid(["This model", other.name, "Mixture"], parts, shares, scores)
            )
            how = {"weights": weights} if weights else {"tune": held_out, **table_flags(table)}
            self.asked = {
                "models": [file, other],
                "output": self._in_hand.output_name("mixed"),
                **how,
            }
            outcome = f" · perplexity {scores[-1].perplexity:,.3f}" if scores else ""
            return f"Mixed with weights {shares[0]:.3f} and {shares[1]:.3f}{outcome}"

        self._tab.start(work, show)

    @on(GridView.Chosen)
    def _save(self, event: GridView.Chosen) -> None:
        event.stop()
        ask_to_save(self._tab)

    def exports(self) -> list[Export]:
        if not (mixed := self._mixed):
            return []

        def write(path: Path, progress: Progress) -> None:
            models.save_model(mixed, path, progress=progress)

        return [
            Export("The mixture", self._in_hand.output_name("mixed"), write),
            Export("The mixture, as ARPA", self._in_hand.output_name("mixed", ".arpa"), write),
        ]


class SizePlot(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,down,j", "step(1)"),
        Binding("right,up,k", "step(-1)"),
        Binding("enter", "choose"),
    ]

    class Chosen(Message):
        pass

    def __init__(self, table: GridView) -> None:
        super().__init__(id="size-plot", classes="panel")
        self.border_title = "Perplexity against file size"
        self._table = table
        self.show([])

    @property
    def marked(self) -> "SizePoint | None":
        return None if self._table.row is None else self.points[self._table.row]

    def show(self, points: list["SizePoint"]) -> None:
        self.points = points
        self._table.show(size_grid(points), keep=len(points) > 1)
        self.hint = (
            "`←` `→` pick a size · `Enter` saves it" if points else "`Enter` measures the sizes"
        )
        self.post_message(Hint.Changed())
        self.refresh()

    def render(self) -> Text:
        if not self.points:
            return Text("Press Enter to shrink the model step by step, and score each size.", "dim")
        return size_plot(self.points, self.marked, *self.content_size)

    def action_step(self, step: int) -> None:
        self._table.action_move(step)

    def action_choose(self) -> None:
        self.post_message(self.Chosen())


class ShrinkPage(Page):
    USAGE = SHRINK

    def __init__(self, tab: Tab) -> None:
        table = GridView("Sizes", "sizes", "saves a model of this size")
        table.styles.width = 36
        self._plot = SizePlot(table)
        empty = Advice("What would a smaller file cost in perplexity?", [_FIRST])
        super().__init__("Shrink", self._plot, table, empty=empty, tables_first=False)
        self._tab = tab

    @property
    def asked(self) -> dict[str, Any]:
        if not (point := self._plot.marked):
            return {}
        return {"size": point.bytes, "output": self._in_hand.output_name(size_text(point.bytes))}

    def use(self, in_hand: InHand) -> None:
        self._in_hand = in_hand
        self._plot.show([])
        self.fill()

    @on(GridView.Moved)
    def _follow(self) -> None:
        self._plot.refresh()

    @on(SizePlot.Chosen)
    @on(GridView.Chosen)
    def _chosen(self, event: Message) -> None:
        event.stop()
        if self._plot.points:
            ask_to_save(self._tab)
        else:
            self._tab.attempt(lambda _: self._measure())

    def _measure(self) -> None:
        model, _, held_out, table = self._in_hand
        if not held_out:
            raise _needs_held_out("the plot")

        def work(job: Job) -> list["SizePoint"]:
            return list(models.size_curve(model, held_out, table=table, progress=job))

        def show(points: list["SizePoint"]) -> str:
            self._plot.show(points)
            sizes = f"{size_text(points[0].bytes)} down to {size_text(points[-1].bytes)}"
            return f"Packed, the model takes from {sizes}"

        self._tab.start(work, show)

    def exports(self) -> list[Export]:
        if not (point := self._plot.marked):
            return []
        model = self._in_hand.model

        def write(path: Path, progress: Progress) -> None:
            small = models.shrink(model, size=point.bytes, progress=progress)
            models.save_model(small, path, progress=progress)

        return [
            Export(f"The model, shrunk to {size_text(point.bytes)}", self.asked["output"], write)
        ]
