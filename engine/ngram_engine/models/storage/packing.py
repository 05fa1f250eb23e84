"""A model in few bytes: quantised, as small whole numbers, and compressed.

Opening unpacks it into the usual arrays, so there is one scorer. Each n-gram stores its odds
against the mass that its context leaves over. Any odds give a context that sums to 1, so rounding
them is safe, and back-off weights need not be stored at all.
"""

import zlib
from functools import partial

import numpy as np

from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models.model.language_model import LanguageModel, Packed
from ngram_engine.models.model.normalising import LEAST_PROBABILITY, normalise, probabilities
from ngram_engine.runtime.array_file import Arrays, require, vector
from ngram_engine.runtime.arrays import F32, U8, U32
from ngram_engine.runtime.parallel import map_long_parts
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary

_LARGEST_LOG_ODDS = 8  # code 0; each next code is one step lower
_WORD_STEP = 0.01  # words are few and every score rests on them, so they get a fine step
_BYTES = 4  # of a number, before it is compressed


def pack(
    vocabulary: Vocabulary, trie: Trie, probs: list[F32], step: float, progress: Progress
) -> Packed:
    """`step` is the distance between two codes, in log10."""

    def pack_level(k: int, _: Progress) -> Arrays:
        level = trie.levels[k]
        if k == 0:
            listing = np.frombuffer(zlib.compress(vocabulary.listing.data), np.uint8)
            return {"vocabulary": listing, "odds1": _compress(_codes(probs[0], _WORD_STEP))}
        leftover = np.maximum(1 - level.sum_children(probs[k]), 10.0**-_LARGEST_LOG_ODDS)
        return {
            f"children{k + 1}": _compress(np.diff(level.offsets)),
            f"gaps{k + 1}": _compress(_gaps(level, trie.levels[k - 1])),
            f"odds{k + 1}": _compress(_codes(probs[k] / level.to_children(leftover), step)),
        }

    parts = map_long_parts(pack_level, range(trie.order), Step("Packing", unit="orders"), progress)
    return Packed(trie.order, step, {name: part[name] for part in parts for name in part})


def unpack(packed: Packed, tokenizer: Tokenizer, progress: Progress) -> LanguageModel:
    """Inside `read_arrays`, a fault in the arrays is reported as a damaged file."""
    order, step, arrays = packed
    require(0 < step <= 1)
    vocabulary = Vocabulary.from_saved(_inflate(vector(arrays, "vocabulary", np.uint8)))
    names = [name for name in arrays if name != "vocabulary"]
    inflate = partial(_decompress, arrays)
    numbers = dict(
        zip(names, map_long_parts(inflate, names, Step("Unpacking"), progress), strict=True)
    )
    levels = [Level.of_words(len(vocabulary))]
    probs = [_odds(vector(numbers, "odds1", np.uint32, len(vocabulary)), _WORD_STEP)]
    for k in range(2, order + 1):
        progress(Step("Unpacking", k - 1, order, "orders"))
        children = vector(numbers, f"children{k}", np.uint32, levels[-1].size)
        size = int(children.sum(dtype=np.int64))
        level = _level(children, vector(numbers, f"gaps{k}", np.uint32, size), levels[-1])
        odds = _odds(vector(numbers, f"odds{k}", np.uint32, size), step)
        odds /= np.repeat((1 + level.sum_children(odds)).astype(np.float32), children)
        levels.append(level.checked())
        probs.append(odds)
    trie = Trie(levels)
    return LanguageModel(
        vocabulary, tokenizer, trie, *normalise(trie, probs, progress), packed=packed
    )


def _codes(odds: np.ndarray, step: float) -> U32:
    logs = np.minimum(np.log10(np.maximum(odds, LEAST_PROBABILITY)), _LARGEST_LOG_ODDS)
    codes: U32 = np.rint((_LARGEST_LOG_ODDS - logs) / step).astype(np.uint32)
    return codes


def _odds(codes: U32, step: float) -> F32:
    logs = _LARGEST_LOG_ODDS - codes.astype(np.float32) * np.float32(step)
    return probabilities(logs)


def _gaps(level: Level, below: Level) -> U32:
    """The children of `a b` are some of those of `b`. A gap is how many of them are passed over."""
    expected = np.roll(level.suffixes, 1) + np.uint32(1)
    has_children = np.flatnonzero(np.diff(level.offsets))
    expected[level.offsets[has_children]] = below.offsets.take(below.suffixes[has_children])
    return level.suffixes - expected


def _level(children: U32, gaps: U32, below: Level) -> Level:
    """Undo `_gaps`. The running sums wrap round at 2^32, and their differences are still right."""
    offsets, strides = (np.zeros(len(each) + 1, np.uint32) for each in (children, gaps))
    np.cumsum(children, out=offsets[1:])
    np.cumsum(gaps + np.uint32(1), out=strides[1:])
    bases = below.offsets.take(below.suffixes) - strides.take(offsets[:-1]) - np.uint32(1)
    return Level(offsets, np.repeat(bases, children) + strides[1:])


def _compress(numbers: U32) -> U8:
    """All the lowest bytes first, then the next: each plane has its own, simple statistics."""
    planes = numbers.view(np.uint8).reshape(-1, _BYTES).T
    deflate = zlib.compressobj(memLevel=9, strategy=zlib.Z_RLE)
    pieces = [deflate.compress(plane.tobytes()) + deflate.flush(zlib.Z_BLOCK) for plane in planes]
    return np.frombuffer(b"".join([*pieces, deflate.flush()]), np.uint8)


def _decompress(arrays: Arrays, name: str, _: Progress) -> U32:
    planes = _inflate(vector(arrays, name, np.uint8)).reshape(_BYTES, -1)
    numbers: U32 = planes[0].astype(np.uint32)
    for place, plane in enumerate(planes[1:], 1):
        if plane.any():
            numbers |= plane.astype(np.uint32) << 8 * place
    return numbers


def _inflate(data: U8) -> U8:
    try:
        return np.frombuffer(zlib.decompress(data.data), np.uint8)
    except zlib.error as error:
        raise ValueError from error
