"""The Train tab's form, and the commands that repeat what the tab did."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ngram_engine.datasets import TableOptions
from ngram_engine.models import ORDER, ORDERS, SAMPLING_SEED
from ngram_engine.text import TOKENIZER, UNIT
from ngram_tui.usages.models import COMPARE, CORPUS, HELD_OUT, TRAIN, table_flags
from ngram_tui.usages.scoring import SCORE
from ngram_tui.usages.usage import Usage
from ngram_tui.widgets.form_values import FormPlan, FormValues

FORM = FormPlan(
    [TRAIN, COMPARE],
    rows=[["corpus", "test"], ["order", "smoothing", "tokenizer"]],
    samples={"corpus": "corpus.txt", "test": "heldout.txt"},
    own=[
        # The first field also opens a model, which brings its own tokenizer and unit.
        replace(
            CORPUS, help="A text, table, token stream or folder to train on; or a model to open"
        ),
        TOKENIZER.optional("auto"),
        UNIT.optional("auto"),
        replace(HELD_OUT, unset="optional"),
        ORDERS.optional("1 to Order"),
        SAMPLING_SEED,
    ],
    widths={"order": 3},
)


def orders(values: FormValues) -> list[int]:
    return list(values["orders"] or range(1, values[ORDER] + 1))


def train_commands(values: FormValues, opened: bool, held_out_table: TableOptions) -> list[str]:
    """Those that make the model, unless it was opened, and score the held-out text."""
    lines = [] if opened else [TRAIN.line(values, output=model_file(values, opened))]
    if values[HELD_OUT]:
        lines.append(
            model_command(
                SCORE, values, opened, inputs=values[HELD_OUT], **table_flags(held_out_table)
            )
        )
    return lines


def model_command(usage: Usage, values: FormValues, opened: bool, **given: Any) -> str:
    recorded_in_the_model = {} if opened else {"tokenizer": None, "unit": None}
    not_the_corpus = table_flags(TableOptions(encoding=values["encoding"]))
    return usage.line(
        values, model=model_file(values, opened), **recorded_in_the_model | not_the_corpus | given
    )


def model_file(values: FormValues, opened: bool) -> Path:
    corpus = values.required("corpus")
    return corpus if opened else Path(f"{corpus.stem or 'model'}.ngram")
