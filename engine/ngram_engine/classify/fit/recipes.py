"""What each method is made of. The numbers were chosen on held-out parts of training sets."""

import math
from typing import NamedTuple

from ngram_engine.classify.fit.blend import Component
from ngram_engine.classify.methods import Blend, CrossEntropy
from ngram_engine.classify.model.characters import CHARACTERS
from ngram_engine.models import Smoothing
from ngram_engine.text.tokenizer import Tokenizer

LINEAR = Component("linear model", usual=3.0, spread=1.5)
ENCODER = Component("sentence encoder", usual=1.0, spread=0.5)
BESIDE_ENCODER = 0.4  # of their usual weights, for the other components
PRIOR = Component("label frequency", usual=0.0, spread=0.3, least=-math.inf)

# Characters keep their case, which tells authors, names and shouting apart.
_TOKENIZERS = {"word": Tokenizer("prose"), "character": CHARACTERS}
# Witten-Bell's lower levels are sound models of their own, which Kneser-Ney's are not.
_WITTEN_BELL = Smoothing("witten-bell")


class Recipe(NamedTuple):
    """One unit's part in a classifier."""

    tokenizer: Tokenizer
    smoothing: Smoothing
    orders: dict[int, Component]  # those that are blended
    # Repeats say little that is new. The SVM ignores them by counting each n-gram once, unless
    # they are skipped as the text is read, which lets one row of weights serve for a token.
    skips_repeats: bool = False
    linear_share: float = 0.0  # the typical length of an example's vector, for the SVM
    least_ratio: float = 0.0  # the weakest log-count ratio that earns a weight in the SVM

    @property
    def least_known(self) -> float:
        """However little text there is, new text repeats many of its characters."""
        return 0.5 if self.tokenizer == CHARACTERS else 0.0


_BLEND = [
    Recipe(
        _TOKENIZERS["word"],
        _WITTEN_BELL,
        {
            1: Component("word 1-grams", usual=0.3, spread=0.3),
            2: Component("word 2-grams", usual=0.1, spread=0.15),
        },
        linear_share=1.6,
    ),
    Recipe(
        _TOKENIZERS["character"],
        _WITTEN_BELL,
        {
            1: Component("character 1-grams", usual=0.3, spread=0.5),
            2: Component("character 2-grams", usual=0.2, spread=0.3),
            3: Component("character 3-grams", usual=0.1, spread=0.15),
            4: Component("character 4-grams", usual=0.1, spread=0.1),
            5: Component("character 5-grams", usual=0.05, spread=0.1),
        },
        skips_repeats=True,
        linear_share=1.4,
        least_ratio=1.0,
    ),
]


def recipes(method: Blend | CrossEntropy) -> list[Recipe]:
    if isinstance(method, Blend):
        return _BLEND
    # A lone weight changes the confidence, and never the label.
    alone = Component(f"{method.unit} {method.n}-grams", usual=1.0, spread=1.0, least=1e-3)
    return [Recipe(_TOKENIZERS[method.unit], Smoothing.of(method.smoothing), {method.n: alone})]
