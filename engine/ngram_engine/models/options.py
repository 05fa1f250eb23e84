"""The options of training, opening and using a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypedDict

from ngram_engine.counts.options import ORDER as ORDER
from ngram_engine.runtime.options import Option, check_fields
from ngram_engine.runtime.value_types import Choice, FilePath, ListOf, Number, Text, Whole
from ngram_engine.text.options import ENCODING, TOKENIZER, UNIT

_FOR_ARPA = "For an ARPA file that does not record it"
_MOST_COUNT = (1 << 32) - 1

# Name -> what it does.
SMOOTHERS = {
    "kneser-ney": "Interpolated modified Kneser-Ney, the most accurate",
    "interpolation": "A fixed weight lam on each order, the rest on the order below",
    "good-turing": "Katz back-off with Good-Turing discounts up to a cut-off",
    "laplace": "Add k to every count",
    "witten-bell": "Back off as often as a context met a new word",
    "mle": "Relative frequencies: anything unseen has probability 0",
}
_SETTINGS = {"interpolation": "lam", "laplace": "k", "good-turing": "cutoff"}

SMOOTHING = Option(
    "smoothing",
    Choice(tuple(SMOOTHERS)),
    "kneser-ney",
    "Smoothing",
    "How unseen n-grams get a probability; kneser-ney is the most accurate",
)
LAM = Option(
    "lam", Number(0, 1), 0.8, "Lambda", "interpolation: the weight of each order against the next"
)
ADD_K = Option(
    "k",
    Number(1e-12, 1e12),
    1.0,
    "Add k",
    "laplace: what is added to each count",
    aliases=("add_k",),
)
CUTOFF = Option(
    "cutoff", Whole(1, 1000), 5, "Cut-off", "Good-Turing leaves counts from this one up as they are"
)


@dataclass(frozen=True)
class Smoothing:
    """A smoother's name, and the settings of those that have one."""

    name: Annotated[str, SMOOTHING] = SMOOTHING.default
    lam: Annotated[float, LAM] = LAM.default
    k: Annotated[float, ADD_K] = ADD_K.default
    cutoff: Annotated[int, CUTOFF] = CUTOFF.default

    def __post_init__(self) -> None:
        check_fields(self)

    def __str__(self) -> str:
        setting = _SETTINGS.get(self.name)
        return f"{self.name}, {setting} {getattr(self, setting):g}" if setting else self.name

    @property
    def unused(self) -> list[str]:
        """The settings that were changed although they belong to another smoother."""
        others = (setting for name, setting in _SETTINGS.items() if name != self.name)
        return [other for other in others if getattr(self, other) != getattr(Smoothing, other)]

    @classmethod
    def of(cls, smoothing: "str | Smoothing") -> "Smoothing":
        return cls(smoothing) if isinstance(smoothing, str) else smoothing


class CountingOptions(TypedDict, total=False):
    """How a corpus is read and counted."""

    tokenizer: Annotated[str, TOKENIZER]
    unit: Annotated[str, UNIT]
    encoding: Annotated[str, ENCODING]
    min_count: Annotated[
        int | Sequence[int],
        Option(
            "min_count",
            ListOf(Whole(1, _MOST_COUNT)),
            (1,),
            "Min count",
            "Drop rarer n-grams, by order, such as 1,2,2. Rarer words become <unk>",
        ),
    ]
    max_vocab: Annotated[
        int | None,
        Option(
            "max_vocab",
            Whole(1),
            None,
            "Max words",
            "Keep only this many of the commonest words",
            unset="all",
        ),
    ]
    vocab: Annotated[
        str | Path | None,
        Option(
            "vocab",
            FilePath(),
            None,
            "Word list",
            "Use exactly the words in this file",
            unset="none",
        ),
    ]
    memory: Annotated[
        int | str | None,
        Option(
            "memory",
            Text("size"),
            None,
            "Memory",
            "A budget such as 400M or 2G. What does not fit goes to disk",
            unset="half of free",
        ),
    ]
    temp_dir: Annotated[
        str | Path | None,
        Option(
            "temp_dir",
            FilePath("folder"),
            None,
            "Temp folder",
            "Where to keep what does not fit in the memory budget",
            unset="auto",
        ),
    ]


class ArpaOptions(TypedDict, total=False):
    """How text is cut up for an ARPA file that does not record it."""

    tokenizer: Annotated[str | None, TOKENIZER.optional("whitespace", _FOR_ARPA)]
    unit: Annotated[str | None, UNIT.optional("word", _FOR_ARPA)]


ORDERS = Option(
    "orders", ListOf(ORDER.type), (1, 2, 3), "Compare n", "The orders to compare", aliases=("n",)
)
NEXT_WORDS = Option("count", Whole(1), 10, "Words", "How many words to list")
PROMPT = Option("prompt", Text(), "", "Prompt", "How each sentence begins")
SENTENCES = Option("count", Whole(1), 1, "Sentences", "How many sentences to sample")
MAX_TOKENS = Option("max_tokens", Whole(1), 500, "Max tokens", "Cut a sentence off after this many")
SAMPLING_SEED: Option[int | None] = Option(
    "seed",
    Whole(),
    None,
    "Seed",
    "Random seed: the same one samples the same sentences",
    unset="random",
)
WEIGHTS: Option[Sequence[float] | None] = Option(
    "weights",
    ListOf(Number()),
    None,
    "Weights",
    "A weight for each model of the mixture, such as 0.7,0.3",
    unset="tuned",
)
MOST_NGRAMS: Option[int | None] = Option(
    "ngrams", Whole(1), None, "N-grams", "Keep this many n-grams, of all orders together"
)
MOST_BYTES: Option[str | None] = Option(
    "size", Text("size"), None, "File size", "Prune and pack to a file of this size, such as 5M"
)
