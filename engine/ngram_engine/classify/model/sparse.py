"""Sparse rows of n-gram counts and weights, and their product. Predicting needs no SciPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.array_file import Arrays, require, vector
from ngram_engine.runtime.arrays import F32, F64, I32, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel, prefetch, wide
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.text.vocabulary import MISSING

_MIX = 0x9E3779B1
_AHEAD = 16  # entries between a prefetch and its use


class Rows(NamedTuple):
    """A matrix in compressed sparse rows."""

    bounds: I64  # row i has the entries bounds[i] up to bounds[i + 1]
    columns: I32
    values: F32

    @classmethod
    def tally(cls, nodes: U32, firsts: I64, bounds: I64) -> "Rows":
        """How often each text has each node of a trie's look-up. Level k starts at `firsts[k]`."""
        found = cls(np.zeros_like(bounds), *(np.empty(nodes.size + 1, t) for t in ("i", "f")))
        longest = int(np.diff(bounds).max(initial=0))
        slots = np.empty(4 << longest.bit_length(), np.int32)
        _tally(nodes, firsts, bounds, slots, *found)
        return found.part(0, len(bounds) - 1)

    @classmethod
    def empty(cls, height: int) -> "Rows":
        return cls(np.zeros(height + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))

    @classmethod
    def stack(cls, blocks: Sequence["Rows"]) -> "Rows":
        sizes = np.concatenate([[0], *(np.diff(block.bounds) for block in blocks)])
        _, columns, values = zip(*blocks, strict=True)
        return cls(np.cumsum(sizes), np.concatenate(columns), np.concatenate(values))

    @property
    def height(self) -> int:
        return len(self.bounds) - 1

    def part(self, first: int, last: int) -> "Rows":
        start, stop = self.bounds[first], self.bounds[last]
        bounds = self.bounds[first : last + 1] - start
        return Rows(bounds, self.columns[start:stop], self.values[start:stop])

    def sums(self, values: F32) -> F64:
        """Add up a value for each entry, by row."""
        sums = np.zeros(self.height)
        filled = self.bounds[1:] > self.bounds[:-1]
        sums[filled] = np.add.reduceat(values, self.bounds[:-1][filled], dtype=np.float64)
        return sums

    def take(self, rows: I64) -> "Rows":
        starts, sizes = self.bounds[rows], self.bounds[rows + 1] - self.bounds[rows]
        entries = spread(starts, sizes)
        return Rows(bounds_of(sizes), self.columns.take(entries), self.values.take(entries))

    def scaled(self, factor: float) -> "Rows":
        return self._replace(values=self.values * np.float32(factor))

    def presence(self) -> "Rows":
        """1 for every entry."""
        return self._replace(values=np.ones_like(self.values))

    def difference(self, rows: I64, first: int, second: int) -> F64:
        """One column's value less another's, in each of some rows."""
        chosen = self.take(rows)
        signs = (chosen.columns == first).astype(np.float32) - (chosen.columns == second)
        return chosen.sums(chosen.values * signs)

    def total(self) -> "Rows":
        """All the rows added into one."""
        sums = np.bincount(self.columns, self.values)
        columns = np.flatnonzero(sums).astype(np.int32)
        return Rows(np.array([0, len(columns)]), columns, sums[columns].astype(np.float32))

    def times(self, weights: "Rows", width: int) -> F64:
        """The dense product with a matrix that has `width` columns."""
        product = np.zeros((self.height, width))
        _multiply(*self, *weights, product)
        return product

    def to_arrays(self, prefix: str) -> Arrays:
        sizes = np.diff(self.bounds).astype(np.uint16)
        arrays: Arrays = {
            "sizes": sizes,
            "labels": self.columns.astype(np.uint16),
            "values": self.values,
        }
        return {prefix + name: array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str, height: int, width: int) -> "Rows":
        """Undo `to_arrays` inside `read_arrays`, checking all that `times` relies on."""
        bounds = np.zeros(height + 1, np.int64)
        np.cumsum(vector(arrays, prefix + "sizes", np.uint16, height), out=bounds[1:])
        columns = vector(arrays, prefix + "labels", np.uint16, int(bounds[-1]))
        values = vector(arrays, prefix + "values", np.float32, len(columns))
        rises = np.ones(len(columns) + 1, bool)
        rises[1:-1] = columns[1:] > columns[:-1]
        rises[bounds] = True
        require(rises.all() and columns.max(initial=0) < width, "its weights name no label")
        return cls(bounds, columns.astype(np.int32), values)


@kernel
def _tally(
    nodes: Matrix[U32],
    firsts: I64,
    texts: I64,
    slots: Out[I32],
    bounds: Out[I64],
    columns: Out[I32],
    counts: Out[F32],
) -> None:
    """A small hash table for each text and level, which points at the entries made so far."""
    entries = 0
    for text in range(len(texts) - 1):
        start, stop = texts[text], texts[text + 1]
        mask = 1
        while mask < 2 * (stop - start):
            mask = 2 * mask + 1
        for level in range(len(nodes)):
            for slot in range(mask + 1):
                slots[slot] = -1
            for i in range(start, stop):
                if nodes[level, i] == MISSING:
                    continue
                column = firsts[level] + wide(nodes[level, i])
                slot = (column * _MIX >> 20) & mask
                while slots[slot] >= 0 and columns[slots[slot]] != column:
                    slot = (slot + 1) & mask
                if slots[slot] < 0:
                    slots[slot], columns[entries], counts[entries] = entries, column, 1
                    entries += 1
                else:
                    counts[slots[slot]] += 1
        bounds[text + 1] = entries


@kernel
def _multiply(
    bounds: I64,
    columns: I32,
    values: F32,
    weight_bounds: I64,
    labels: I32,
    weights: F32,
    product: Out[Matrix[F64]],
) -> None:
    width, last = product.shape[1], len(columns) - 1
    for row in range(len(bounds) - 1):
        for entry in range(bounds[row], bounds[row + 1]):
            prefetch(weight_bounds, columns[min(entry + 2 * _AHEAD, last)])
            coming = weight_bounds[columns[min(entry + _AHEAD, last)]]
            prefetch(labels, coming)
            prefetch(weights, coming)
            value = np.float64(values[entry])
            start = np.uint64(weight_bounds[columns[entry]])
            stop = np.uint64(weight_bounds[columns[entry] + 1])
            if stop - start == width:  # a full row needs no labels, and so is vectorised
                for label in range(np.uint64(width)):
                    product[row, label] += value * weights[start + label]
            else:
                for at in range(start, stop):
                    product[row, np.uint64(labels[at])] += value * weights[at]
