"""Cutting bytes into token spans at white space, at a token stream's lines, or into characters.

Every splitter fills `starts`, `stops` and `ids`, and gives their length. A sentence marker is an
empty span whose id is `OPEN` or `CLOSE`; any other span's id is `WORD` until it is looked up.
"""

from typing import Any

import numpy as np

from ngram_engine.runtime.arrays import I32, U8, U32, Out
from ngram_engine.runtime.kernels import (
    helper,
    index,
    kernel,
    leaf_kernel,
    load_eight,
    trailing_zeros,
    wide,
)

OPEN, CLOSE, WORD = -2, -1, 0
TAB, LINE_FEED, SPACE_BYTE = b"\t\n "
# Sets of separators, with a bit for each byte. A form feed may be part of an ARPA word.
WHITE_SPACE = sum(1 << byte for byte in b" \t\n\r\f\v")
ARPA_SPACE = sum(1 << byte for byte in b" \t\n\r")
LOWER_CASE = 0x20  # the bit that makes an ASCII letter small
FIRST_NON_ASCII = 0x80
_EACH_BYTE = 0x0101010101010101


def as_number(word: str) -> int:
    """A word of up to 7 bytes, as `leading` reads it."""
    return int.from_bytes(word.encode(), "little")


BOS_BYTES, EOS_BYTES = as_number("<s>"), as_number("</s>")


@helper
def leading(data: U8, start: int, length: int) -> int:
    """Up to 7 bytes as one number."""
    return load_eight(data, start) & ((1 << 8 * length) - 1)


@helper
def folded(data: U8, start: int, stop: int) -> int:
    """A short ASCII word in lower case, as a number; 0 for a long one."""
    if stop - start > 7:
        return 0
    return (load_eight(data, start) | LOWER_CASE * _EACH_BYTE) & ((1 << 8 * (stop - start)) - 1)


@helper
def room(size: int) -> tuple[U32, U32, I32]:
    """Arrays for a splitter to fill from `size` bytes."""
    # A sentence is three spans, and takes at least two bytes. Unwritten pages cost nothing.
    length = 3 * size // 2 + 4
    return np.empty(length, np.uint32), np.empty(length, np.uint32), np.empty(length, np.int32)


def first(count: int, starts: U32, stops: U32, ids: I32) -> tuple[U32, U32, I32]:
    """The filled part, copied so that the rest is freed."""
    return starts[:count].copy(), stops[:count].copy(), ids[:count].copy()


@helper
def put(starts: U32, stops: U32, ids: I32, count: int, start: int, stop: int, id_: int) -> int:
    at = index(count)
    starts[at], stops[at], ids[at] = start, stop, id_
    return count + 1


@helper
def is_space(byte: int, separators: int = WHITE_SPACE) -> bool:
    return (byte <= SPACE_BYTE) & (separators >> (byte & 63) & 1 != 0)


@helper
def is_later_byte(byte: Any) -> Any:
    """Whether a byte of UTF-8, or each of an array, continues a character."""
    return byte & 0b1100_0000 == 0b1000_0000


@leaf_kernel
def split_whitespace(
    data: U8, size: int, separators: int, starts: Out[U32], stops: Out[U32], ids: Out[I32]
) -> int:
    """A line is a sentence, unless it is blank. `data[size - 1]` is a line end."""
    count = i = 0
    while i < size:
        if is_space(data[i], separators):
            i += 1
            continue
        count = put(starts, stops, ids, count, i, i, OPEN)
        start = i
        while True:
            # Eight bytes at a time: the lowest flag is the first byte that is a space or lower.
            eight = load_eight(data, i)
            flags = (eight - (SPACE_BYTE + 1) * _EACH_BYTE) & ~eight & _EACH_BYTE << 7
            if not flags:
                i += 8
                continue
            i += trailing_zeros(flags) >> 3
            byte = data[index(i)]
            i += 1
            if is_space(byte, separators):
                if i - 1 > start:
                    count = put(starts, stops, ids, count, start, i - 1, WORD)
                start = i
                if byte == LINE_FEED:
                    break
        count = put(starts, stops, ids, count, stops[count - 1], stops[count - 1], CLOSE)
    return count


@kernel
def split_stream(data: U8, size: int, starts: Out[U32], stops: Out[U32], ids: Out[I32]) -> int:
    """A line is a token, and `<s>` and `</s>` bound sentences. One that is left out is supplied."""
    count = i = 0
    inside = False
    while i < size:
        if is_space(data[i]):
            i += 1
            continue
        start = stop = i
        while data[i] != LINE_FEED:
            i += 1
            stop = stop if is_space(data[i - 1]) else i
        opens = stop - start == 3 and leading(data, start, 3) == BOS_BYTES
        closes = stop - start == 4 and leading(data, start, 4) == EOS_BYTES
        if inside and (opens or closes):
            count = put(starts, stops, ids, count, start, start, CLOSE)
            inside = False
        if not inside and not closes:
            count = put(starts, stops, ids, count, start, start, OPEN)
            inside = True
        if not opens and not closes:
            count = put(starts, stops, ids, count, start, stop, WORD)
    if inside:
        count = put(starts, stops, ids, count, size - 1, size - 1, CLOSE)
    return count


@leaf_kernel
def split_characters(
    data: Out[U8],
    continues: U8,
    word_starts: U32,
    word_stops: U32,
    word_ids: I32,
    starts: Out[U32],
    stops: Out[U32],
    ids: Out[I32],
) -> int:
    """Cut words into characters. A gap between two words becomes one space, in `data` too."""
    count = 0
    for word in range(len(word_ids)):
        i, stop = wide(word_starts[word]), wide(word_stops[word])
        if word_ids[word] != WORD:
            count = put(starts, stops, ids, count, i, i, word_ids[word])
            continue
        gap = wide(word_stops[word - 1])
        if gap < i and word_ids[word - 1] == WORD:
            data[gap] = SPACE_BYTE
            count = put(starts, stops, ids, count, gap, gap + 1, WORD)
        while i < stop:
            start = i
            i += 1
            while i < stop and continues[i]:
                i += 1
            count = put(starts, stops, ids, count, start, i, WORD)
    return count
