"""The Spell tab's form, and what it means to the engine and on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ngram_engine.runtime import NgramError, is_model
from ngram_engine.spell import TRAIN, CheckerOptions
from ngram_tui.paths import TRAINED
from ngram_tui.usages.spell import SPELL, TEXT
from ngram_tui.widgets.form_values import FormPlan, FormValues

if TYPE_CHECKING:
    from ngram_engine import LanguageModel

FORM = FormPlan(
    [SPELL],
    rows=[["text", "train"], ["rule", "sensitivity", "typos"]],
    samples={"text": "essay.md", "truth": "essay-truth.txt"},
    own=[
        TEXT.optional("the text in Write", "A file to check. Leave it empty to type in Write"),
        TRAIN.optional("optional", "A corpus or a model of yours; ↓ offers the model in Train"),
    ],
    without=["model"],  # "Learn from" takes one
    widths={"sensitivity": 5},
)


def checker_options(values: FormValues, trained: "LanguageModel | None") -> CheckerOptions:
    if values.typed["train"] != TRAINED:
        return values.of(CheckerOptions, **_own_text(values))
    if not trained:
        raise NgramError("there is no model in the Train tab.", "Train one.", setting="train")
    return values.of(CheckerOptions, train=None, model=trained)


def spell_command(values: FormValues, document: Path | None, **instead: Any) -> str:
    typed = {} if document else {"truth": None}
    return SPELL.line(values, text=document or "-", **_own_text(values), **typed, **instead)


def _own_text(values: FormValues) -> dict[str, Any]:
    """What "Learn from" stands for: a corpus or a model."""
    path = values.path("train")
    if values.typed["train"] == TRAINED:
        return {"train": None, "model": "SAVED.ngram"}
    return {"train": None, "model": path} if path and is_model(path) else {"train": path}
