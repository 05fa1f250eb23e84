"""Counting every n-gram of an id array, level by level, with no comparison sort.

An item is a position in the text, with the node of the n-gram that starts there in its high half.
Take the items in trie order, step each one word back, and deal them stably into a bucket for that
word: they are now in trie order for the next level, and each still carries its suffix.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ngram_engine.counts.options import ORDER
from ngram_engine.counts.trie import Level, Trie
from ngram_engine.runtime import parallel
from ngram_engine.runtime.arrays import I64, U8, U32, Out
from ngram_engine.runtime.kernels import increment, kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_parts, map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.vocabulary import EOS

_LOW = 0xFFFFFFFF
_AHEAD = 24  # items between a prefetch and its use


@dataclass(frozen=True)
class Counts:
    trie: Trie
    by_level: list[U32]  # how often each node's n-gram occurs


def count_values(
    values: U32,
    size: int,
    workspace: Workspace = IN_MEMORY,
    stage: str = "Counting",
    progress: Progress = silent,
) -> U32:
    """`np.bincount` of values under `size`, on all cores and with no copy."""
    counts = workspace.zeros(size, np.uint32)
    map_ranges(lambda a, b: _add_up(values[a:b], counts), ranges(len(values)), stage, progress)
    return counts


def count_ngrams(
    ids: U32,
    vocabulary_size: int,
    order: int,
    workspace: Workspace = IN_MEMORY,
    progress: Progress = silent,
) -> Counts:
    """Count orders 1 to `order`. `ids` ends with `EOS`, and no n-gram runs on past an `EOS`."""
    ORDER.check(order)
    if len(ids) and (ids[-1] != EOS or ids.max() >= vocabulary_size):
        raise ValueError("ids must be in the vocabulary and end with EOS")
    levels = [Level.of_words(vocabulary_size)]
    if order == 1:
        words = count_values(ids, vocabulary_size, workspace, "Counting 1-grams", progress)
        return Counts(Trie(levels), [words])
    sorter = _Sorter(ids, vocabulary_size, workspace, progress)
    sorter.look_back(ids, 0, vocabulary_size)
    counts = [sorter.bucket_sizes()]
    sorter.step_back(0)
    for length in range(1, order):
        continues = sorter.look_back(ids, length, len(counts[-1]))
        if length == order - 1:
            del ids  # memory peaks next; this frees the text unless the caller holds it
        sorter.step_back(length)
        level, level_counts = sorter.make_level(length + 1, counts[-1], continues)
        levels.append(level)
        counts.append(level_counts)
    return Counts(Trie(levels), counts)


@dataclass
class _TextOrder:
    """The first items, each one word ahead of its place. A slice is made when it is needed."""

    ids: U32

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, span: slice) -> I64:
        items = np.empty(len(self.ids[span]), np.int64)
        _start(self.ids[span], span.start, items)
        return items


class _Sorter:
    def __init__(self, ids: U32, words: int, workspace: Workspace, progress: Progress) -> None:
        self._zeros, self._progress = workspace.zeros, progress
        # Each thread deals its own slab of the items, with its own cursor in every bucket.
        self._slabs = max(1, min(parallel.CORES, len(ids) // (2 * words)))
        self._cursors = self._zeros(self._slabs * words, np.uint32)
        self._before = self._zeros(len(ids) + 1, np.uint32)
        self._items: I64 | _TextOrder = _TextOrder(ids)

    def look_back(self, ids: U32, length: int, nodes: int) -> U8:
        """Find the word before each item. Gives which of the level's `nodes` do not end in EOS."""
        continues = self._zeros(nodes, np.uint8)
        self._cursors[:] = 0
        self._deal(partial(_look_back, ids, length, continues), length, 0)
        return continues

    def bucket_sizes(self) -> U32:
        by_slab = self._cursors.reshape(self._slabs, -1)
        return np.sum(by_slab, 0, np.uint32, self._zeros(by_slab.shape[1], np.uint32))

    def step_back(self, length: int) -> None:
        """Lengthen every item by the word before it, and drop those that began a sentence."""
        kept = _place_buckets(self._cursors, self._slabs, EOS if length else -1)
        dealt = self._zeros(len(self._items), np.int64)
        self._deal(partial(_distribute, dealt), length, 1)
        self._items = dealt[:kept]

    def _deal(self, step: Callable[[I64, U32, U32], None], length: int, half: int) -> None:
        stage, total = f"Counting {length + 1}-grams", len(self._items)
        width = -(-total // self._slabs)
        cursors = self._cursors.reshape(self._slabs, -1)

        def run(start: int, stop: int, slab: int) -> None:
            span = slice(slab * width + start, slab * width + stop)
            step(self._items[span], self._before[span], cursors[slab])

        for start, stop in ranges(width, 2 * parallel.RANGE):
            list(map_parts(partial(run, start, stop), range(self._slabs)))
            self._progress(Step(stage, (half * total + stop * self._slabs) // 2, total, "tokens"))

    def make_level(self, order: int, parent_counts: U32, continues: U8) -> tuple[Level, U32]:
        """Turn each run of equal items into a node, and number the items by it."""
        items, zeros, progress = self._items[:], self._zeros, self._progress
        stage = f"Indexing {order}-grams"
        marks = self._before.view(np.uint8)[: len(items) + 1]
        marks[:-1], marks[-1] = 0, 1
        offsets = zeros(len(parent_counts) + 1, np.uint32)
        for a, b in ranges(len(parent_counts), 16 * parallel.RANGE):
            _mark_families(parent_counts[a:b], continues[a:b], offsets[a : b + 1], marks)
            progress(Step(stage))
        spans = ranges(len(items))
        runs = map_ranges(partial(_mark_runs, items, marks), spans, stage, progress)
        first_nodes = dict(zip(spans, np.cumsum([0, *runs]).tolist(), strict=False))
        size = sum(runs)
        suffixes, counts = zeros(size, np.uint32), zeros(size, np.uint32)

        def emit(start: int, stop: int) -> None:
            _emit_nodes(items, marks, start, stop, first_nodes[start, stop], suffixes, counts)

        map_ranges(emit, spans, stage, progress)
        parents = ranges(len(offsets))
        map_ranges(
            lambda a, b: _point_at_nodes(offsets[a:b], items, size), parents, stage, progress
        )
        return Level(offsets, suffixes), counts


@kernel
def _add_up(values: U32, counts: Out[U32]) -> None:
    for i in range(len(values)):
        prefetch(counts, values[min(i + _AHEAD, len(values) - 1)])
        increment(counts, values[i])


@kernel
def _start(ids: U32, first: int, items: Out[I64]) -> None:
    for i in range(len(ids)):
        items[i] = wide(ids[i]) << 32 | (first + i + 1)


@kernel
def _look_back(
    ids: U32, length: int, continues: Out[U8], items: I64, before: Out[U32], sizes: Out[U32]
) -> None:
    for i in range(len(items)):
        prefetch(ids, items[min(i + _AHEAD, len(items) - 1)] & _LOW)
        position = items[i] & _LOW
        before[i] = ids[position - 1]  # the first position wraps round to the last EOS
        continues[items[i] >> 32 & _LOW] = ids[position + length - 1] != EOS
    for i in range(len(items)):
        prefetch(sizes, before[min(i + _AHEAD, len(items) - 1)])
        sizes[before[i]] += 1


@kernel
def _place_buckets(cursors: Out[U32], slabs: int, dropped: int) -> int:
    """Turn bucket sizes into starts. The `dropped` word goes last; gives where it starts."""
    words = len(cursors) // slabs
    total = kept = 0
    for turn in range(words + (dropped >= 0)):
        if turn == dropped:
            continue
        for cursor in range(turn if turn < words else dropped, len(cursors), words):
            size = cursors[cursor]
            cursors[cursor] = total
            total += size
        if turn < words:
            kept = total
    return kept


@kernel
def _distribute(dealt: Out[I64], items: I64, before: U32, cursors: Out[U32]) -> None:
    last = len(items) - 1
    for i in range(len(items)):
        prefetch(cursors, before[min(i + 2 * _AHEAD, last)])
        prefetch(dealt, cursors[before[min(i + _AHEAD, last)]])
        dealt[cursors[before[i]]] = items[i] - 1
        cursors[before[i]] += 1


@kernel
def _mark_families(counts: U32, continues: U8, offsets: Out[U32], marks: Out[U8]) -> None:
    """A parent's items lie together, as many as it has occurrences, unless it ends a sentence."""
    item = wide(offsets[0])
    for parent in range(len(counts)):
        marks[item] = 1
        item += wide(counts[parent]) * continues[parent]
        offsets[parent + 1] = item


@kernel
def _mark_runs(items: I64, marks: Out[U8], start: int, stop: int) -> int:
    runs = 0
    previous = items[start - 1] >> 32
    for i in range(start, stop):
        marks[i] |= items[i] >> 32 != previous
        previous = items[i] >> 32
        runs += marks[i]
    return runs


@kernel
def _emit_nodes(
    items: Out[I64],
    marks: U8,
    start: int,
    stop: int,
    node: int,
    suffixes: Out[U32],
    counts: Out[U32],
) -> None:
    """A run belongs to the range where it starts, however far it goes on."""
    node -= 1
    while start < stop and not marks[start]:
        items[start] = node << 32 | items[start] & _LOW
        start += 1
    if start == stop:
        return
    count = 0
    for i in range(start, stop):
        mark = wide(marks[i])
        node += mark
        count = (count & (mark - 1)) + 1
        suffixes[node], counts[node] = items[i] >> 32, count
        items[i] = node << 32 | items[i] & _LOW
    while not marks[stop]:
        count += 1
        stop += 1
    counts[node] = count


@kernel
def _point_at_nodes(offsets: Out[U32], items: I64, size: int) -> None:
    for parent in range(len(offsets)):
        offsets[parent] = items[offsets[parent]] >> 32 if offsets[parent] < len(items) else size
