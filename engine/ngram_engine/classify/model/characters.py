"""Texts straight to character ids. The tokenizer gives the same, at several times the cost."""

from collections.abc import Sequence

import numpy as np

from ngram_engine.runtime.arrays import I64, U8, U32, Out
from ngram_engine.runtime.kernels import helper, index, kernel, wide
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.markers import unmark
from ngram_engine.text.spans import LINE_FEED, SPACE_BYTE, is_space
from ngram_engine.text.tokenizer import SPACE_TOKEN, Tokenizer
from ngram_engine.text.vocabulary import BOS, EOS, PADDING, Vocabulary

CHARACTERS = Tokenizer("whitespace", "character")
_ASCII = 128


def ids_by_code(vocabulary: Vocabulary) -> U32:
    """Each character's id, by its code point. The last is that of all higher ones."""
    words = (" " if word == SPACE_TOKEN else word for word in vocabulary.words())
    ids = {ord(word): number for number, word in enumerate(words) if len(word) == 1}
    table = np.zeros(max([_ASCII, *ids]) + 2, np.uint32)
    table[list(ids)] = list(ids.values())
    return table


def character_ids(texts: Sequence[str], table: U32) -> tuple[U32, I64]:
    """Text i has the ids `bounds[i]` up to `bounds[i + 1]`."""
    encoded = [text.encode("utf-8", "replace") for text in texts]
    buffer = bytearray(b"\n").join([*encoded, bytes(PADDING)])
    data, bounds = np.frombuffer(buffer, np.uint8), bounds_of([len(text) + 1 for text in encoded])
    if b"s>" in buffer:
        unmark(data, len(data) - PADDING)
    ids = np.empty(2 * len(data), np.uint32)
    _read_texts(data, table, ids, bounds)
    return ids[: bounds[-1]], bounds


@helper
def read_characters(data: U8, table: U32, ids: U32) -> int:
    """`data` ends with a line end. Each line that is not blank is a sentence."""
    count, i, size = index(0), index(0), index(len(data))
    while i < size:
        if is_space(data[i]):
            i += index(1)
            continue
        ids[count], after_space = BOS, False
        count += index(1)
        while data[i] != LINE_FEED:
            code, length = wide(data[i]), 1
            if code >= _ASCII:
                length = 2 + (code >= 0xE0) + (code >= 0xF0)
                code &= 0xFF >> (length + 1)
                for later in range(1, length):
                    code = code << 6 | data[i + index(later)] & 0x3F
            space = is_space(code)
            ids[count] = table[index(SPACE_BYTE if space else min(code, len(table) - 1))]
            count += index(not (space & after_space))
            i, after_space = i + index(length), space
        count -= index(after_space)
        ids[count] = EOS
        count += index(1)
    return wide(count)


@kernel
def _read_texts(data: U8, table: U32, ids: Out[U32], bounds: Out[I64]) -> None:
    """`bounds` comes in bytes, and leaves in ids."""
    start = 0
    for text in range(1, len(bounds)):
        stop, used = bounds[text], bounds[text - 1]
        bounds[text] = used + read_characters(data[start:stop], table, ids[used:])
        start = stop
