"""Training or opening a model, trying it, and comparing smoothers."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.console import Group, RenderableType
from textual import on
from textual.binding import Binding, BindingType

import ngram_engine as engine
from ngram_engine.datasets import TableOptions
from ngram_engine.models import (
    ORDER,
    SAMPLING_SEED,
    SMOOTHERS,
    ArpaOptions,
    CountingOptions,
    Smoothing,
)
from ngram_engine.runtime import NgramError, is_model
from ngram_tui.jobs import Job
from ngram_tui.paths import TRAINED
from ngram_tui.tabs.base import Command, Tab
from ngram_tui.tabs.train import settings
from ngram_tui.tabs.train.counts_page import CountsPage
from ngram_tui.tabs.train.filter_page import FilterPage
from ngram_tui.tabs.train.hand_in import corpus_exports
from ngram_tui.tabs.train.held_out_page import HeldOutPage
from ngram_tui.tabs.train.reshaping_pages import InHand, MixPage, ShrinkPage
from ngram_tui.tabs.train.sentence_pages import GeneratePage, TryPage
from ngram_tui.usages.models import COMPARE, NEXT, STATS
from ngram_tui.views import models as views
from ngram_tui.views.plain import plain
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, Report

if TYPE_CHECKING:
    from ngram_engine import LanguageModel, Score
    from ngram_engine.models import Comparison

_WELCOME = Advice(
    "Train a language model, and see its counts",
    [
        ("Ctrl+R", "trains on the corpus above"),
        ("Tab", "goes to the form, to type the path of your own"),
        ("Ctrl+O", "browses for a text, a folder, a model or an ARPA file"),
        ("F8", "compares the smoothers on held-out text"),
    ],
    welcome=True,
)
_NO_MODEL = Advice("There is no model yet", [("Ctrl+R", "trains one on the corpus above")])
_NO_COMPARISON = Advice(
    "Which smoother suits this corpus?",
    [("F8", "ranks every smoother, at each order, on the held-out text")],
)
_NOTES_SHOWN = 100
_RANKING = Look(
    bars=("Bits",), optional=("Note", "Without OOV"), paint=lambda row, _: "" if row else "green"
)


class TrainTab(Tab):
    NAME = VERB = "Train"
    ABOUT = (
        "Counts a corpus and estimates a language model, or opens a saved one. Nothing is written "
        "until you save, as a model file or as ARPA."
    )
    FORM = settings.FORM
    COMMANDS = (
        Command("F8", "compare", "Compare smoothers and orders on the held-out text", "Compare"),
        Command("Ctrl+T", "take", "Use this model in the Spell tab"),
        Command("+", "order(1)", "Plot and list the next order up"),
        Command("-", "order(-1)", "Plot and list the next order down"),
        Command("a", "ascii", "Draw the plot in pure ASCII, or back"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "order(1)"),
        Binding("minus", "order(-1)"),
        Binding("a", "ascii"),
    ]

    model: "LanguageModel | None" = None

    def build_pages(self) -> Iterable[Page]:
        self._counts, self._try = CountsPage(_WELCOME), TryPage(_NO_MODEL, self.side_runner())
        self._generate = GeneratePage(_NO_MODEL, self.side_runner(), self._seed)
        self._summary = Report("Model", "summary")
        counts = Look("This model keeps no counts.", bars=("Count",))
        self._commonest = GridView("Commonest n-grams", "commonest", look=counts)
        self._commonest.hint = "`-` `+` order · `/` filter · `s` sort by `←` `→` · `z` zoom"
        self._comparison = GridView("Smoothers, best first", "comparison", "trains it", _RANKING)
        yield self._counts
        yield Page("Model", self._commonest, self._summary, empty=_NO_MODEL, tables_first=False)
        self._held_out = HeldOutPage()
        self._filter = FilterPage(self)
        yield from (self._held_out, self._try, self._generate, self._filter)
        yield Page("Compare", self._comparison, empty=_NO_COMPARISON, companion="Plot")
        self._reshaping = MixPage(self), ShrinkPage(self)
        yield from self._reshaping

    def rehearse(self, job: Job) -> None:
        text = engine.Sentences(["one fish", "two fish"])
        engine.score(engine.train(text, progress=job), text)

    @property
    def command_lines(self) -> list[str]:
        lines, page = super().command_lines, self.pages.current
        if not self.model or not page.filled:
            return lines
        values, opened = self._origin
        if (
            isinstance(page, TryPage | GeneratePage | FilterPage | MixPage | ShrinkPage)
            and page.asked
        ):
            return [*lines, settings.model_command(page.USAGE, values, opened, **page.asked)]
        if page is self._counts and not opened:
            return [*lines, STATS.line(values, order=self._order)]
        return lines or [settings.model_command(NEXT, values, opened)]

    def open(self, path: Path) -> None:
        super().open(path)
        if is_model(path):
            self.action_run()

    def run(self, values: FormValues) -> None:
        corpus, held_out = values.required("corpus"), values.path("test")
        order, smoothing = values[ORDER], values.of(Smoothing)
        options, opened = values.of(CountingOptions), is_model(corpus)

        table, notes = values.of(TableOptions), list[str]()

        def work(job: Job) -> tuple[InHand, "Score | None"]:
            from ngram_engine.models import held_out_table

            # This lists the held-out files too, so that a wrong path does not wait.
            own_table = held_out_table(corpus, held_out or (), table)
            if opened:
                model = engine.load_model(corpus, progress=job, **values.of(ArpaOptions))
            else:
                model = engine.train(
                    corpus,
                    order,
                    smoothing,
                    table=table,
                    report=notes.append,
                    progress=job,
                    **options,
                )
            in_hand = InHand(model, settings.model_file(values, opened), held_out, own_table)
            if not held_out:
                return in_hand, None
            return in_hand, engine.score(
                model, held_out, table=own_table, report=notes.append, progress=job
            )

        def show(result: tuple[InHand, "Score | None"]) -> str:
            in_hand, score = result
            self.succeeded(values, *settings.train_commands(values, opened, in_hand.table))
            self._origin = values, opened
            self._stem, self._cutoff = corpus.name.split(".")[0] or "model", smoothing.cutoff
            for page in self._reshaping:
                page.use(in_hand)
            return self._show_model(in_hand.model, score, notes)

        self.start(work, show)

    def _show_model(self, model: "LanguageModel", score: "Score | None", notes: list[str]) -> str:
        self.model, self._order = model, min(model.order, 2)
        scored: list[RenderableType] = (
            ["", views.score_summary(score), *map(plain, score.notes)] if score else []
        )
        self._summary.show(
            Group(views.model_summary(model), *scored, *map(plain, notes[:_NOTES_SHOWN]))
        )
        self.action_order(0)
        self._held_out.show(score)
        self._try.use(model)
        self._filter.use(model)
        self._generate.use(model)
        titles = ["Plot", "Model"] if model.training else ["Model", "Plot"]
        self.show_result(*titles, "Try", "Generate")
        self._offer(go=False)
        words = [f"{model.order}-gram model", f"vocabulary {len(model.vocabulary):,}"]
        if model.training:
            words.insert(1, f"{model.training.tokens:,} tokens")
        if score:
            words.append(f"perplexity {score.perplexity:,.3f}")
        if score and score.notes:
            return f"! {score.notes[0]}"
        return " · ".join([*words, "see the notes in Model"] if notes else words)

    def action_order(self, step: int) -> None:
        if model := self.model:
            self._order = min(max(self._order + step, 1), model.order)
            self._counts.show(model, self._order, self._cutoff)
            title = f"Commonest {self._order}-grams"
            self._commonest.show(views.commonest_grid(model, self._order), title)

    def action_ascii(self) -> None:
        self._counts.toggle_ascii()

    def _offer(self, *, go: bool) -> None:
        values, opened = self._origin
        corpus = None if opened else values.path("corpus")
        self.post_message(self.Offer("Spell", "train", TRAINED, self.model, go, corpus))

    def action_take(self) -> None:
        if self.model:
            self._offer(go=True)
        else:
            self.refuse("There is no model yet. Ctrl+R trains one.")

    def _seed(self) -> int | None:
        return self.form.values[SAMPLING_SEED]

    def action_compare(self) -> None:
        self.attempt(self._compare)

    def _compare(self, values: FormValues) -> None:
        corpus, held_out = values.required("corpus"), values.path("test")
        if is_model(corpus):
            raise NgramError("comparing needs the text, not a model.", setting="corpus")
        if not held_out:
            raise NgramError("comparing needs text to score.", "Give its path.", setting="test")
        orders, options = settings.orders(values), values.of(CountingOptions)
        smoothers = [values.of(Smoothing, name=name) for name in SMOOTHERS]
        results: list[Comparison] = []
        title = f"Smoothers on {corpus.name}, best first"

        def add(result: "Comparison") -> None:
            results.append(result)
            self._comparison.show(views.comparison_grid(results), title, keep=len(results) > 1)
            if len(results) == 1:
                self.show_result("Compare")

        def work(job: Job) -> None:
            for result in engine.compare(
                corpus,
                held_out,
                orders,
                smoothers,
                table=values.of(TableOptions),
                progress=job,
                **options,
            ):
                job.deliver(add, result)

        def show(_: None) -> str:
            self.succeeded(
                values, COMPARE.line(values, orders=tuple(orders), smoothing=None), view="Compare"
            )
            name, order, score, _notes = min(results, key=lambda result: result.score.perplexity)
            best = f"{name}, order {order} · perplexity {score.perplexity:,.3f}"
            return f"Best of {len(results)}: {best}"

        self.start(work, show)

    @on(GridView.Chosen, "#comparison")
    def _train_chosen(self, event: GridView.Chosen) -> None:
        name, order, *_ = event.view.grid.rows[event.row]
        self.form.fill({"smoothing": name, "order": str(order)})
        self.action_run()

    def exports(self) -> list[Export]:
        if not (model := self.model):
            return []
        files = [
            Export(
                "The model",
                f"{self._stem}.ngram",
                lambda path, progress: engine.save_model(model, path, progress=progress),
            ),
            Export(
                "The model, as ARPA",
                f"{self._stem}.arpa",
                lambda path, progress: engine.export_arpa(model, path, progress=progress),
            ),
        ]
        values, opened = self._origin
        from_the_corpus = [] if opened else corpus_exports(values, self._order)
        files += self._counts.exports() + from_the_corpus
        for page in self._reshaping:
            files = page.exports() + files if page is self.pages.current else files + page.exports()
        return self._filter.among(files)
