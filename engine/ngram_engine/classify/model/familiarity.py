"""Whether a text is like the training text at all.

Scores only compare the labels with each other, so one of them wins clearly even on a language that
training never saw. The share of known words and letters shows such a text up.
"""

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, U8
from ngram_engine.text.character_classes import IDEOGRAPH, LOWER, UPPER, classify
from ngram_engine.text.vocabulary import Vocabulary, padded

# The share of a text's tokens that are known, as a part of what is usual for its label.
_IF_FAMILIAR, _IF_FOREIGN = 0.6, 0.1
_BENEFIT_OF_DOUBT = np.log(4)  # the odds on "foreign" below which nothing changes


def lettered(vocabulary: Vocabulary) -> U8:
    """1 for each token that starts with a letter. All languages share the spaces and the rest."""
    firsts = classify(padded(vocabulary.listing.tobytes()))[vocabulary.offsets[:-1]]
    return np.isin(firsts, [LOWER, UPPER, IDEOGRAPH]).astype(np.uint8)


def trust(usual: F32, known: F64, unknown: F64) -> F64:
    """From 1 for a familiar text to 0 for a foreign one, by the ratio of the two likelihoods."""
    for_known = np.log(_IF_FAMILIAR / _IF_FOREIGN)
    for_unknown = np.log((1 - _IF_FAMILIAR * usual) / (1 - _IF_FOREIGN * usual))
    log_odds = known * for_known + unknown * for_unknown + _BENEFIT_OF_DOUBT
    return np.asarray(np.exp(np.minimum(log_odds, 0)))
