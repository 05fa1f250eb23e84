"""What each byte of UTF-8 text is to the prose tokenizer."""

import sys
import unicodedata

import numpy as np

from ngram_engine.runtime.arrays import U8, Out
from ngram_engine.runtime.kernels import kernel, wide
from ngram_engine.text.spans import FIRST_NON_ASCII

# Up to EXTEND a class can be part of a word. EXTEND is a combining mark, or a character's later
# bytes: either way it stays with what precedes it.
UNKNOWN, LOWER, UPPER, DIGIT, EXTEND, SPACE, NEWLINE, IDEOGRAPH = range(8)
APOSTROPHE, CLOSER, STOP, WIDE_STOP, SYMBOL, _WANTED = range(8, 14)
_LEADS_THREE, _LEADS_FOUR = 0xE0, 0xF0  # the least first byte of so long a character

_BY_CHARACTER = {
    "\n": NEWLINE,
    "_": LOWER,
    **dict.fromkeys("\u200b\ufeff", SPACE),
    **dict.fromkeys("'’", APOSTROPHE),
    **dict.fromkeys('"*“»«', CLOSER),
    **dict.fromkeys(".!?…؟۔", STOP),
    **dict.fromkeys("。！？।॥", WIDE_STOP),  # end a sentence with no space after them
}
_BY_CATEGORY = {
    **dict.fromkeys(["Lu", "Lt"], UPPER),
    **dict.fromkeys(["Ll", "Lm", "Lo"], LOWER),
    **dict.fromkeys(["Nd", "Nl", "No"], DIGIT),
    **dict.fromkeys(["Mn", "Mc", "Me", "Cf"], EXTEND),
    **dict.fromkeys(["Zs", "Zl", "Zp", "Cc"], SPACE),
    **dict.fromkeys(["Pe", "Pf"], CLOSER),
}
_BY_NAME = {
    # Written without spaces, so each character is a token.
    ("CJK ", "HIRAGANA L", "KATAKANA L", "HALFWIDTH KATAKANA L", "KATAKANA-HIRAGANA P"): IDEOGRAPH,
    ("HANGUL JUNGSEONG", "HANGUL JONGSEONG", "EMOJI MODIFIER"): EXTEND,
}

# Filled as characters are met: classifying all of Unicode would take a third of a second.
CLASS_TABLE = np.full(sys.maxunicode + 1, UNKNOWN, np.uint8)


def _class_of(character: str) -> int:
    name = unicodedata.name(character, "")
    for prefixes, found in _BY_NAME.items():
        if name.startswith(prefixes):
            return found
    by_category = _BY_CATEGORY.get(unicodedata.category(character), SYMBOL)
    return _BY_CHARACTER.get(character, by_category)


CLASS_TABLE[:FIRST_NON_ASCII] = [_class_of(chr(code)) for code in range(FIRST_NON_ASCII)]


def classify(data: U8) -> U8:
    """The class of each byte of padded `data`."""
    classes = np.empty_like(data)
    while not classify_known(data, CLASS_TABLE, classes):
        for code in np.flatnonzero(CLASS_TABLE == _WANTED).tolist():
            CLASS_TABLE[code] = _class_of(chr(code))
    return classes


@kernel
def classify_known(data: U8, table: Out[U8], classes: Out[U8]) -> bool:
    """False if characters were met that are not in `table` yet; they are marked there."""
    complete = True
    i = 0
    while i < len(data):
        lead = wide(data[i])
        if lead < FIRST_NON_ASCII:
            classes[i] = table[lead]
            i += 1
            continue
        length = 2 + (lead >= _LEADS_THREE) + (lead >= _LEADS_FOUR)
        code = lead & (0xFF >> (length + 1))
        for later in range(1, length):
            code = code << 6 | data[i + later] & 0x3F
        found = table[code]
        if found == UNKNOWN or found == _WANTED:  # noqa: SIM109
            table[code] = _WANTED
            complete = False
        classes[i] = found
        for later in range(1, length):
            classes[i + later] = SPACE if found == SPACE else EXTEND
        i += length
    return complete
