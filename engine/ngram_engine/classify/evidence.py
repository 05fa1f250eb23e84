"""From weighted occurrences of n-grams in a text to the few that decided it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.answers import Evidence
from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.text.tokenizer import Tokenizer, Tokens

_SHARE_AGAINST = 3  # one n-gram against the label is listed for this many in its favour


class Occurrences(NamedTuple):
    last_tokens: I64
    orders: I64
    weights: F64


def strongest(
    tokens: Tokens,
    tokenizer: Tokenizer,
    found: Occurrences,
    top: int,
    unknown: Sequence[np.ndarray] = (),
) -> list[Evidence]:
    """Add up the occurrences of each n-gram, and name the weightiest on either side.

    `unknown` marks the tokens that the label, and then its rival, reads as `<UNK>`. An n-gram is
    also spelled as it is read by the side that it speaks for.
    """
    spellings, types = np.unique(np.array(tokens.type_words(), object), return_inverse=True)
    types = types.take(tokens.indices)
    grams = np.zeros(len(found.weights), np.int64)
    for back in range(int(found.orders.max())):
        before = np.where(back < found.orders, types[found.last_tokens - back] + 1, 0)
        grams = np.unique(grams * (len(spellings) + 1) + before, return_inverse=True)[1]
    totals = np.bincount(grams, found.weights)
    first_tokens = found.last_tokens - found.orders + 1
    starts = tokens.character_offsets(tokens.starts)[first_tokens]
    stops = tokens.character_offsets(tokens.stops)[found.last_tokens]
    totals[grams[starts == stops]] = 0  # a sentence marker alone has nothing to show

    def describe(gram: int) -> Evidence:
        at = np.flatnonzero(grams == gram)
        own = slice(first_tokens[at[0]], found.last_tokens[at[0]] + 1)
        words = spellings[types[own]]
        ngram = tokenizer.join(words.tolist())
        if unknown and (hidden := unknown[int(totals[gram] < 0)][own]).any():
            ngram = f"{tokenizer.join(np.where(hidden, '<UNK>', words).tolist())} ({ngram})"
        spans = list(zip(starts[at].tolist(), stops[at].tolist(), strict=True))
        return Evidence(ngram, float(totals[gram]), spans)

    ranked = np.argsort(-totals, kind="stable")
    in_favour = [gram for gram in ranked[:top] if totals[gram] > 0]
    opposed = [gram for gram in ranked[::-1][: top // _SHARE_AGAINST] if totals[gram] < 0]
    return [describe(gram) for gram in in_favour + opposed]


def credit(found: Occurrences, words: Tokens, more: Occurrences, characters: Tokens) -> Occurrences:
    """Give each character n-gram's weight to the word at its middle, which a person can read."""
    real = np.flatnonzero(words.indices >= 0)
    if not len(real):
        return found
    first_tokens = more.last_tokens - more.orders + 1
    middles = (characters.starts[first_tokens] + characters.stops[more.last_tokens]) // 2
    owners = real[np.maximum(np.searchsorted(words.starts[real], middles, "right") - 1, 0)]
    weights = found.weights.copy()
    weights[: len(words)] += np.bincount(owners, more.weights, len(words))  # the unigrams
    return found._replace(weights=weights)
