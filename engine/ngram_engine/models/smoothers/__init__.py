"""The smoothers. Each is a module with one function, `rule(LevelCounts, Smoothing) -> Rule`."""

from dataclasses import dataclass

from ngram_engine.runtime.errors import NgramError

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
MAX_CUTOFF = 1000


@dataclass(frozen=True)
class Smoothing:
    """A smoother's name, and the settings of those that have one."""

    name: str = "kneser-ney"
    lam: float = 0.8
    k: float = 1.0
    cutoff: int = 5

    def __post_init__(self) -> None:
        if self.name not in SMOOTHERS:
            message = f"unknown smoothing {self.name!r}. Use one of {', '.join(SMOOTHERS)}."
            raise NgramError(message, setting="smoothing")
        if not 0 <= self.lam <= 1:
            raise NgramError(f"lam must be from 0 to 1, not {self.lam}.", setting="lam")
        if not 1e-12 <= self.k <= 1e12:
            raise NgramError(f"k must be from 1e-12 to 1e12, not {self.k}.", setting="k")
        check_cutoff(self.cutoff)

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


def check_cutoff(cutoff: int) -> None:
    if not 1 <= cutoff <= MAX_CUTOFF:
        raise NgramError(f"the cut-off must be 1 to {MAX_CUTOFF}, not {cutoff}.", setting="cutoff")
