"""A hash index of the bigrams. Common words have so many that searching them is most of look-up."""

import threading

import numpy as np

from ngram_engine.runtime.arrays import I64, U32, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, leaf_kernel, prefetch, wide
from ngram_engine.text.vocabulary import MISSING

_BATCH = 128
_FEWEST_QUERIES = 1 << 18


class BigramIndex:
    """Costs 16 bytes a bigram, so it is built only once enough queries have come to pay for it.

    Each first word has a table of its own. A slot holds the second word + 1, then the node.
    """

    def __init__(self) -> None:
        self._slots: I64 | None = None
        self._queries = 0
        self._building = threading.Lock()

    def find(self, offsets: U32, suffixes: U32, firsts: U32, seconds: U32, nodes: U32) -> bool:
        """As `Level.find`, but False with nothing done while there is no index."""
        if self._slots is None:
            self._queries += len(firsts)
            pays = self._queries >= max(len(suffixes) // 8, _FEWEST_QUERIES)
            if not pays or self._building.locked():
                return False
        slots = self.slots(offsets, suffixes)
        probe_bigrams(offsets, slots, firsts, seconds, nodes, np.empty(_BATCH, np.int64))
        return True

    def slots(self, offsets: U32, suffixes: U32) -> I64:
        """The index, built now if there is none."""
        with self._building:
            if self._slots is None:
                slots = np.zeros(2 * len(suffixes) + len(offsets), np.int64)
                _fill(offsets, suffixes, slots)
                self._slots = slots
            return self._slots

    def __reduce__(self) -> tuple[type["BigramIndex"], tuple[()]]:
        return BigramIndex, ()


@helper
def _table_start(offsets: U32, word: int) -> int:
    return 2 * wide(offsets[index(word)]) + word


@helper
def _home(offsets: U32, first: int, second: int) -> int:
    start = _table_start(offsets, first)
    size = _table_start(offsets, first + 1) - start
    return start + ((second * 0x9E3779B1 >> 2 & 0x3FFFFFFF) * size >> 30)


@helper
def _search(offsets: U32, slots: I64, first: int, second: int, slot: int) -> int:
    """The bigram's slot, or the empty one where it would go."""
    while slots[index(slot)] and slots[index(slot)] >> 32 != second + 1:
        slot += 1
        if slot == _table_start(offsets, first + 1):
            slot = _table_start(offsets, first)
    return slot


@kernel
def _fill(offsets: U32, suffixes: U32, slots: Out[I64]) -> None:
    for first in range(len(offsets) - 1):
        for node in indices(offsets[first], offsets[first + 1]):
            second = wide(suffixes[node])
            slot = _search(offsets, slots, first, second, _home(offsets, first, second))
            slots[index(slot)] = (second + 1) << 32 | wide(node)


@leaf_kernel
def probe_bigrams(
    offsets: U32, slots: I64, firsts: U32, seconds: U32, nodes: Out[U32], homes: Out[I64]
) -> None:
    for begin in indices(0, -(-len(nodes) // _BATCH)):
        start = begin * index(_BATCH)
        stop = min(start + index(_BATCH), index(len(nodes)))
        for i in indices(start, stop):
            prefetch(offsets, firsts[min(i + index(_BATCH), index(len(nodes) - 1))])
            if firsts[i] != MISSING:
                homes[i - start] = _home(offsets, wide(firsts[i]), wide(seconds[i]))
                prefetch(slots, homes[i - start])
        for i in indices(start, stop):
            nodes[i] = MISSING
            if firsts[i] != MISSING:
                slot = _search(offsets, slots, wide(firsts[i]), wide(seconds[i]), homes[i - start])
                nodes[i] = slots[index(slot)] | -wide(slots[index(slot)] == 0)
