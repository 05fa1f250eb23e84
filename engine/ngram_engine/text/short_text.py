"""One short text to ids in microseconds, where `Tokenizer.split` would spend all in setting up.

`spell_out` gives the tokens as bytes, spelled as a vocabulary spells them and with spaces between.
`ids_of` looks them up, inside whatever kernel goes on to use them.
"""

import numpy as np

from ngram_engine.runtime.arrays import I64, U8, U32, Out
from ngram_engine.runtime.kernels import helper, indices, kernel
from ngram_engine.text import spans
from ngram_engine.text.character_classes import CLASS_TABLE, EXTEND, classify_known
from ngram_engine.text.prose import split_prose
from ngram_engine.text.spans import LINE_FEED
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import PADDING, UNK, intern_spans

SHORT = 2000  # characters; a longer text gains nothing here


def spell_out(tokenizer: Tokenizer, text: str) -> bytes:
    """The tokens of `tokenizer.split(text)`, markers included. A blank text is `<s> </s>`."""
    if ">" not in text or "s>" not in text:  # one character is found far sooner than two
        prose, characters = tokenizer.name == "prose", tokenizer.unit == "character"
        if not prose and not characters and "\n" not in text:
            return f"<s> {text} </s>".encode("utf-8", "replace")
        listing = _list_tokens(text.encode("utf-8", "replace"), prose, characters, CLASS_TABLE)
        if spelled := tokenizer.spell(listing.tobytes()):
            return b"<s> %b </s>" % spelled[:-2].replace(b"\n\n", b" </s> <s> ")
    return " ".join(tokenizer.split(text).words()).encode() or b"<s> </s>"


@helper
def _as_line(text: bytes) -> U8:
    """Padded, and with a line end."""
    data = np.zeros(len(text) + 1 + PADDING, np.uint8)
    for i in range(len(text)):
        data[i] = text[i]
    data[len(text)] = LINE_FEED
    return data


@kernel
def _list_tokens(text: bytes, prose: bool, characters: bool, class_table: Out[U8]) -> U8:
    """A token on each line, and an empty line after each sentence.

    Gives nothing if a character has no class yet.
    """
    data, size = _as_line(text), len(text) + 1
    classes = np.empty_like(data)
    starts, stops, kinds = spans.room(size)
    if not prose:
        count = spans.split_whitespace(data, size, spans.WHITE_SPACE, starts, stops, kinds)
    elif classify_known(data, class_table, classes):
        count = split_prose(data, classes, size, starts, stops, kinds)
    else:
        return data[:0]
    if characters:
        for i in range(len(data)):
            classes[i] = classes[i] == EXTEND if prose else spans.is_later_byte(data[i])
        words = starts[:count], stops[:count], kinds[:count]
        starts, stops, kinds = spans.room(size)
        count = spans.split_characters(data, classes, *words, starts, stops, kinds)
    listing, end = np.empty(size + count, np.uint8), 0
    for token in range(count):
        for i in indices(starts[token], stops[token]):
            listing[end] = data[i]
            end += 1
        listing[end] = LINE_FEED
        end += kinds[token] != spans.OPEN
    return listing[:end]


@helper
def ids_of(tokens: bytes, slots: U32, keys: I64, offsets: U32, words: U8) -> U32:
    """The ids of tokens between white space. The arrays are those of `Vocabulary.table`."""
    data, size = _as_line(tokens), len(tokens) + 1
    starts, stops, kinds = spans.room(size)
    count = 0
    for span in range(spans.split_whitespace(data, size, spans.WHITE_SPACE, starts, stops, kinds)):
        starts[count], stops[count] = starts[span], stops[span]
        count += kinds[span] == spans.WORD
    ids, batch = np.full(count, UNK, np.uint32), np.empty(count + 1, np.int64)
    table = slots, keys, offsets, words
    intern_spans(data, starts[:count], stops[:count], ids, 0, False, 0, *table, batch)
    return ids
