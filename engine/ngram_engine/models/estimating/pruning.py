"""Removing rare n-grams from an estimated model."""

import numpy as np

from ngram_engine.counts.counting import Counts
from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models.estimating.estimation import Estimate
from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace


def prune(
    counts: Counts,
    estimated: Estimate,
    min_counts: list[int],
    workspace: Workspace = IN_MEMORY,
    progress: Progress = silent,
) -> tuple[Trie, Estimate]:
    """Drop the n-grams under `min_counts`. It never falls, so their parts stay when they do."""
    trie = counts.trie
    levels, log_probs, backoffs = trie.levels[:1], estimated.log_probs[:1], estimated.backoffs[:1]
    below = _Kept(counts.by_level[0], 0, workspace, progress)
    for k in range(1, trie.order):
        kept = _Kept(counts.by_level[k], min_counts[k], workspace, progress)
        offsets = kept.renumber(below.select(trie.levels[k].offsets))
        levels.append(Level(offsets, below.renumber(kept.select(trie.levels[k].suffixes))))
        log_probs.append(kept.select(estimated.log_probs[k]))
        backoffs += [kept.select(weights) for weights in estimated.backoffs[k : k + 1]]
        below = kept
    return Trie(levels), Estimate(log_probs, backoffs, estimated.notes)


class _Kept:
    """The nodes of one level that survive, and their new numbers."""

    def __init__(self, counts: U32, least: int, workspace: Workspace, progress: Progress) -> None:
        self._counts, self._least = counts, least
        self._workspace, self._progress = workspace, progress
        self._numbers = numbers = workspace.zeros(len(counts) + 1, np.uint32)
        for a, b in ranges(len(counts)):
            numbers[a + 1 : b + 1] = numbers[a] + np.cumsum(counts[a:b] >= least, dtype=np.uint32)

    def select(self, values: np.ndarray) -> np.ndarray:
        """The survivors' values. One more at the end, as offsets have, is kept too."""
        numbers, nodes = self._numbers, len(self._counts)
        kept = self._workspace.zeros(int(numbers[-1]) + len(values) - nodes, values.dtype.type)
        kept[numbers[-1] :] = values[nodes:]

        def copy(a: int, b: int) -> None:
            kept[numbers[a] : numbers[b]] = values[a:b].compress(self._counts[a:b] >= self._least)

        map_ranges(copy, ranges(nodes), "Pruning", self._progress)
        return kept

    def renumber(self, nodes: U32) -> U32:
        def rewrite(a: int, b: int) -> None:
            nodes[a:b] = self._numbers.take(nodes[a:b])

        map_ranges(rewrite, ranges(len(nodes)), "Pruning", self._progress)
        return nodes
