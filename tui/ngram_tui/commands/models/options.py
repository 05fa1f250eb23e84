"""Arguments and options that the model commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

from ngram_engine.models.smoothers import SMOOTHERS
from ngram_engine.runtime.errors import NgramError

Texts = Annotated[
    list[str], Argument(help="Text files, token streams or folders; - is standard input.")
]
Model = Annotated[str, Argument(help="A model file or an ARPA file.")]
Output = Annotated[str, Option("--output", "-o", metavar="FILE", help="Where to write.")]
Force = Annotated[bool, Option("--force", help="Replace a file of another kind.")]
Order = Annotated[int, Option("--order", "-n", help="Tokens in the longest n-gram.")]
Smoother = Annotated[
    str, Option(metavar="S", help=", ".join(SMOOTHERS), autocompletion=lambda: list(SMOOTHERS))
]
Lam = Annotated[float, Option(help="interpolation: the weight of each order against the next.")]
AddK = Annotated[float, Option("--k", "--add-k", help="laplace: what is added to each count.")]
Cutoff = Annotated[int, Option(help="Good-Turing's cut-off k.")]
MinCount = Annotated[
    str, Option(metavar="C1,C2,..", help="Drop rarer n-grams, by order. Rarer words become <unk>.")
]
MaxVocab = Annotated[int | None, Option(metavar="N", help="Keep only the N commonest words.")]
Vocab = Annotated[str | None, Option(metavar="FILE", help="Use exactly the words in this file.")]
Memory = Annotated[
    str | None,
    Option(metavar="SIZE", help="Budget, such as 400M or 2G. Default: half of what is available."),
]
TempDir = Annotated[
    str | None, Option(metavar="DIR", help="Where to keep what does not fit in the budget.")
]
ArpaTokenizer = Annotated[
    Literal["prose", "whitespace"] | None,
    Option("--tokenizer", help="For ARPA that does not record it. Default: whitespace."),
]
ArpaUnit = Annotated[
    Literal["word", "character"] | None,
    Option("--unit", help="For ARPA that does not record it. Default: word."),
]
ArpaEncoding = Annotated[str, Option("--encoding", help="Encoding of an ARPA file.")]


def numbers(text: str, option: str) -> list[int]:
    try:
        return [int(field) for field in text.replace(",", " ").split()]
    except ValueError:
        raise NgramError(f"{option} takes whole numbers such as 1,2,3, not {text!r}.") from None
