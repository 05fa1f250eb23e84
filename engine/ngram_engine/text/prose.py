"""Cutting running text into sentences, words, clitics and punctuation."""

import numpy as np

from ngram_engine.runtime.arrays import I32, U8, U32, Out
from ngram_engine.runtime.kernels import helper, kernel, load_eight
from ngram_engine.text.character_classes import (
    APOSTROPHE,
    CLOSER,
    DIGIT,
    EXTEND,
    IDEOGRAPH,
    NEWLINE,
    SPACE,
    STOP,
    UPPER,
    WIDE_STOP,
)
from ngram_engine.text.spans import CLOSE, OPEN, put


def _packed(words: str) -> np.ndarray:
    return np.array([int.from_bytes(word.encode(), "little") for word in words.split()])


_CLITICS = _packed("s m d re ve ll")
_ABBREVIATIONS = _packed(
    "mr mrs ms dr prof st jr sr mt vs cf al eq approx dept inc ltd corp capt lt sgt gov jan feb "
    "aug sept oct nov pp vol"
)
_ETC = int(_packed("etc")[0])
_UNK = int(_packed("<unk>")[0])
_DOT, _HYPHEN, _COMMA, _COLON, _SLASH, _I, _N, _T = b".-,:/Int"

# What the next word needs, to begin a new sentence.
_NEVER, _CAPITAL, _GAP, _NOTHING = range(4)


@helper
def _folded(data: U8, start: int, stop: int) -> int:
    """A short ASCII word in lower case, as a number; 0 for a long one."""
    if stop - start > 7:
        return 0
    return (load_eight(data, start) | 0x20202020202020) & ((1 << 8 * (stop - start)) - 1)


@helper
def _among(folded: int, words: np.ndarray) -> bool:
    found = False
    for index in range(len(words)):
        found |= words[index] == folded
    return found


@helper
def _next_character(classes: U8, i: int) -> int:
    i += 1
    while classes[i] == EXTEND:
        i += 1
    return i


@helper
def _run_end(classes: U8, i: int) -> int:
    while classes[i] <= EXTEND:
        i += 1
    return i


@helper
def _word_end(data: U8, classes: U8, start: int) -> int:
    """Keeps `well-known`, `o'clock`, `3.14`, `1,000`, `e.g.` and `Dr.` whole; stops at a clitic."""
    part = start
    while True:
        i = _run_end(classes, part)
        if classes[i] == SPACE:
            return i
        byte = data[i]
        if classes[i] == APOSTROPHE:
            after = _next_character(classes, i)
            stop = _run_end(classes, after)
            ending = _folded(data, after, stop)
            if ending == _T and data[i - 1] | 32 == _N:
                return i - 1 if i - 1 > start else stop
            if stop == after or _among(ending, _CLITICS):
                return i
            part = after
        elif byte == _DOT and classes[i + 1] >= EXTEND:
            initial = i - part == 1 and classes[part] <= UPPER
            if part == start:
                initial &= classes[part] == UPPER and data[part] != _I
            else:
                initial &= data[part - 1] == _DOT
            short = initial or _among(_folded(data, start, i), _ABBREVIATIONS)
            return i + (short and data[i + 1] != _DOT)
        else:
            in_word = (byte == _DOT) | (byte == _HYPHEN)
            in_number = (byte == _COMMA) | (byte == _COLON) | (byte == _SLASH)
            digits = (classes[i - 1] == DIGIT) & (classes[i + 1] == DIGIT)
            if not (in_word & (classes[i + 1] < EXTEND)) | (in_number & digits):
                return i
            part = i + 1


@kernel
def split_prose(
    data: U8, classes: U8, size: int, starts: Out[U32], stops: Out[U32], ids: Out[I32]
) -> int:
    """`data[size - 1]` is a line end. See `spans` for the output."""
    count = i = end = 0
    inside = False
    needs = _NEVER
    while i < size:
        kind = classes[i]
        if kind == SPACE:
            i += 1
            continue
        gap = i > end
        ends = kind == NEWLINE
        if needs != _NEVER and kind != STOP and kind != WIDE_STOP:
            if (kind == CLOSER or kind == APOSTROPHE) and not gap:  # noqa: SIM109
                needs = _CAPITAL if needs == _GAP and data[i] != 41 else needs  # "Why?" he said.
            else:
                opens = (kind == UPPER) | (kind == CLOSER) | (kind == IDEOGRAPH)
                ends |= needs == _NOTHING or (gap and (needs == _GAP or opens))
                needs = _NEVER
        if ends and inside:
            count = put(starts, stops, ids, count, end, end, CLOSE)
            inside = False
        if kind == NEWLINE:
            i += 1
            continue
        if not inside:
            count = put(starts, stops, ids, count, i, i, OPEN)
            inside = True
        if kind <= EXTEND:
            end = _word_end(data, classes, i)
        elif load_eight(data, i) & 0xFFFFFFFFFF == _UNK:  # prepared corpora hold it
            end = i + 5
        else:
            end = _next_character(classes, i)
            if kind == APOSTROPHE and _among(_folded(data, end, _run_end(classes, end)), _CLITICS):
                end = _run_end(classes, end)
            else:
                while data[end] == data[i] and data[i] < 128:
                    end += 1
            if kind == WIDE_STOP:
                needs = _NOTHING
            elif kind == STOP:
                trails_off = data[i] == _DOT and end - i > 1
                after_etc = _folded(data, max(i - 3, 0), i) == _ETC
                needs = _CAPITAL if trails_off or after_etc or data[i] == 0xE2 else _GAP
        count = put(starts, stops, ids, count, i, end, 0)
        i = end
    return count
