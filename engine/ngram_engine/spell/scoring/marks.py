"""A word as two numbers, a hash and a class, which are all that patterns know of it."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import U8, U32
from ngram_engine.spell.documents.words import is_punctuation
from ngram_engine.spell.scoring.windows import Speller
from ngram_engine.spell.scoring.word_classes import CLASSES
from ngram_engine.text.vocabulary import RESERVED

WORD, CLASS = range(2)  # the columns of an array of marks
CODE = "<code>"
_RARE = -6.3  # log10 probability; the model has too little of such a word's company to class it
_ENDING = re.compile(r"(?:'s|(?<![sui])s|ed|ing|ly|ble|al|ic|ive|ize)$")
# These have a class each, after the model's. The last two are for all other marks and words.
_SPECIAL = (
    *(*RESERVED[1:], CODE, ",", ".", ":", ";", "(", ")", '"', "?", "!"),
    *("-'s", "-s", "-ed", "-ing", "-ly", "-ble", "-al", "-ic", "-ive", "-ize", "*", "-"),
)
_NUMBERS = {symbol: number for number, symbol in enumerate(_SPECIAL, CLASSES)}
MARKED_CLASSES = CLASSES + len(_SPECIAL)


def hashes(words: Sequence[str]) -> U32:
    """All numbers are one word."""
    encoded = (b"0" if word[:1].isdigit() else word.encode(errors="replace") for word in words)
    return np.fromiter(map(zlib.crc32, encoded), np.uint32, len(words))


class Marker(NamedTuple):
    speller: Speller
    classes: U8  # by the speller's word ids

    def marks(self, words: Sequence[str]) -> U32:
        """A row for each of these lower-case words."""
        last = self.speller.last_ids(words)
        classes = self.classes[last].astype(np.uint32)
        unsure = (last < len(RESERVED)) | (self.speller.model.log_probs[0][last] < _RARE)
        classes[unsure] = [_special_class(words[at]) for at in np.flatnonzero(unsure).tolist()]
        return np.column_stack([hashes(words), classes])


def _special_class(word: str) -> int:
    if word in _NUMBERS:
        return _NUMBERS[word]
    if ending := _ENDING.search(word):
        return _NUMBERS["-" + ending[0]]
    return _NUMBERS["*" if is_punctuation(word) else "-"]
