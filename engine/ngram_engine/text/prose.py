"""Cutting running text into sentences, words, clitics and punctuation."""

import numpy as np

from ngram_engine.runtime.arrays import I32, U8, U32, Out
from ngram_engine.runtime.kernels import helper, kernel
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
from ngram_engine.text.spans import (
    CLOSE,
    FIRST_NON_ASCII,
    LOWER_CASE,
    OPEN,
    WORD,
    as_number,
    folded,
    leading,
    put,
)

_CLITICS = np.array([as_number(word) for word in ("s", "m", "d", "re", "ve", "ll")])
_SHORTENED = (
    "mr mrs ms dr prof st jr sr mt vs cf al eq approx dept inc ltd corp capt lt sgt gov jan feb "
    "aug sept oct nov pp vol"
)
_ABBREVIATIONS = np.array([as_number(word) for word in _SHORTENED.split()])
_ETC, _UNK, _ELLIPSIS = as_number("etc"), as_number("<unk>"), as_number("…")
_DOT, _HYPHEN, _COMMA, _COLON, _SLASH, _BRACKET, _I, _N, _T = b".-,:/)Int"

# What the next word needs, to begin a new sentence.
_NEVER, _CAPITAL, _GAP, _NOTHING = range(4)


@helper
def _among(word: int, words: np.ndarray) -> bool:
    found = False
    for index in range(len(words)):
        found |= words[index] == word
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
            ending = folded(data, after, stop)
            if ending == _T and data[i - 1] | LOWER_CASE == _N:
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
            short = initial or _among(folded(data, start, i), _ABBREVIATIONS)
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
                if needs == _GAP and data[i] != _BRACKET:
                    needs = _CAPITAL  # "Why?" he said.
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
        elif leading(data, i, 5) == _UNK:  # prepared corpora hold it
            end = i + 5
        else:
            end = _next_character(classes, i)
            if kind == APOSTROPHE and _among(folded(data, end, _run_end(classes, end)), _CLITICS):
                end = _run_end(classes, end)
            else:
                while data[end] == data[i] and data[i] < FIRST_NON_ASCII:
                    end += 1
            if kind == WIDE_STOP:
                needs = _NOTHING
            elif kind == STOP:
                trails_off = (data[i] == _DOT and end - i > 1) or leading(data, i, 3) == _ELLIPSIS
                after_etc = folded(data, max(i - 3, 0), i) == _ETC
                needs = _CAPITAL if trails_off or after_etc else _GAP
        count = put(starts, stops, ids, count, i, end, WORD)
        i = end
    return count
