"""Whether a text is like the training text at all.

Scores only compare the labels with each other, so one of them wins clearly even on a language that
training never saw. The share of known words and letters shows such a text up.
"""

import math

import numpy as np

from ngram_engine.runtime.arrays import U8, U32
from ngram_engine.runtime.kernels import helper, wide
from ngram_engine.text.character_classes import IDEOGRAPH, LOWER, UPPER, classify
from ngram_engine.text.vocabulary import UNK, Vocabulary, padded

# The share of a text's tokens that are known, as a part of what is usual for its label.
_IF_FAMILIAR, _IF_FOREIGN = 0.6, 0.1
_BENEFIT_OF_DOUBT = math.log(4)  # the odds on "foreign" below which nothing changes


def lettered(vocabulary: Vocabulary) -> U8:
    """1 for each token that starts with a letter. All languages share the spaces and the rest."""
    firsts = classify(padded(vocabulary.listing.tobytes()))[vocabulary.offsets[:-1]]
    return np.isin(firsts, [LOWER, UPPER, IDEOGRAPH]).astype(np.uint8)


@helper
def count_letters(ids: U32, lettered: U8) -> tuple[int, int]:
    """How many tokens are known and lettered, and how many are unknown."""
    known = unknown = 0
    for token in ids:
        known += wide(lettered[token])
        unknown += token == UNK
    return known, unknown


@helper
def trust(usual: float, known: int, unknown: int) -> float:
    """From 1 for a familiar text to 0 for a foreign one, by the ratio of the two likelihoods."""
    for_known = math.log(_IF_FAMILIAR / _IF_FOREIGN)
    for_unknown = math.log((1 - _IF_FAMILIAR * usual) / (1 - _IF_FOREIGN * usual))
    return math.exp(min(known * for_known + unknown * for_unknown + _BENEFIT_OF_DOUBT, 0))
