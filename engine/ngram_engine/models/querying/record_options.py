"""The options of scoring records."""

import math
from numbers import Integral, Real
from typing import Any

from ngram_engine.runtime.options import Option
from ngram_engine.runtime.value_types import FilePath, Number, ValueType


class _Portion(ValueType[float]):
    """A share of the rows, or as an `int` their number."""

    wanted = "a share such as 30% or 0.3, or a number of rows"
    noun = "share"

    def read(self, text: str) -> float:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return int(text) if text.isdecimal() else float(text)

    def allows(self, value: Any) -> bool:
        if isinstance(value, Integral):
            return int(value) > 0
        return isinstance(value, Real) and 0 < float(value) <= 1

    def show(self, value: Any) -> str:
        return str(value) if isinstance(value, int) else f"{100 * value:g}%"


AGAINST: Option[str | None] = Option(
    "against",
    FilePath("model"),
    None,
    "Against",
    "A general model. Adds the difference in bits a token, and filters by that",
)
BELOW: Option[float | None] = Option(
    "below", Number(-math.inf), None, "Below", "Keep the rows of a lower perplexity, or difference"
)
BEST: Option[float | None] = Option(
    "best", _Portion(), None, "Best", "Keep the lowest rows: a share such as 30%, or a number"
)
