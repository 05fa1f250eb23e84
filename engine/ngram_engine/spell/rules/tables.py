"""Reading the three count tables of a bigram model."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_engine.models import FREQUENCIES, GOOD_TURING, NGRAMS
from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text.files import StrPath, read_blocks
from ngram_engine.text.vocabulary import Vocabulary

_WORD, _COUNT, _REAL = rb"\S++", rb"\d{1,10}+", rb"\d{1,20}(?:\.\d*)?(?:[eE][-+]?\d\d?)?"
_ROWS = re.compile(rb"(?:.*+\n?){1,8192}+")  # few enough that their strings take little memory
_WRITE_AGAIN = "Write the count tables again, for bigrams."


class Tables(NamedTuple):
    vocabulary: Vocabulary
    bigrams: I64  # rising, each as `first << 32 | second`
    counts: I64
    frequencies: dict[int, int]  # C -> N_C
    good_turing: dict[int, float]  # C -> C*, from C = 0


def read_tables(folder: StrPath) -> Tables:
    vocabulary, parts = Vocabulary(), [np.empty((2, 0), np.int64)]
    for *words, counts in _columns(Path(folder, NGRAMS), _WORD, _WORD, _COUNT):
        listings = (np.frombuffer(b"\n".join([*column, b""]), np.uint8) for column in words)
        firsts, seconds = (vocabulary.encode_listing(each, add=True) for each in listings)
        parts.append(np.array([firsts.astype(int) << 32 | seconds, list(map(int, counts))], int))
    rows = np.hstack(parts)
    bigrams, counts = rows[:, np.argsort(rows[0])]
    frequencies = {int(c): int(n) for c, n in _pairs(Path(folder, FREQUENCIES), _COUNT)}
    adjusted = {int(c): float(value) for c, value in _pairs(Path(folder, GOOD_TURING), _REAL)}
    counted = dict(np.column_stack(np.unique(counts, return_counts=True)).tolist())
    distinct = len(bigrams) and np.diff(bigrams).all()
    if not distinct or counted != frequencies or {0, *frequencies} - adjusted.keys():
        raise NgramError("the three files do not agree.", _WRITE_AGAIN, path=folder)
    return Tables(vocabulary, bigrams, counts, frequencies, adjusted)


def _pairs(path: Path, value: bytes) -> Iterator[tuple[bytes, bytes]]:
    for counts, values in _columns(path, _COUNT, value):
        yield from zip(counts, values, strict=True)


def _columns(path: Path, *fields: bytes) -> Iterator[list[list[bytes]]]:
    """Some rows at a time, by column."""
    good_lines = re.compile(rb"(?:[ \t]*+(?:%b[ \t]*+)?(?:\n|\Z))*+" % rb"[ \t]++".join(fields))
    line = 1
    for block in read_blocks(path):
        for rows in _ROWS.findall(block.encode()):
            if rest := good_lines.sub(b"", rows, count=1):
                line += rows[: -len(rest)].count(b"\n")
                raise NgramError("this is not a row of counts.", _WRITE_AGAIN, path=path, line=line)
            line, cells = line + rows.count(b"\n"), rows.split()
            yield [cells[column :: len(fields)] for column in range(len(fields))]
