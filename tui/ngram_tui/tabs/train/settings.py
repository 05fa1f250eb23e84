"""The Train tab's form, and what it means to the engine and on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING

from ngram_engine.models.smoothers import SMOOTHERS, Smoothing
from ngram_tui.widgets.settings import ENCODING, Setting, Values, command_line

if TYPE_CHECKING:
    from ngram_engine.models.training import CountingOptions

ROWS = (
    (
        Setting(
            "corpus",
            "Corpus",
            "A text, token stream or folder to train on; or a model or ARPA file to open",
            path=True,
            sample="corpus.txt",
        ),
        Setting(
            "test",
            "Held-out",
            "Other text, on which perplexity is measured and smoothers are compared",
            blank="optional",
            path=True,
            sample="heldout.txt",
        ),
    ),
    (
        Setting(
            "order", "Order", "Tokens in the longest n-gram: 2 is a bigram model", "3", width=3
        ),
        Setting(
            "smoothing",
            "Smoothing",
            "How unseen n-grams get a probability; kneser-ney is the most accurate",
            "kneser-ney",
            tuple(SMOOTHERS),
        ),
        Setting(
            "tokenizer",
            "Tokens",
            "prose lower-cases and splits punctuation; auto is that, or whitespace for ARPA",
            choices=("", "prose", "whitespace"),
            blank="auto",
        ),
    ),
)
MORE = (
    Setting("unit", "Unit", "What a token is", "word", ("word", "character")),
    Setting(
        "orders", "Compare n", "The orders that F8 compares, such as 2,3,5", blank="1 to Order"
    ),
    ENCODING,
    Setting("lam", "Lambda", "interpolation: the weight of each order against the next", "0.8"),
    Setting("k", "Add k", "laplace: what is added to each count", "1"),
    Setting("cutoff", "Cut-off", "Good-Turing leaves counts from this one up as they are", "5"),
    Setting("min_count", "Min count", "Drop rarer n-grams, by order, such as 1,2,2", "1"),
    Setting("max_vocab", "Max words", "Keep only this many of the commonest words", blank="all"),
    Setting("vocab", "Word list", "Use exactly the words in this file", blank="none", path=True),
    Setting(
        "memory", "Memory", "A budget such as 400M; the rest goes to disk", blank="half of free"
    ),
    Setting("temp_dir", "Temp folder", "For what is past the budget", blank="system's", path=True),
    Setting("seed", "Seed", "Generates the same sentences each time", blank="random"),
)
_READING = ("tokenizer", "unit")
_TRAINING = (*_READING, "lam", "k", "cutoff", "min_count", "max_vocab", "vocab", "memory")


def smoothing(values: Values, name: str = "") -> Smoothing:
    settings = values.number("lam"), values.number("k"), values.whole("cutoff")
    return Smoothing(name or values["smoothing"], *settings)


def counting(values: Values) -> "CountingOptions":
    return {
        "tokenizer": values["tokenizer"] or "prose",
        "unit": values["unit"],
        "encoding": values["encoding"],
        "min_count": values.wholes("min_count"),
        "max_vocab": values.whole("max_vocab") if values["max_vocab"] else None,
        "vocab": values.path("vocab"),
        "memory": values["memory"] or None,
        "temp_dir": values.path("temp_dir"),
    }


def orders(values: Values) -> list[int]:
    return values.wholes("orders") or list(range(1, min(values.whole("order"), 100) + 1))


def train_commands(values: Values, opened: bool) -> list[str]:
    """Those that make the model, unless it was opened, and score the held-out text."""
    corpus, held_out, lines = values.required("corpus"), values.path("test"), []
    if not opened:
        options = values.options("order", "smoothing", *_TRAINING, "temp_dir", "encoding")
        lines.append(command_line("train", corpus, "-o", _model_file(values, opened), *options))
    if held_out:
        lines.append(model_command("score", values, opened, held_out, *values.options("encoding")))
    return lines


def _model_file(values: Values, opened: bool) -> Path:
    corpus = values.required("corpus")
    return corpus if opened else Path(f"{corpus.stem or 'model'}.ngram")


def model_command(name: str, values: Values, opened: bool, *words: object) -> str:
    reading = values.options(*_READING) * opened
    return command_line(name, _model_file(values, opened), *words, *reading)


def stats_command(values: Values, order: int) -> str:
    options = values.options(*_READING, "cutoff", "encoding")
    return command_line("stats", values.required("corpus"), "-n", order, *options)


def compare_command(values: Values) -> str:
    files = values.required("corpus"), "--test", values.required("test")
    options = values.options(*_TRAINING, "temp_dir", "encoding")
    return command_line("compare", *files, "-n", ",".join(map(str, orders(values))), *options)
