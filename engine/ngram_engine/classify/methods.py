"""The three ways to classify, and their options. Light to import."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from ngram_engine.counts.options import ORDER
from ngram_engine.models import SMOOTHING, Smoothing
from ngram_engine.runtime.options import Option, check_fields, options_of
from ngram_engine.runtime.value_types import ListOf, Text, Whole
from ngram_engine.text.options import UNIT

USUAL_ORDERS = {"word": 2, "character": 5}
USUAL_FOLDS = 5

LABEL_ORDER = ORDER.optional("2 words, 5 characters", "Tokens in each label's longest n-gram")
TEXTBOOK_LAM = replace(
    options_of(Smoothing)["lam"],
    label="Lam",
    help="textbook: the weight of each order against the one below",
)
ENCODER: Option[str | None] = Option(
    "encoder",
    Text("name"),
    None,
    "Encoder",
    "Add a pretrained encoder: a folder, or a name like Xenova/all-MiniLM-L6-v2",
    unset="none",
)
MAX_SIZE: Option[str | None] = Option(
    "max_size",
    Text("size"),
    None,
    "Max size",
    "Make the classifier's file at most this large, such as 2M",
    unset="no limit",
)
FOLDS: Option[int | None] = Option(
    "folds",
    Whole(2, 100),
    None,
    "Folds",
    "Cross-validate: judge each row by a classifier trained on the other folds",
    unset="one test",
)
SWEEP_ORDERS: Option[Sequence[int] | None] = Option(
    "orders",
    ListOf(ORDER.type),
    None,
    "Sweep n",
    "The orders that a sweep tries, such as 1,2,3",
    unset="1-3 words, 1-5 characters",
    aliases=("n",),
)
SWEEP_LAMS: Option[Sequence[float] | None] = Option(
    "lams",
    ListOf(TEXTBOOK_LAM.type),
    None,
    "Sweep lam",
    "The weights that a sweep tries, such as 0.5,0.9",
    unset="0.1 to 1 by tenths",
)


@dataclass(frozen=True)
class Blend:
    """The default: word and character language models, blended with a linear model.

    `encoder` adds a pretrained sentence encoder: its name on the Hugging Face hub, or its folder.
    """

    encoder: Annotated[str | Path | None, ENCODER] = None

    def __str__(self) -> str:
        if self.encoder:
            return f"default, with the sentence encoder {self.encoder}"
        return "default (language models and a linear model)"


@dataclass(frozen=True)
class CrossEntropy:
    """One smoothed language model for each label, over one shared vocabulary."""

    order: Annotated[int | None, LABEL_ORDER] = None
    unit: Annotated[str, UNIT] = UNIT.default
    smoothing: str | Smoothing = SMOOTHING.default

    def __post_init__(self) -> None:
        check_fields(self)
        Smoothing.of(self.smoothing)

    @property
    def n(self) -> int:
        return self.order or USUAL_ORDERS[self.unit]

    def __str__(self) -> str:
        return f"cross-entropy ({Smoothing.of(self.smoothing).name}, {self.unit} {self.n}-grams)"


@dataclass(frozen=True)
class Textbook:
    """The assignment's rule: an `NGram` for each label, and the lowest mean cross-entropy wins."""

    n: Annotated[int, replace(ORDER, name="n")]
    unit: Annotated[str, UNIT]
    lam: Annotated[float, TEXTBOOK_LAM]

    def __post_init__(self) -> None:
        check_fields(self)

    def __str__(self) -> str:
        return f"textbook ({self.n} {self.unit} {self.lam})"


Method = Blend | CrossEntropy | Textbook
DEFAULT = Blend()
