"""Text to tokens. Each distinct token of a block is normalised and looked up only once."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ngram_engine.runtime.arrays import I32, I64, U8, U32
from ngram_engine.runtime.options import check_fields
from ngram_engine.text import spans
from ngram_engine.text.character_classes import EXTEND, classify
from ngram_engine.text.markers import unmark
from ngram_engine.text.options import TOKENIZER, UNIT
from ngram_engine.text.prose import split_prose
from ngram_engine.text.vocabulary import BOS, EOS, PADDING, RESERVED, Vocabulary

SPACE_TOKEN = "<space>"  # the space, as a character model and its ARPA file spell it
_MARKER_AS_WORD = re.compile(r"^(?=\\*</?s>$)", re.MULTILINE)
_INNER_SPACE = re.compile(rb"[ \t\r\f\v]")
_MARKER_IDS = np.array([BOS, EOS], np.uint32)


@dataclass(frozen=True)
class Tokens:
    """A text's tokens, each sentence between `<s>` and `</s>`."""

    types: U8  # the spelling of each distinct token, as in `Vocabulary.listing`; may repeat
    indices: I32  # of each token in `types`; `spans.OPEN` and `spans.CLOSE` are the markers
    starts: U32  # byte offsets in `data`; a marker is empty
    stops: U32
    data: U8  # the text in UTF-8, padded

    def __len__(self) -> int:
        return len(self.indices)

    def ids(self, vocabulary: Vocabulary, *, add: bool = False) -> U32:
        """The tokens' ids. New words are added to `vocabulary`, or else are `UNK`."""
        by_type = np.concatenate([vocabulary.encode_listing(self.types, add=add), _MARKER_IDS])
        return by_type.take(self.indices)

    def type_words(self) -> list[str]:
        """The list that `indices` points into; it ends with the two markers."""
        return [*self.types.tobytes().decode().split("\n")[:-1], *RESERVED[BOS:]]

    def words(self) -> list[str]:
        words: list[str] = np.array(self.type_words(), object).take(self.indices).tolist()
        return words

    def character_offsets(self, byte_offsets: U32) -> I64:
        """Turn some of `starts` or `stops` into indices of the original string."""
        later_bytes = np.flatnonzero(spans.is_later_byte(self.data))
        return byte_offsets.astype(np.int64) - np.searchsorted(later_bytes, byte_offsets)

    def line_bounds(self) -> I64:
        """Line i holds tokens `bounds[i]` up to `bounds[i + 1]`. Not for a token stream."""
        ends = np.flatnonzero(self.data == ord("\n")).astype(np.uint32)
        return np.concatenate([[0], np.searchsorted(self.starts, ends, "right")])


@dataclass(frozen=True)
class Tokenizer:
    """How text becomes tokens: `prose` or `whitespace`, in units of `word` or `character`."""

    name: Annotated[str, TOKENIZER] = TOKENIZER.default
    unit: Annotated[str, UNIT] = UNIT.default

    def __post_init__(self) -> None:
        check_fields(self)

    def split(self, text: str, *, stream: bool = False) -> Tokens:
        """Tokenise lines of text or, with `stream`, the lines of a token stream."""
        buffer = bytearray(text, "utf-8", "replace")
        if not text.endswith("\n"):
            buffer += b"\n"
        size = len(buffer)
        buffer += bytes(PADDING)
        written = data = np.frombuffer(buffer, np.uint8)
        if not stream and b">" in buffer:
            data = written.copy()
            unmark(data, size)
        prose = self.name == "prose"
        classes = classify(data) if prose else data
        found = spans.room(size)
        if stream:
            count = spans.split_stream(data, size, *found)
        elif prose:
            count = split_prose(data, classes, size, *found)
        else:
            count = spans.split_whitespace(data, size, spans.WHITE_SPACE, *found)
        if self.unit == "character":
            continues = (classes == EXTEND if prose else spans.is_later_byte(data)).view(np.uint8)
            words, found = spans.first(count, *found), spans.room(size)
            count = spans.split_characters(data, continues, *words, *found)
        starts, stops, indices = spans.first(count, *found)
        del found
        types = Vocabulary((), room=min(count // 6, 1 << 16) if self.unit == "word" else 128)
        types.encode_spans(data, starts, stops, indices.view(np.uint32), add=True)
        spelled = np.frombuffer(self.spell(types.listing.tobytes(), stream), np.uint8)
        return Tokens(spelled, indices, starts, stops, written)

    def split_texts(self, texts: Sequence[str]) -> tuple[Tokens, I64]:
        """Tokenise many texts at once. Text i holds tokens `bounds[i]` up to `bounds[i + 1]`."""
        tokens = self.split("\n".join(texts) + "\n")
        bounds = tokens.line_bounds()
        if len(bounds) - 1 != len(texts):
            bounds = bounds[np.cumsum([0, *(text.count("\n") + 1 for text in texts)])]
        return tokens, bounds

    def normalise(self, text: str) -> str:
        if self.name == "whitespace":
            return text
        return unicodedata.normalize("NFC", text.lower()).replace("’", "'")

    def spell(self, listing: bytes, stream: bool = False) -> bytes:
        """Spell the token on each line as a vocabulary does, and so an ARPA file."""
        if self.name == "prose":
            listing = self.normalise(listing.decode()).encode()
        if self.unit == "character":
            listing = _INNER_SPACE.sub(SPACE_TOKEN.encode(), listing)
        elif stream:
            listing = _INNER_SPACE.sub("\N{NO-BREAK SPACE}".encode(), listing)
            if self.name == "prose":  # <S> was a word before it was lower-cased
                listing = re.sub(rb"(?m)^(?=</?s>$)", rb"\\", listing)
        elif b"<s>\n" in listing or b"</s>\n" in listing:
            listing = _MARKER_AS_WORD.sub(r"\\", listing.decode()).encode()
        return listing

    def join(self, words: Sequence[str]) -> str:
        """Tokens as text again."""
        if self.unit == "character":
            return "".join(" " if word == SPACE_TOKEN else word for word in words)
        return re.sub(r"(?<![^ ])\\(?=\\*</?s>( |$))", "", " ".join(words))
