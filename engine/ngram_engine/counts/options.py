"""The one option of counting."""

from ngram_engine.runtime.options import Option
from ngram_engine.runtime.value_types import Whole

MAX_ORDER = 32
ORDER = Option(
    "order",
    Whole(1, MAX_ORDER),
    3,
    "Order",
    "Tokens in the longest n-gram: 2 is a bigram model",
    aliases=("n",),
)
