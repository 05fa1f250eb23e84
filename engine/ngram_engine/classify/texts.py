"""Many documents as one array of ids."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from ngram_engine.runtime.arrays import I64, U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import is_token_stream
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.passages import batches
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import EOS, RESERVED, Vocabulary

_MOST_TOKENS = (1 << 32) - 1  # counting numbers them in 32 bits
PIECE = 1 << 19  # characters tokenised at once


@dataclass(frozen=True)
class Encoded:
    ids: U32
    bounds: I64  # text i is ids[bounds[i] : bounds[i + 1]]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def select(self, texts: I64) -> U32:
        """The ids of some texts, one after another."""
        spans = zip(self.bounds[texts].tolist(), self.bounds[texts + 1].tolist(), strict=True)
        return np.concatenate([self.ids[:0], *(self.ids[start:stop] for start, stop in spans)])

    def parts(self, tokens: int) -> Iterator[tuple["Encoded", int]]:
        """Runs of whole sentences, each with the number of its first text. A text can span two."""
        ends = np.flatnonzero(self.ids == EOS) + 1
        start = 0
        while start < len(self.ids):
            stop = ends[min(int(np.searchsorted(ends, start + tokens)), len(ends) - 1)]
            first = int(np.searchsorted(self.bounds, start, "right")) - 1
            bounds = self.bounds[first : np.searchsorted(self.bounds, stop) + 1]
            yield Encoded(self.ids[start:stop], bounds.clip(start, stop) - start), first
            start = stop


def cut_anywhere(text: str | Iterable[str], size: int = PIECE) -> Iterator[str]:
    """A text, or its chunks, in pieces of at most `size`: cut at a line end, or else a space."""
    rest = ""
    for chunk in [text] if isinstance(text, str) else text:
        rest, start = rest + chunk, 0
        while len(rest) - start > size:
            near = start + size // 2, start + size
            stop = rest.rfind("\n", *near) + 1 or rest.rfind(" ", *near) + 1 or start + size
            yield rest[start:stop]
            start = stop
        rest = rest[start:]
    yield rest


def as_texts(texts: Iterable[object]) -> list[str]:
    """The texts as a list, in which a missing value (None, NaN) is a blank text."""
    if isinstance(texts, str):
        return [texts]
    return [text if isinstance(text, str) else _missing(text) for text in texts]


def is_missing(value: object) -> bool:
    return str(value) in ("None", "nan", "<NA>")  # as Python, NumPy and pandas print it


def _missing(value: object) -> str:
    if is_missing(value):
        return ""
    cause = f"texts must be strings, and one is of the type {type(value).__name__}."
    raise NgramError(cause, "Give one column of text, or convert each with str().")


def canonical(text: str) -> str:
    """One spelling for texts that look the same."""
    return normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def as_lines(text: str) -> str:
    """A token stream as a sentence a line; any other text as it is."""
    return stream_lines(text) if is_token_stream(text) else text


def stream_lines(stream: str) -> str:
    tokenizer = Tokenizer("whitespace")
    words = tokenizer.split(stream, stream=True).words()
    ends = [at for at, word in enumerate(words) if word == RESERVED[EOS]]
    return "".join(tokenizer.join(words[a + 2 : b]) + "\n" for a, b in pairwise([-1, *ends]))


def _cut_between_lines(text: str) -> Iterator[str]:
    start = 0
    while stop := text.find("\n", start + PIECE) + 1:
        yield text[start:stop]
        start = stop
    yield text[start:]


def encode_texts(
    texts: Sequence[str],
    tokenizer: Tokenizer,
    vocabulary: Vocabulary,
    *,
    add: bool = False,
    progress: Progress = silent,
) -> Encoded:
    """Tokenise on all cores."""
    pieces: list[str] = []
    last_pieces = [0]
    for text in texts:
        pieces += [text] if len(text) <= PIECE else _cut_between_lines(text)
        last_pieces.append(len(pieces))
    ids, lengths, done = [np.empty(0, np.uint32)], [np.zeros(1, np.int64)], 0
    for tokens, bounds in map_parts(tokenizer.split_texts, batches(pieces, PIECE)):
        ids.append(tokens.ids(vocabulary, add=add))
        lengths.append(np.diff(bounds))
        done += len(bounds) - 1
        progress(Step(f"Reading {tokenizer.unit}s", done, len(pieces), "documents"))
    if sum(map(len, ids)) > _MOST_TOKENS:
        cause = f"the documents hold more than {_MOST_TOKENS:,} {tokenizer.unit}s."
        raise NgramError(cause, "Train on a sample of them.")
    return Encoded(np.concatenate(ids), np.cumsum(np.concatenate(lengths))[last_pieces])
