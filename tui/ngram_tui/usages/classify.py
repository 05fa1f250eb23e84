"""`classify` and `sweep`, and what their values mean to the engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ngram_engine import classify, datasets
from ngram_engine.classify import (
    ENCODER,
    FOLDS,
    LABEL_ORDER,
    MAX_SIZE,
    SWEEP_LAMS,
    SWEEP_ORDERS,
    TEXTBOOK_LAM,
    USUAL_ORDERS,
    Blend,
    CrossEntropy,
    Method,
    Textbook,
)
from ngram_engine.datasets import TableOptions
from ngram_engine.models import SMOOTHING
from ngram_engine.runtime import (
    FORCE,
    SCHEDULER,
    SEED,
    Choice,
    FilePath,
    Option,
    Progress,
    Repeated,
    Text,
    Whole,
)
from ngram_engine.text import UNIT
from ngram_tui.usages.scoring import EXPLAIN
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage
from ngram_tui.usages.values import Values

DATA = Option(
    "data", FilePath("data"), "", "Data", "A dataset folder, a folder per label or a table"
)
TEST: Option[str | None] = Option(
    "test", DATA.type, None, "Test", "Labelled data to test on", unset="its own, or a fifth"
)
TEXTBOOK_SETTING: Option[Sequence[str]] = Option(
    "setting",
    Repeated(Text()),
    (),
    "Setting",
    "N UNIT LAM for the textbook rule, such as 2 word 0.8",
    unset="none",
)
METHOD = Option(
    "method",
    Choice(("default", "textbook", "cross-entropy")),
    "default",
    "Method",
    "default is the most accurate; the other two keep a language model per label",
)
# The options that only some methods have.
SETTINGS = {
    "default": ("encoder",),
    "textbook": ("order", "unit", "lam"),
    "cross-entropy": ("order", "unit", "smoothing"),
}
SAVE = replace(OUTPUT, name="save", aliases=(), help="Save the classifier, for predict")
PREDICTIONS = replace(SAVE, name="predictions", help="Write each test document's label as CSV")
SUSPECTS = replace(
    SAVE,
    name="suspects",
    help="Cross-validate, and write the rows as CSV, likeliest wrong label first",
)
MISTAKES = Option("mistakes", Whole(), 10, "Mistakes", "How many mistakes to list")
BEST_TRIALS: Option[int | None] = Option("top", Whole(1), None, "Top", "Show only the N best")

_SPLIT_SEED = replace(SEED, help="Random seed for choosing the test documents")
CLASSIFY = Usage(
    "classify",
    [DATA, TEXTBOOK_SETTING],
    [
        TEST,
        METHOD,
        LABEL_ORDER,
        UNIT,
        TEXTBOOK_LAM,
        FOLDS,
        ENCODER,
        MAX_SIZE,
        _SPLIT_SEED,
        SMOOTHING,
        TableOptions,
    ],
    [
        SAVE,
        FORCE,
        PREDICTIONS,
        SUSPECTS,
        MISTAKES,
        replace(EXPLAIN, help="Name the n-grams behind each mistake"),
        JSON,
    ],
)
SWEEP = Usage(
    "sweep",
    [DATA],
    [TEST, SWEEP_ORDERS, SWEEP_LAMS, _SPLIT_SEED, TableOptions],
    [
        UNIT.optional("both"),
        replace(OUTPUT, help="Write the ranking as CSV"),
        BEST_TRIALS,
        SCHEDULER,
        JSON,
    ],
)


def method_of(values: Values, name: str) -> Method:
    order, unit = values[LABEL_ORDER], values[UNIT]
    if name == "textbook":
        return Textbook(order or USUAL_ORDERS[unit], unit, values[TEXTBOOK_LAM])
    if name == "cross-entropy":
        return CrossEntropy(order, unit, values[SMOOTHING])
    return Blend(values[ENCODER])


def load_data(values: Values, progress: Progress) -> "datasets.Dataset":
    return datasets.load_dataset(values[DATA], values[TEST], values.of(TableOptions), progress)


def evaluate(
    values: Values, method: Method, folds: int | None, progress: Progress, **more: Any
) -> "classify.Evaluation":
    dataset = load_data(values, progress)
    more |= {"seed": values[SEED], "max_size": values[MAX_SIZE], "progress": progress}
    if folds:
        return classify.cross_validate(dataset, method, folds, **more)
    return classify.evaluate_classifier(dataset, method, **more)


def sweep_of(values: Values, unit: str | None, progress: Progress) -> "classify.Sweep":
    dataset, units = load_data(values, progress), [unit] if unit else None
    return classify.Sweep(dataset, values[SWEEP_ORDERS], units, values[SWEEP_LAMS], values[SEED])
