"""Whether a word opens with the sound of a vowel, which decides between `a` and `an`."""

import re
from enum import IntFlag
from pathlib import Path

import numpy as np

from ngram_engine.runtime.arrays import U8
from ngram_engine.spell.lexicon.known_words import Lexicon


class Opening(IntFlag):
    VOWEL = 1
    CONSONANT = 2
    EITHER = 3


_VOWEL_NAMES = "aefhilmnorsx"  # the letters whose names open with a vowel
_MUTE_FOR_SOME = re.compile("histori|hotel|herb|homage|hypothe|heroic|habitual|horr[ei]")
_VOWEL = re.compile(r"[ai]|e[^uw]|o(?!n[ce])|un[^aei]|uni[mn]|u[pm][^aeiou]")
_CONSONANT = re.compile(r"[bcdgjkpqtvwz]|y[aeiou]|[flmnrs][aeiou]|s[chklmnptw][aeiour]|us[ae]")
_NUMBER_WITH_VOWEL = re.compile(r"8|1[18](?!\d)")
_YEAR_OR_LARGE = re.compile(r"1[18]\d\d|0")


def read_openings(pronunciations: Path, lexicon: Lexicon) -> U8:
    """By lexicon id; 0 where CMU's dictionary lacks the word."""
    rows = re.findall(r"(?m)^([a-z']+)(?:\(\d\))? (\w)", pronunciations.read_text("utf-8"))
    sounds = [Opening.VOWEL if sound in "AEIOU" else Opening.CONSONANT for _, sound in rows]
    openings = np.zeros(len(lexicon.log_probs), np.uint8)
    np.bitwise_or.at(openings, lexicon.ids(word for word, _ in rows), np.array(sounds, np.uint8))
    openings[0] = 0
    return openings


def opening_of(word: str, listed: int, *, may_be_initials: bool) -> Opening:
    """`listed` is what the dictionary says. Whatever is in doubt may open either way."""
    if word[0].isdigit():
        if _YEAR_OR_LARGE.match(word):
            return Opening.EITHER
        return Opening.VOWEL if _NUMBER_WITH_VOWEL.match(word) else Opening.CONSONANT
    if not word.isascii() or not word[0].isalpha() or _MUTE_FOR_SOME.match(word):
        return Opening.EITHER
    spelled_out = Opening.VOWEL if word[0] in _VOWEL_NAMES else Opening.CONSONANT
    if not re.search("[aeiouy]", word[1:]) and not listed:
        # `HTTP` can only be spelled out, but `cfg` stands for a word and `SQL` has become one.
        return (
            spelled_out if may_be_initials or spelled_out == Opening.CONSONANT else Opening.EITHER
        )
    as_word = Opening(listed) or _by_spelling(word)
    return as_word | spelled_out if may_be_initials else as_word


def _by_spelling(word: str) -> Opening:
    if _VOWEL.match(word):
        return Opening.VOWEL
    return Opening.CONSONANT if _CONSONANT.match(word) else Opening.EITHER
