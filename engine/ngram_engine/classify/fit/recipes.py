"""What each method is made of. The numbers were chosen on held-out parts of training sets."""

from typing import NamedTuple

from ngram_engine.classify.fit.blend import Component
from ngram_engine.classify.methods import Blend, CrossEntropy
from ngram_engine.models import Smoothing
from ngram_engine.text.tokenizer import Tokenizer

LINEAR = Component("linear model", 3.0, 1.5)
PRIOR = Component("label frequency", 0.0, 0.3, -float("inf"))

# Characters keep their case, which tells authors, names and shouting apart.
_TOKENIZERS = {"word": Tokenizer("prose"), "character": Tokenizer("whitespace", "character")}


class Recipe(NamedTuple):
    """One unit's part in a classifier."""

    tokenizer: Tokenizer
    smoothing: Smoothing
    orders: dict[int, Component]  # those that are blended
    linear_share: float = 0.0  # see `linear.Inputs`
    least_ratio: float = 0.0

    @property
    def least_known(self) -> float:
        """However little text there is, new text repeats many of its characters."""
        return 0.5 if self.tokenizer.unit == "character" else 0.0


def _blended(unit: str, weights: list[tuple[float, float]], *linear: float) -> Recipe:
    orders = {n: Component(f"{unit} {n}-grams", *usual) for n, usual in enumerate(weights, 1)}
    # Witten-Bell's lower levels are sound models of their own, which Kneser-Ney's are not.
    return Recipe(_TOKENIZERS[unit], Smoothing("witten-bell"), orders, *linear)


_BLEND = [
    _blended("word", [(0.3, 0.3), (0.1, 0.15)], 1.6, 0),
    _blended("character", [(0.3, 0.5), (0.2, 0.3), (0.1, 0.15), (0.1, 0.1), (0.05, 0.1)], 1.4, 1.0),
]


def recipes(method: Blend | CrossEntropy) -> list[Recipe]:
    if isinstance(method, Blend):
        return _BLEND
    # A lone weight changes the confidence, and never the label.
    alone = Component(f"{method.unit} {method.n}-grams", 1.0, 1.0, 1e-3)
    return [Recipe(_TOKENIZERS[method.unit], Smoothing.of(method.smoothing), {method.n: alone})]
