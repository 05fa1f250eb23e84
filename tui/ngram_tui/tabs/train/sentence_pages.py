"""Views that answer a typed sentence: its surprisal and next words, or sampled endings."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on
from textual.widgets import Input

import ngram_engine as engine
from ngram_tui.jobs import Job, Runner
from ngram_tui.usages.models import GENERATE, NEXT
from ngram_tui.views import models as views
from ngram_tui.views.rows import first_columns
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.fields import TextField
from ngram_tui.widgets.grid_layout import Look
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.guide import Advice
from ngram_tui.widgets.pages import Page, probe

if TYPE_CHECKING:
    from ngram_engine import LanguageModel

_NEXT_WORDS, _SENTENCES = 50, 40
_MOST_BITS = 20  # a whole bar


class TryPage(Page):
    USAGE = NEXT

    def __init__(self, empty: Advice, runner: Runner) -> None:
        hint = "Each token's surprisal, and the likeliest next words, follow as you type"
        self._field = TextField("", "Type a sentence", hint, "sentence")
        self._tokens = GridView(
            "Surprisal", "surprisal", look=Look(bars=("Bits",), full=_MOST_BITS)
        )
        self._next = GridView(
            "Next word", "next-words", "adds the word", Look(bars=("Probability",))
        )
        super().__init__(
            "Try",
            probe("Sentence", self._field, self._tokens, self._next),
            empty=empty,
            companion="Generate",
        )
        self._runner = runner
        self._model: LanguageModel | None = None

    @property
    def asked(self) -> dict[str, object]:
        """The options with which its command gives the same."""
        return {"context": f"<s>{self._field.value}"}

    def use(self, model: "LanguageModel") -> None:
        self._model = model
        self._answer()

    @on(Input.Changed)
    def _answer(self) -> None:
        if not (model := self._model):
            return
        text = self._field.value

        def work(_: Job) -> tuple[Grid, Grid]:
            following = engine.next_words(model, f"<s>{text}", _NEXT_WORDS)
            tokens = engine.surprisal(model, text)
            return (
                first_columns(views.surprisal_grid(tokens), 3),
                first_columns(views.next_words_grid(following), 2),
            )

        def show(grids: tuple[Grid, Grid]) -> None:
            self._tokens.show(grids[0])
            self._tokens.move_to(len(grids[0].rows))
            self._next.show(grids[1])

        self._runner.start(work, show)

    @on(GridView.Chosen, "#next-words")
    def _add_word(self, event: GridView.Chosen) -> None:
        event.stop()
        word, text = event.view.grid.rows[event.row][0], self._field.value
        if self._model and word != "</s>":
            if self._model.tokenizer.unit == "word":
                self._field.set(f"{text.rstrip()} {word}".lstrip())
            else:
                self._field.set(text + word.replace("<space>", " "))


class GeneratePage(Page):
    USAGE = GENERATE

    def __init__(self, empty: Advice, runner: Runner, seed: Callable[[], int | None]) -> None:
        hint = "`Enter` samples sentences that begin with this; Seed, under More, repeats them"
        self._field = TextField("", "How each sentence begins; Enter samples", hint, "prompt")
        self._sentences = GridView("Sampled sentences", "sentences")
        super().__init__("Generate", probe("Prompt", self._field, self._sentences), empty=empty)
        self._runner, self._seed = runner, seed
        self._model: LanguageModel | None = None
        self.asked: dict[str, object] = {}

    def use(self, model: "LanguageModel") -> None:
        self._model = model
        self._sample()

    @on(Input.Submitted)
    def _sample(self) -> None:
        if not (model := self._model):
            return
        prompt = self._field.value

        def work(job: Job) -> tuple[list[str], int]:
            # A seed of our own, so that the command line can repeat these sentences.
            seed = random.randrange(1_000_000) if (given := self._seed()) is None else given
            return engine.generate(model, prompt, _SENTENCES, seed=seed, progress=job), seed

        def show(result: tuple[list[str], int]) -> None:
            sentences, seed = result
            self._sentences.show(Grid([Column("Sentence")], [(words,) for words in sentences]))
            self.asked = {"count": _SENTENCES, "seed": seed, "prompt": prompt}

        self._runner.start(work, show)
