"""CMU's general English trigram model, read from PocketSphinx's binary file into our own trie.

The file holds three tables of quantised values, the unigrams, two levels of bit-packed records and
the words. Its trie runs backwards: an n-gram lies under its last word. Logs are in base 1.0001.
"""

import math
import struct
from pathlib import Path

import numpy as np

from ngram_engine.models import Assembly, Entries, LanguageModel
from ngram_engine.runtime.array_file import require
from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import UNK, Vocabulary

_HEADER = struct.Struct("<20s3I4x")
_MAGIC = b"Trie Language Model\x03"
_UNIGRAM = np.dtype([("prob", "<f4"), ("backoff", "<f4"), ("first", "<u4")])
_QUANTISED = 16  # bits
_TO_LOG10 = np.float32(math.log10(1.0001))
_UNKNOWN_LOG_PROB = -7.5  # the file has no <unk>; this is about what its rarest words have


class _Records:
    """Records of `sum(widths)` bits each, with one to spare and eight bytes of padding."""

    def __init__(self, data: bytes, offset: int, count: int, *widths: int) -> None:
        size = ((count + 1) * sum(widths) + 7) // 8
        self._at_byte = np.ndarray(size, "<i8", data, offset, (1,))
        self._widths = widths
        self.end = offset + size + 8

    def field(self, index: int, count: int) -> I64:
        bits = np.arange(count) * sum(self._widths) + sum(self._widths[:index])
        return np.asarray(self._at_byte[bits >> 3] >> (bits & 7) & (1 << self._widths[index]) - 1)


def read_sphinx(path: Path, progress: Progress) -> LanguageModel:
    with blaming(path):
        data = path.read_bytes()
    try:
        return _read(data, path, progress)
    except (ValueError, IndexError, struct.error) as error:
        remedy = "Install pocketsphinx again."
        raise NgramError("this is not the expected model.", remedy, path=path) from error


def _read(data: bytes, path: Path, progress: Progress) -> LanguageModel:
    magic, words, pairs, triples = _HEADER.unpack_from(data)
    require(magic == _MAGIC)
    tables = np.frombuffer(data, "<f4", 3 << _QUANTISED, _HEADER.size).reshape(3, -1) * _TO_LOG10
    unigrams = np.frombuffer(data, _UNIGRAM, words + 1, _HEADER.size + tables.nbytes)
    offset, word_bits = _HEADER.size + tables.nbytes + unigrams.nbytes, words.bit_length()
    middle = _Records(data, offset, pairs, word_bits, _QUANTISED, _QUANTISED, triples.bit_length())
    top = _Records(data, middle.end, triples, word_bits, _QUANTISED)
    require(struct.unpack_from("<I", data, top.end) == (len(data) - top.end - 4,))
    vocabulary = Vocabulary()
    ids = vocabulary.encode(data[top.end + 4 : -1].decode().split("\0"), add=True)

    assembly = Assembly(vocabulary, path, progress)
    log_probs = np.append(unigrams["prob"][:-1] * _TO_LOG10, _UNKNOWN_LOG_PROB)
    backoffs = np.append(unigrams["backoff"][:-1] * _TO_LOG10, 0)
    assembly.add(Entries(np.append(ids, np.uint32(UNK))[:, None], log_probs, backoffs))

    progress(Step("Reading the English model", 1, 3))
    pairs = int(unigrams["first"][-1])  # the header counts a few that are not there
    last = np.repeat(ids, np.diff(unigrams["first"]))
    rows = np.column_stack([ids[middle.field(0, pairs)], last])
    assembly.add(
        Entries(rows, tables[0][middle.field(2, pairs)], tables[1][middle.field(1, pairs)])
    )

    progress(Step("Reading the English model", 2, 3))
    rows = np.repeat(rows, np.diff(middle.field(3, pairs + 1)), axis=0)
    rows = np.column_stack([ids[top.field(0, len(rows))], rows])
    assembly.add(Entries(rows, tables[2][top.field(1, len(rows))], np.zeros(len(rows), "f")))
    return assembly.model(Tokenizer("whitespace"))
