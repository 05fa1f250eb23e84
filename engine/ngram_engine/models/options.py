"""The options of training, opening and using a language model. `Smoothing` has the rest."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypedDict

from ngram_engine.counts.options import ORDER as ORDER
from ngram_engine.runtime.options import Option
from ngram_engine.runtime.value_types import FilePath, ListOf, Text, Whole
from ngram_engine.text.options import ENCODING, TOKENIZER, UNIT

_FOR_ARPA = "For an ARPA file that does not record it"
_MOST_COUNT = (1 << 32) - 1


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
