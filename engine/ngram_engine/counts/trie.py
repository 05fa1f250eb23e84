"""The n-gram trie: flat arrays by level, and batched look-up.

A unigram's node is its word id. A longer n-gram is known by two nodes one level down: its prefix
(its parent) and its suffix. `a b c` is the child of `a b` whose suffix is `b c`. Siblings lie
together, sorted by suffix, so no level needs to store words.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.counts.bigram_index import BigramIndex
from ngram_engine.runtime import parallel
from ngram_engine.runtime.array_file import Arrays, require, vector
from ngram_engine.runtime.arrays import F64, I64, U32, Out
from ngram_engine.runtime.kernels import index, indices, kernel, leaf_kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.vocabulary import BOS, MISSING

_AHEAD = 32  # nodes between a prefetch and its use
_BATCH = 1000  # searches in flight: enough to hide the wait for memory, few enough to stay in L1
SEARCH_SCRATCH = 3 * _BATCH


class Level(NamedTuple):
    """The n-grams of one order."""

    offsets: U32  # parent p's children are the nodes offsets[p] up to offsets[p + 1]
    suffixes: U32

    @classmethod
    def of_words(cls, vocabulary_size: int) -> "Level":
        return cls(np.array([0, vocabulary_size], np.uint32), np.zeros(vocabulary_size, np.uint32))

    @property
    def size(self) -> int:
        return len(self.suffixes)

    def find(self, prefixes: U32, suffixes: U32, out: U32 | None = None) -> U32:
        """The node with each prefix and suffix, or `MISSING`. Either may be `MISSING` too."""
        nodes = np.empty(len(prefixes), np.uint32) if out is None else out
        find_nodes(*self, prefixes, suffixes, nodes, np.empty(SEARCH_SCRATCH, np.uint32))
        return nodes

    def parents(self, nodes: U32) -> U32:
        return (np.searchsorted(self.offsets, nodes, "right") - 1).astype(np.uint32)

    def all_parents(self) -> U32:
        return np.arange(len(self.offsets) - 1, dtype=np.uint32).repeat(np.diff(self.offsets))

    def to_children(self, values: NDArray[Any]) -> F64:
        """Each parent's value, for each of its children."""
        copies = np.empty(self.size)
        _to_children(self.offsets, values.astype(np.float64, copy=False), copies)
        return copies

    def sum_children(self, values: NDArray[Any]) -> F64:
        """For each parent, the sum of its children's values."""
        sums = np.empty(len(self.offsets) - 1)
        _sum_children(self.offsets, values.astype(np.float64, copy=False), sums)
        return sums

    def sum_by_suffix(self, values: F64) -> F64:
        """For each node one level down, the sum of the values of those whose suffix it is."""
        sums = np.zeros(len(self.offsets) - 1)
        _sum_by_suffix(self.suffixes, values, sums)
        return sums

    def checked(self) -> "Level":
        """Inside `read_arrays`, require all that look-up relies on."""
        sound = self.offsets[0] == 0 and self.offsets[-1] == self.size
        parents = ranges(len(self.offsets) - 1)
        require(
            sound and all(map_ranges(partial(_check, *self), parents)),
            "its n-gram index is invalid",
        )
        return self

    def parent_ranges(self) -> list[tuple[int, int]]:
        """Ranges of parents that have about as many children each."""
        marks = np.arange(parallel.RANGE, self.size, parallel.RANGE, dtype=np.uint32)
        cuts = sorted({0, *np.searchsorted(self.offsets, marks).tolist(), len(self.offsets) - 1})
        return list(zip(cuts, cuts[1:], strict=False))  # noqa: RUF007


