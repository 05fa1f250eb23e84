"""The smoothers. Each is a module with one function, `rule(LevelCounts, Smoothing) -> Rule`."""

from dataclasses import dataclass
from typing import Annotated

from ngram_engine.runtime.options import Option, check_fields
from ngram_engine.runtime.value_types import Choice, Number, Whole

# Name -> what it does. The module is the name with underscores; it loads when first used.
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
