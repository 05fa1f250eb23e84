"""How the text that is being checked uses its words: counts of the patterns that they stand in.

The patterns mix words, word classes and gaps, so they lie in one hash table and not in a trie.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F32, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import index, kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.scoring.marks import CODE, WORD, Marker, hashes
from ngram_engine.text.vocabulary import BOS, RESERVED

# `w` is a word, `c` a word's class and `_` anything. The capital is the word in question.
PATTERNS = "W", "wW", "Ww", "wWw", "wwW", "Www", "cW", "Wc", "cWc", "C", "ccC", "Ccc"
_REACH = 2
_MIX = 0x2545F4914F6CDD1D
_MOST_SLOTS = 1 << 24
_MOST_PROBES = 16  # after which a pattern is given up, so that a full table is only less exact
_COUNT = 0x3FFF  # a slot's low bits; the others are a fingerprint of its pattern
_AHEAD = 4  # rows between a prefetch and its use


_UNSEEN = 0.3  # added to a count before its logarithm is taken
_START, _END = hashes(RESERVED[BOS:])


def _layout(pattern: str) -> list[int]:
    """For each place from two before the word to two after: `WORD`, `CLASS`, or -1 if unused."""
    centre = next(at for at, symbol in enumerate(pattern) if symbol.isupper())
    places = ("_" * (_REACH - centre) + pattern.lower()).ljust(2 * _REACH + 1, "_")
    return ["wc".find(symbol) for symbol in places]


_LAYOUTS = np.array(list(map(_layout, PATTERNS)))


def log_counts(counts: F32) -> F32:
    return np.asarray(np.log10(counts + _UNSEEN))


class _Marked(NamedTuple):
    marks: U32  # a row for each word, but only one for a run of code; padded at both ends
    rows: I64  # of each of the batch's words


class PatternCounts:
    """A sentence that is repeated counts once, since a copy of an error does not vouch for it."""

    def __init__(self, batches: Sequence[TextBatch], marker: Marker) -> None:
        marked = list(map_parts(partial(_mark, marker), batches))
        self._marked = dict(zip(batches, marked, strict=True))
        marks = np.vstack([each.marks for each in marked])
        counted = _in_first_copies(marks[:, WORD])
        starts = bounds_of([len(each.marks) for each in marked])
        self._counted = dict(zip(batches, np.split(counted, starts[1:-1]), strict=True))
        rows = np.flatnonzero(counted & (marks[:, WORD] != _START) & (marks[:, WORD] != _END))
        self.size = max(len(rows), 1)
        slots = min(1 << (len(PATTERNS) * self.size // 2 + 4096).bit_length(), _MOST_SLOTS)
        self._table = np.zeros(slots, np.uint32)
        self._visit(marks, rows, marks[rows], _LAYOUTS, add=True)

    def uses(self, words: Sequence[str]) -> F32:
        """How often each of these lower-case words occurs in the prose."""
        marks = np.repeat(hashes(words)[:, None], 2, axis=1)
        return self._visit(marks, np.arange(len(words)), marks, _LAYOUTS[:1])[:, 0]

    def elsewhere(
        self, batch: TextBatch, sites: I64, marks: U32, patterns: list[int] | None = None
    ) -> F32:
        """How often each pattern occurs at other places, with these marks put at these sites."""
        marked, layouts = self._marked[batch], _LAYOUTS[patterns or slice(None)]
        rows = marked.rows[sites]
        return self._visit(marked.marks, rows, marks, layouts, less_own=True)

    def marks_at(self, batch: TextBatch, sites: I64) -> U32:
        marked = self._marked[batch]
        return marked.marks.take(marked.rows[sites], axis=0)

    def around(self, batch: TextBatch, sites: I64) -> U32:
        """For each site, the marks of the two words before it and the two after."""
        marked = self._marked[batch]
        return np.asarray(marked.marks[marked.rows[sites, None] + np.array([-2, -1, 1, 2])])

    def is_counted(self, batch: TextBatch) -> NDArray[np.bool_]:
        """Which words are not in a later copy of a sentence."""
        return self._counted[batch][self._marked[batch].rows]

    def _visit(
        self,
        text: U32,
        rows: I64,
        marks: U32,
        layouts: I64,
        *,
        add: bool = False,
        less_own: bool = False,
    ) -> F32:
        counts = np.empty((0 if add else len(rows), len(layouts)), np.float32)
        keys = np.empty((_AHEAD, len(layouts)), np.int64)
        _visit(text, rows, marks, layouts, add, less_own, self._table, keys, counts)
        return counts


def _mark(marker: Marker, batch: TextBatch) -> _Marked:
    marks = marker.marks([*batch.words.spellings, CODE, *RESERVED[BOS:]])
    code, start, end = range(len(marks) - 3, len(marks))
    kept = ~(batch.hidden & np.roll(batch.hidden, 1))
    types = np.where(batch.hidden, code, batch.words.types)[kept]
    # An empty sentence at each end gives the first and last the same company as the others.
    return _Marked(marks[np.concatenate([[start, end], types, [start, end]])], np.cumsum(kept) + 1)


def _in_first_copies(words: U32) -> NDArray[np.bool_]:
    ends = np.flatnonzero(words == _END) + 1
    pairs = (words.astype(np.int64) << 32 | np.roll(words, 1)) * _MIX
    sentences = np.diff(bounds_of((pairs ^ pairs >> 29) * _MIX)[ends], prepend=0)
    first = np.zeros(len(ends), bool)
    first[np.unique(sentences, return_index=True)[1]] = True
    return np.repeat(first, np.diff(ends, prepend=0))


@kernel
def _visit(
    text: Matrix[U32],
    places: I64,
    marks: Matrix[U32],
    layouts: Matrix[I64],
    add: bool,
    less_own: bool,
    table: Out[U32],
    keys: Out[Matrix[I64]],
    counts: Out[Matrix[F32]],
) -> None:
    """Count, or look up, each pattern around each place in `text`, with that row's marks there."""
    mask = len(table) - 1
    for row in range(len(places) + _AHEAD):
        turn = index(row % _AHEAD)
        for pattern in range(len(layouts) if row >= _AHEAD else 0):
            key = keys[turn, pattern]
            slot, fingerprint, count = key >> 32 & mask, key & (0xFFFFFFFF ^ _COUNT), 0
            for _ in range(_MOST_PROBES):
                held = wide(table[index(slot)])
                if not held or held & ~_COUNT == fingerprint:
                    count = held & _COUNT
                    if add and count < _COUNT:
                        table[index(slot)] = fingerprint | count + 1
                    break
                slot = slot + 1 & mask
            done, column = index(row - _AHEAD), index(layouts[pattern, _REACH])
            if less_own and count and marks[done, column] == text[index(places[done]), column]:
                count -= 1
            if not add:
                counts[done, pattern] = count
        for pattern in range(len(layouts) if row < len(places) else 0):
            key = 0
            for at in range(2 * _REACH + 1):
                used = layouts[pattern, at]
                key += used + 2
                if used >= 0 and at == _REACH:
                    key += wide(marks[index(row), index(used)]) << 2
                elif used >= 0:
                    key += wide(text[index(places[row] + at - _REACH), index(used)]) << 2
                key *= _MIX
                key ^= key >> 32 & 0xFFFFFFFF
            keys[turn, pattern] = key
            prefetch(table, key >> 32 & mask)
