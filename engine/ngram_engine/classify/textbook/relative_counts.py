"""The assignment's model on the trie: relative counts, interpolated with a fixed weight."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ngram_engine.counts.counting import Counts
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.vocabulary import UNK


def interpolate(share: Any, lower: Any, lam: Any) -> Any:
    """P(x | context) = lam * relative count + (1 - lam) * P(x | shorter context).

    For numbers or arrays. An array `lower` is overwritten.
    """
    lower *= 1 - lam
    lower += lam * share
    return lower


def open_vocabulary(ids: U32, size: int, markers: int) -> tuple[U32, U32]:
    """Replace each word's first token by `UNK`. The ids under `markers` are not words.

    Gives the words that remain, and the text as positions in that list.
    """
    firsts = np.full(size, len(ids))
    np.minimum.at(firsts, ids, np.arange(len(ids)))
    firsts = firsts[markers:]
    replaced = ids.copy()
    replaced[firsts[firsts < len(ids)]] = UNK
    remains = np.arange(size) < markers
    remains[replaced] = True
    renumbered = np.cumsum(remains, dtype=np.uint32) - 1
    return np.flatnonzero(remains).astype(np.uint32), renumbered.take(replaced)


@dataclass(frozen=True)
class RelativeCounts:
    """P(last word | the others) by maximum likelihood, for every n-gram of a trie."""

    trie: Trie
    by_level: list[F64]  # each ends with a spare 0, which is where `MISSING` is clipped to

    @classmethod
    def of(cls, counts: Counts) -> "RelativeCounts":
        by_level = []
        for level, found in zip(counts.trie.levels, counts.by_level, strict=True):
            running = bounds_of(found)
            totals = np.diff(running[level.offsets]).repeat(np.diff(level.offsets))
            by_level.append(np.append(found / np.maximum(totals, 1), 0.0))
        return cls(counts.trie, by_level)

    def at(self, order: int, nodes: U32) -> F64:
        return self.by_level[order - 1].take(nodes, mode="clip")

    def surprisals(self, ids: U32, depths: I64, lam: float) -> F64:
        """The bits of each token, which has `depths` tokens of its sentence before it."""
        nodes = self.trie.lookup(ids)
        probabilities = self.at(1, ids)
        for order in range(2, self.trie.order + 1):
            mixed = interpolate(self.at(order, nodes[order - 1]), probabilities.copy(), lam)
            probabilities = np.where(depths >= order - 1, mixed, probabilities)
        with np.errstate(divide="ignore"):
            return -np.log2(probabilities)


class OpenModel(NamedTuple):
    """One label's open-vocabulary model."""

    words: U32  # the shared ids of the words that this label knows; its own ids are positions here
    counts: RelativeCounts

    def own_ids(self, shared: U32, size: int) -> U32:
        own = np.zeros(size, np.uint32)
        own[self.words] = np.arange(len(self.words))
        return own.take(shared)
