"""The three ways to classify, and their settings. Light to import."""

from dataclasses import dataclass

from ngram_engine.models import Smoothing
from ngram_engine.runtime.errors import NgramError

UNITS = ("word", "character")
MAX_N = 32
_USUAL_ORDERS = {"word": 2, "character": 5}


def _check(order: int, unit: str, setting: str) -> None:
    if not 1 <= order <= MAX_N:
        raise NgramError(f"{setting} must be 1 to {MAX_N}, not {order}.", setting=setting)
    if unit not in UNITS:
        raise NgramError(f"unknown unit {unit!r}. Use word or character.", setting="unit")


@dataclass(frozen=True)
class Blend:
    """The default: word and character language models, blended with a linear model."""

    def __str__(self) -> str:
        return "default (language models and a linear model)"


@dataclass(frozen=True)
class CrossEntropy:
    """One smoothed language model for each label, over one shared vocabulary."""

    order: int | None = None
    unit: str = "word"
    smoothing: str | Smoothing = "kneser-ney"

    def __post_init__(self) -> None:
        _check(1 if self.order is None else self.order, self.unit, "order")
        Smoothing.of(self.smoothing)

    @property
    def n(self) -> int:
        return self.order or _USUAL_ORDERS[self.unit]

    def __str__(self) -> str:
        return f"cross-entropy ({Smoothing.of(self.smoothing).name}, {self.unit} {self.n}-grams)"


@dataclass(frozen=True)
class Textbook:
    """The assignment's rule: an `NGram` for each label, and the lowest mean cross-entropy wins."""

    n: int
    unit: str
    lam: float

    def __post_init__(self) -> None:
        _check(self.n, self.unit, "n")
        Smoothing("interpolation", self.lam)

    def __str__(self) -> str:
        return f"textbook ({self.n} {self.unit} {self.lam})"


Method = Blend | CrossEntropy | Textbook
DEFAULT = Blend()
