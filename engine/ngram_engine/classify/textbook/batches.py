"""Scoring many lines under many textbook models, with each distinct n-gram scored once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.textbook.relative_counts import OpenModel, interpolate
from ngram_engine.classify.texts import Encoded
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F64, I32, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import index, indices, kernel, prefetch
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.vocabulary import BOS, EOS

_AHEAD = 16


def depths_of(ids: U32) -> tuple[I64, I64]:
    """How many tokens of its line come before each token, and how many the line has."""
    opens = np.flatnonzero(ids == BOS)
    lengths = np.diff(opens, append=len(ids))
    return np.arange(len(ids)) - opens.repeat(lengths), lengths.repeat(lengths)


@dataclass(frozen=True)
class DistinctNgrams:
    """Lines to classify, as their distinct n-grams: each is scored once, however often it comes."""

    texts: slice
    words: U32  # the shared id of each unigram
    vocabulary_size: int
    trie: Trie
    nodes: U32
    depths: np.ndarray
    shares: F64  # of each token in its text's mean over lines
    bounds: I64

    @classmethod
    def of(
        cls, part: Encoded, first: int, lines: I64, size: int, n: int, progress: Progress
    ) -> "DistinctNgrams":
        used = np.arange(size) <= EOS
        used[part.ids] = True
        ids = (np.cumsum(used, dtype=np.uint32) - 1).take(part.ids)
        words = np.flatnonzero(used).astype(np.uint32)
        trie = count_ngrams(ids, len(words), n, progress=progress).trie
        texts = slice(first, first + len(part))
        depths, lengths = depths_of(ids)
        shares = 1 / (lengths * lines[texts].repeat(np.diff(part.bounds)))
        depths = np.minimum(depths, n).astype(np.uint8)
        return cls(texts, words, size, trie, trie.lookup(ids), depths, shares, part.bounds)

    def scorer(self, n: int, lams: Sequence[float]) -> "Scorer":
        # A token with too short a history is scored by the n-gram that starts its line.
        scored = [*map(self.trie.sentence_starts, range(1, n)), slice(0, self.trie.sizes[n - 1])]
        rows, height = np.empty(len(self.depths), np.int32), 0
        for depth, nodes in enumerate(scored):
            tokens = self.depths == depth if depth < n - 1 else self.depths >= depth
            rows[tokens] = self.nodes[depth][tokens].astype(np.int32) + (height - nodes.start)
            height += nodes.stop - nodes.start
        tokens = self.bounds, rows, self.shares
        if len(lams) > 1:
            tokens = self.bounds.copy(), rows, self.shares.copy()
            _merge_repeats(*tokens, np.full(height, -1))
        halves = []
        for level in self.trie.levels[1:n]:
            parents = np.arange(len(level.offsets) - 1, dtype=np.uint32)
            halves.append((parents.repeat(np.diff(level.offsets)), level.suffixes))
        return Scorer(
            self.words,
            self.vocabulary_size,
            halves,
            scored,
            tokens,
            np.array(lams, float),
        )


class Scorer(NamedTuple):
    """A batch's cross-entropies at one order, for several values of lam at once."""

    words: U32
    vocabulary_size: int
    halves: list[tuple[U32, U32]]  # by level: each n-gram's prefix and suffix
    scored: list[slice]  # by level: the n-grams that are rows of the table of bits
    tokens: tuple[I64, I32, F64]  # the texts' bounds, and each token's row and share
    lams: F64

    def entropies(self, models: Sequence[OpenModel]) -> F64:
        """By model, text and lam."""
        return np.array([self._entropies(model) for model in models])

    def _entropies(self, model: OpenModel) -> F64:
        nodes = model.own_ids(self.words, self.vocabulary_size)
        mixed = model.counts.at(1, nodes)[:, None].repeat(len(self.lams), axis=1)
        table = [mixed[self.scored[0]]]
        for order, (prefixes, suffixes) in enumerate(self.halves, 2):
            level = model.counts.trie.levels[order - 1]
            nodes = level.find(nodes.take(prefixes), nodes.take(suffixes))
            shares = model.counts.at(order, nodes)[:, None]
            mixed = interpolate(shares, mixed.take(suffixes, axis=0), self.lams)
            table.append(mixed[self.scored[order - 1]])
        logs, sums = np.concatenate(table), np.zeros((len(self.tokens[0]) - 1, len(self.lams)))
        with np.errstate(divide="ignore"):
            _add_up(*self.tokens, np.log2(logs, out=logs), sums)
        return -sums


@kernel
def _merge_repeats(bounds: Out[I64], rows: Out[I32], shares: Out[F64], places: Out[I64]) -> None:
    """Leave one entry for each of a text's rows. `places` says where each row's latest is."""
    start = kept = 0
    for text in range(1, len(bounds)):
        for token in range(start, bounds[text]):
            if places[rows[token]] >= bounds[text - 1]:
                shares[places[rows[token]]] += shares[token]
            else:
                places[rows[token]], rows[kept], shares[kept] = kept, rows[token], shares[token]
                kept += 1
        start, bounds[text] = bounds[text], kept


@kernel
def _add_up(
    bounds: I64, rows: I32, shares: F64, table: Matrix[F64], sums: Out[Matrix[F64]]
) -> None:
    cells = table.reshape(-1)
    for text in range(len(sums)):
        for token in indices(bounds[text], bounds[text + 1]):
            prefetch(cells, rows[min(token + index(_AHEAD), index(len(rows) - 1))] * table.shape[1])
            share, row = shares[token], index(rows[token])
            for lam in indices(0, table.shape[1]):
                sums[index(text), lam] += share * table[row, lam]
