"""The Spell tab's form, and what it means to the engine and on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ngram_engine import spell
from ngram_engine.runtime import NgramError, is_model, options_of
from ngram_engine.spell import RULE, TRAIN, CheckerOptions
from ngram_tui.paths import TRAINED
from ngram_tui.usages.spell import SPELL, TEXT
from ngram_tui.widgets.form_values import FormPlan, FormValues

if TYPE_CHECKING:
    from ngram_engine import LanguageModel


class Trained(NamedTuple):
    """What the Train tab offers."""

    model: "LanguageModel"
    corpus: Path | None  # None if the model was opened from a file


FORM = FormPlan(
    [SPELL],
    rows=[["text", "train"], ["rule", "sensitivity", "typos"]],
    samples={"text": "essay.md", "truth": "essay-truth.txt"},
    own=[
        TEXT.optional(
            "the text in Write", "A file or folder to check. Leave it empty to type in Write"
        ),
        TRAIN.optional("optional", "A corpus or a model of yours; ↓ offers the model in Train"),
    ],
    without=["model"],  # "Learn from" takes one
    widths={"sensitivity": 5},
)


def checker_options(
    values: FormValues, trained: "Trained | None", *, textbook: bool = False
) -> CheckerOptions:
    """The fields that were changed, over the project's settings. `textbook` rules need counts."""
    given = {name: values[name] for name in values.changed() if name in options_of(CheckerOptions)}
    if values.typed["train"] != TRAINED:
        given |= _own_text(values) if values.is_given("train") else {}
    elif not trained:
        raise NgramError("there is no model in the Train tab.", "Train one.", setting="train")
    elif trained.corpus and (textbook or values[RULE] != "context"):
        given["train"] = trained.corpus
    else:
        given |= {"train": None, "model": trained.model}
    return project_of(values).options(**given)


def project_of(values: FormValues) -> "spell.Project":
    return spell.Project(values.path("project") or values.path("text") or ".")


def spell_command(
    values: FormValues, document: Path | None, options: CheckerOptions, **instead: Any
) -> str:
    """`options` say what "Learn from" stood for."""
    if values.typed["train"] == TRAINED:
        own = {"train": options["train"], "model": None if options["train"] else "SAVED.ngram"}
    else:
        own = _own_text(values)
    typed = {} if document else {"truth": None}
    return SPELL.line(values, text=document or "-", **own, **typed, **instead)


def _own_text(values: FormValues) -> dict[str, Any]:
    """What "Learn from" stands for: a corpus or a model."""
    path = values.path("train")
    return {"train": None, "model": path} if path and is_model(path) else {"train": path}
