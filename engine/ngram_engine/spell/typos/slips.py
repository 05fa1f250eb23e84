"""Telling a slip from a right word that the dictionary lacks, before it is fixed unseen."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np

from ngram_engine.spell.typos.dictionary import Dictionary
from ngram_engine.spell.typos.lexicon import Standing

_LONG = 8  # letters; a shorter name or term is often one edit from a common word by chance
_ENDING = re.compile(r"(?<=...)(?:(?<!s)s|ed|ing|ers?)$")
_BRITISH_DOUBLING = re.compile(r"[aeiou][^aeiou]+[aeiou]+([lst])\1(?:ed|ing|ers?)$")
_NO_NEW_LETTER = re.compile(r"(.)(?=\1)|[ ']|e(?=(?:ing|ly|ment)$)")


class Fix(NamedTuple):
    word: str  # in lower case and with straight apostrophes, as is the suggestion
    suggestion: str
    standing: int
    may_be_name: bool


def slips_among(fixes: set[Fix], dictionary: Dictionary) -> set[Fix]:
    """The fixes of words that cannot well be right."""
    stems = {fix: _ENDING.sub("", fix.word) for fix in fixes}
    # `ed`, `er` and `ing` take the place of a stem's silent e.
    with_e = [stem + "e" * (len(fix.word) - len(stem) > 1) for fix, stem in stems.items()]
    standings = np.minimum(dictionary.look_up([*stems.values()])[0], dictionary.look_up(with_e)[0])
    inflected = (standings <= Standing.OBSCURE).tolist()
    return set(compress(stems, map(_is_slip, stems, inflected)))


def _is_slip(fix: Fix, inflected: bool) -> bool:
    word, suggestion, standing, may_be_name = fix
    heard = standing == Standing.HEARD
    if (
        standing < Standing.HEARD
        or (heard and may_be_name)
        or (inflected and word.endswith("s") and "'" not in suggestion)  # relators
        or (" " in suggestion and min(map(len, suggestion.split())) > 2)  # printshop
        or ("'" in word and "'" not in suggestion)  # ever'body
        or (len(suggestion) < len(word) and _BRITISH_DOUBLING.search(word))  # targetted
    ):
        return False
    if _letters(word) == _letters(suggestion):
        return True
    # Dialect, old spellings and other languages often differ from English only at the end.
    ours, theirs = word.removesuffix("s"), suggestion.removesuffix("s")
    other_ending = ours.startswith(theirs) or theirs.startswith(ours)
    if inflected or other_ending or standing == Standing.DERIVED:
        return False
    return len(word) >= _LONG or not (heard or may_be_name)


def _letters(word: str) -> list[str]:
    """The same for words that differ only in order, doubling, spacing or a kept silent e."""
    return sorted(_NO_NEW_LETTER.sub("", word))