@dataclass(frozen=True)
class Trie:
    levels: list[Level]  # levels[0] is the unigrams
    _bigrams: BigramIndex = field(default_factory=BigramIndex, repr=False, compare=False)

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def sizes(self) -> list[int]:
        return [level.size for level in self.levels]

    def lookup(self, ids: U32) -> U32:
        """`nodes[k, i]` is the (k + 1)-gram that ends at `ids[i]`, or `MISSING`."""
        nodes = np.empty((self.order, len(ids)), np.uint32)
        nodes[0] = ids
        nodes[1:, :1] = MISSING
        for k in range(1, self.order):
            self.find(k + 1, nodes[k - 1, :-1], nodes[k - 1, 1:], nodes[k, 1:])
        return nodes

    def find(self, order: int, prefixes: U32, suffixes: U32, out: U32 | None = None) -> U32:
        """`Level.find`, through the hash index where there is one."""
        level, nodes = self.levels[order - 1], np.empty_like(prefixes) if out is None else out
        if order != 2 or not self._bigrams.find(*level, prefixes, suffixes, nodes):
            level.find(prefixes, suffixes, nodes)
        return nodes

    def bigram_slots(self) -> I64:
        """The hash index, as `probe_bigrams` takes it."""
        return self._bigrams.slots(*self.levels[1]) if self.order > 1 else np.empty(0, np.int64)

    def last_words(self, order: int, nodes: U32) -> U32:
        for level in self.levels[order - 1 : 0 : -1]:
            nodes = level.suffixes.take(nodes)
        return nodes

    def words(self, order: int, nodes: U32) -> U32:
        """The word ids of some n-grams of one order, a row each."""
        rows = np.empty((len(nodes), order), np.uint32)
        for length in range(order, 0, -1):
            rows[:, length - 1] = self.last_words(length, nodes)
            if length > 1:
                nodes = self.levels[length - 1].parents(nodes)
        return rows

    def sentence_starts(self, order: int) -> slice:
        """The n-grams of one order that begin with `<s>`."""
        start, stop = BOS, BOS + 1
        for level in self.levels[1:order]:
            start, stop = int(level.offsets[start]), int(level.offsets[stop])
        return slice(start, stop)

    def select(self, kept: list[NDArray[np.bool_]]) -> "Trie":
        """The trie of the nodes that are `kept`, by level. Their parts must be kept too."""
        levels, numbers_below = self.levels[:1], bounds_of(kept[0]).astype(np.uint32)
        for level, which, parents in zip(self.levels[1:], kept[1:], kept, strict=False):
            numbers = bounds_of(which).astype(np.uint32)
            offsets = numbers.take(level.offsets[np.append(parents, True)])
            levels.append(Level(offsets, numbers_below.take(level.suffixes[which])))
            numbers_below = numbers
        return Trie(levels)

    def to_arrays(self, prefix: str = "") -> Arrays:
        return {
            f"{prefix}{name}{order}": array
            for order, level in enumerate(self.levels[1:], 2)
            for name, array in level._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, order: int, words: int, prefix: str = "") -> "Trie":
        """Undo `to_arrays` inside `read_arrays`, checking all that look-up relies on."""
        levels = [Level.of_words(words)]
        for k in range(2, order + 1):
            below = levels[-1].size
            offsets = vector(arrays, f"{prefix}offsets{k}", np.uint32, below + 1)
            suffixes = vector(arrays, f"{prefix}suffixes{k}", np.uint32)
            levels.append(Level(offsets, suffixes).checked())
        return cls(levels)


@kernel
def _to_children(offsets: U32, values: F64, copies: Out[F64]) -> None:
    for parent in range(len(offsets) - 1):
        for node in indices(offsets[parent], offsets[parent + 1]):
            copies[node] = values[parent]


@kernel
def _sum_children(offsets: U32, values: F64, sums: Out[F64]) -> None:
    for parent in range(len(sums)):
        total = 0.0
        for node in indices(offsets[parent], offsets[parent + 1]):
            total += values[node]
        sums[parent] = total


@kernel
def _sum_by_suffix(suffixes: U32, values: F64, sums: Out[F64]) -> None:
    for node in range(len(suffixes)):
        prefetch(sums, suffixes[min(node + _AHEAD, len(suffixes) - 1)])
        sums[suffixes[node]] += values[node]


@kernel
def _check(offsets: U32, suffixes: U32, first: int, last: int) -> bool:
    """Whether these parents' offsets rise, and their children's suffixes rise and are in range."""
    sound = offsets[last] <= len(suffixes)
    for parent in indices(first, last):
        sound &= offsets[parent] <= offsets[parent + index(1)]
    start, stop = wide(offsets[first]), wide(offsets[last])
    if not sound or start == stop:
        return bool(sound)
    # Suffixes may fall only where a family begins: count falls everywhere, then those excused.
    falls, largest = 0, suffixes[start]
    for node in indices(start + 1, stop):
        falls += suffixes[node] <= suffixes[node - index(1)]
        largest = max(largest, suffixes[node])
    for parent in range(first, last):
        node = wide(offsets[parent])
        if start < node < stop:
            falls -= (node < offsets[parent + 1]) & (suffixes[node] <= suffixes[node - 1])
    return bool(falls == 0 and largest < len(offsets) - 1)


@leaf_kernel
def find_nodes(
    offsets: U32, suffixes: U32, prefixes: U32, keys: U32, nodes: Out[U32], scratch: Out[U32]
) -> None:
    """Binary searches, a batch in lockstep so that their cache misses overlap.

    A search is its query, its first candidate and how many are left. The loops keep the unfinished
    ones by arithmetic, since a branch on the data would be mispredicted half the time.
    """
    queries, firsts, lefts = scratch[:_BATCH], scratch[_BATCH:], scratch[2 * _BATCH :]
    for begin in range(0, len(keys), _BATCH):
        end = index(0)
        for query in indices(begin, min(begin + _BATCH, len(keys))):
            nodes[query] = MISSING
            queries[end] = query
            end += index((prefixes[query] != MISSING) & (keys[query] != MISSING))
        for search in indices(0, end):
            prefetch(offsets, prefixes[queries[search]])
        pending, end = end, index(0)
        for search in indices(0, pending):
            asked = queries[search]
            first = wide(offsets[prefixes[asked]])
            left = wide(offsets[prefixes[asked] + index(1)]) - first
            prefetch(suffixes, first + (left >> 1))
            queries[end], firsts[end], lefts[end] = asked, first, left
            end += index(left > 0)
        while end:
            pending, end = end, index(0)
            for search in indices(0, pending):
                asked, first, left = queries[search], wide(firsts[search]), wide(lefts[search])
                middle = first + (left >> 1)
                difference = wide(suffixes[index(middle)]) - wide(keys[asked])
                below = difference >> 63
                nodes[asked] = middle | -wide(difference != 0)
                first += ((left >> 1) + 1) & below
                left = (left + below) >> 1
                prefetch(suffixes, first + (left >> 1))
                queries[end], firsts[end], lefts[end] = asked, first, left
                end += index((left > 0) & (difference != 0))
