"""Unlisted words that are made of listed parts: new coinages, or two words run together."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64, U8
from ngram_engine.runtime.runs import spread
from ngram_engine.spell.lexicon.known_words import Neighbours, Standing

_PREFIXES = (
    "un re non pre de sub mis co anti bio geo eco neo over under inter intra multi micro macro "
    "nano neuro meta mega giga mini semi super hyper auto post pseudo ultra cyber para poly tri"
)
_SUFFIXES = "s d ed r rs er ers ly ness less like ish able ful wise ism ist ists ised ized ing"
PREFIXES, SUFFIXES = frozenset(_PREFIXES.split()), frozenset(_SUFFIXES.split())
_COMMON_HALF = -6.0  # log10 probability of each half of a compound
_VOWEL_ENDINGS = "ed", "ing", "er", "ers", "ee", "ise", "ize"  # which take the place of a silent e
_DOUBLED = "ll", "ss", "tt"  # before those, in British spelling

LookUp = Callable[[Sequence[str]], tuple[U8, F64]]


def take_apart(words: list[str], look_up: LookUp) -> tuple[NDArray[np.bool_], Neighbours]:
    """Cut each word everywhere: which are made of known parts, and their two-word readings."""
    lengths = np.fromiter(map(len, words), int)
    asked = np.repeat(np.arange(len(words)), lengths - 1)
    head_size = spread(np.ones_like(lengths), lengths - 1)
    tail_size = lengths[asked] - head_size
    heads = [word[:at] for word in words for at in range(1, len(word))]
    tails = [word[at:] for word in words for at in range(1, len(word))]
    (head_ranks, head_logs), (tail_ranks, tail_logs) = look_up(heads), look_up(tails)
    head_known, tail_known = head_ranks <= Standing.RARE, tail_ranks <= Standing.RARE
    derived = head_known & tail_known & (np.minimum(head_size, tail_size) >= 3)
    derived &= np.minimum(head_logs, tail_logs) > _COMMON_HALF
    for cut in np.flatnonzero(tail_known & (tail_size > 3)).tolist():
        derived[cut] |= heads[cut] in PREFIXES
    for cut in np.flatnonzero(head_known & (head_size > 3)).tolist():
        derived[cut] |= tails[cut] in SUFFIXES
    # The shorter a half, the commoner it must be: `a lot`, but not `alo t`.
    two = (head_logs > _least_log_prob(head_size)) & (tail_logs > _least_log_prob(tail_size))
    cuts = np.flatnonzero(two & head_known & tail_known)
    phrases = [f"{heads[cut]} {tails[cut]}" for cut in cuts.tolist()]
    log_probs = np.maximum((head_logs + tail_logs)[cuts], look_up(phrases)[1])
    spaced = Neighbours(asked[cuts], np.array(phrases, object), log_probs, 0 * cuts, 0 * cuts)
    return np.bincount(asked[derived], minlength=len(words)) > 0, spaced


def could_be_coined(words: list[str], look_up: LookUp) -> NDArray[np.bool_]:
    """Which words are a known one with something before it, or with a regular ending.

    Terms are made so: `s|crypt`, `conv|net`, `print|shop`, `relator|s`.
    """
    cuts = [(at, cut) for at, word in enumerate(words) for cut in range(1, len(word))]
    heads = [words[at][:cut] for at, cut in cuts]
    tails = [words[at][cut:] for at, cut in cuts]
    stems = [head[:-1] if head[-2:] in _DOUBLED else head + "e" for head in heads]
    head_known, stem_known = (look_up(each)[0] <= Standing.OBSCURE for each in (heads, stems))
    tail_standings, tail_logs = look_up(tails)
    tail_known = (tail_standings == Standing.RIGHT) & (tail_logs > _COMMON_HALF)
    coined = np.zeros(len(words), bool)
    for row, (at, cut) in enumerate(cuts):
        tail = tails[row]
        tagged = cut <= 2 and len(tail) > cut + 1
        clipped = cut <= 4 and len(tail) == 3 and heads[row][-1] not in "aeiou"
        joined = (head_known[row] or clipped) and min(cut, len(tail)) >= 3
        known = head_known[row] or (stem_known[row] and tail in _VOWEL_ENDINGS)
        inflected = known and cut > 3 and tail in ("s", "ly", "ness", *_VOWEL_ENDINGS)
        coined[at] |= inflected or (tail_known[row] and (tagged or joined))
    return coined


def _least_log_prob(lengths: I64) -> F64:
    return np.array([0, -2.5, -3.5, -4.5, _COMMON_HALF])[np.minimum(lengths, 4)]
