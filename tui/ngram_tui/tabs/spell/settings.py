"""The Spell tab's form, and what it means to the engine and on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import is_model
from ngram_engine.spell.findings import RULES
from ngram_tui.paths import TRAINED
from ngram_tui.widgets.settings import ENCODING, YES_NO, Setting, Values, command_line

if TYPE_CHECKING:
    from ngram_engine import LanguageModel
    from ngram_engine.spell.building import CheckerOptions

ROWS = (
    (
        Setting(
            "text",
            "Document",
            "A text or Markdown file to check. Leave it empty to type in the Write view",
            blank="the text in Write",
            path=True,
            sample="essay.md",
        ),
        Setting(
            "train",
            "Learn from",
            "A corpus or a model of your own kind of text; ↓ offers the model in Train",
            blank="optional",
            path=True,
        ),
    ),
    (
        Setting(
            "rule",
            "Rule",
            "context reads both sides of a word; the textbook rules need a corpus",
            "context",
            RULES,
        ),
        Setting(
            "sensitivity",
            "Sensitivity",
            "From 0 to 1. Higher finds more errors, and raises more false alarms",
            "0.5",
            width=5,
        ),
        Setting("typos", "Typos", "Report words that are in no dictionary", "yes", YES_NO),
    ),
)
MORE = (
    Setting(
        "truth",
        "Truth file",
        "The locations of the real errors, to count hits, false alarms and misses",
        blank="none",
        path=True,
        sample="essay-truth.txt",
        tied=True,
    ),
    Setting("confusions", "Confusions", "Your own sets of words", blank="built-in", path=True),
    Setting("english", "English", "Use the general English model as well", "yes", YES_NO),
    Setting(
        "tables",
        "Tables",
        "For the textbook rules: what stats --out wrote",
        blank="none",
        path=True,
    ),
    Setting("words", "Word list", "Words to accept, one a line", blank="personal", path=True),
    Setting("cutoff", "Cut-off", "Of the good-turing rule", "5"),
    Setting("tokenizer", "Tokens", "How text is cut into words", "prose", ("prose", "whitespace")),
    ENCODING,
)


def checker_options(values: Values, trained: "LanguageModel | None") -> "CheckerOptions":
    """The arguments of `build_checker`, except the rule."""
    corpus = values.path("train")
    model: Path | LanguageModel | None = None
    if values["train"] == TRAINED:
        corpus, model = None, trained
        if not trained:
            raise NgramError("there is no model in the Train tab.", setting="train")
    elif corpus and is_model(corpus):
        corpus, model = None, corpus
    return {
        "train": corpus,
        "model": model,
        "tables": values.path("tables"),
        "confusions": values.path("confusions"),
        "words": values.path("words"),
        "typos": values.yes("typos"),
        "english": values.yes("english"),
        "sensitivity": values.number("sensitivity"),
        "cutoff": values.whole("cutoff"),
        "tokenizer": values["tokenizer"],
        "encoding": values["encoding"],
    }


def spell_command(values: Values, document: Path | None, *words: str) -> str:
    learnt = values.options("train")
    if values["train"] == TRAINED:
        learnt = ["--model", "SAVED.ngram"]
    elif learnt and is_model(values.required("train")):
        learnt[0] = "--model"
    names = (
        "sensitivity",
        "typos",
        "english",
        "confusions",
        "tables",
        "words",
        "cutoff",
        "tokenizer",
        "encoding",
    )
    truth = values.options("truth") if document else []
    return command_line("spell", document or "-", *learnt, *words, *values.options(*names), *truth)
