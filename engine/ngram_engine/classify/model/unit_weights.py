"""What the words, or the characters, of a text add to each label's score."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ngram_engine.classify.evidence import Occurrences
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.rows import EMPTY, Rows, add_rows, padded
from ngram_engine.classify.model.tally import Tally, count_suffixes, counters
from ngram_engine.classify.model.weights import Weights
from ngram_engine.runtime.arrays import F32, F64, I32, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.text.tokenizer import Tokens
from ngram_engine.text.vocabulary import MISSING


@dataclass(frozen=True)
class UnitWeights:
    """The sum of the weights is divided by the root of the text's length.

    That keeps length alone from making an answer sure.
    """

    features: Features
    each_time: Weights  # count for every occurrence of an n-gram
    once: Weights  # count once, if the text has the n-gram
    per_token: F32  # by label: the same for every token, whatever it is
    usual_known: F32 | None  # by label: see `familiarity`. Format 1 has none

    @cached_property
    def arrays(self) -> tuple[I32, U32, U32, U32, U32, F32]:
        """The model, as `score_texts` takes it."""
        suffixes, labels = self.features.suffixes, len(self.per_token)
        each_time, once = Rows.of(self.each_time, labels, suffixes), Rows.of(self.once, labels)
        return suffixes, *each_time, *once, self.per_token

    def add_scores(self, longest: Tally, scores: F64) -> None:
        """`scores` is by text and label."""
        order, zeros = self.features.trie.order, counters(self.features.size)
        texts, features, counts = longest
        score_texts(texts, features, counts, order, *self.arrays, zeros, scores)

    def scaled(self, factor: float) -> "UnitWeights":
        each_time, once = self.each_time.scaled(factor), self.once.scaled(factor)
        return replace(self, each_time=each_time, once=once, per_token=self.per_token * factor)

    def occurrences(self, tokens: Tokens, label: int, rival: int) -> Occurrences:
        """What each n-gram of a text adds to the lead of `label` over `rival`."""
        ids = tokens.ids(self.features.vocabulary)
        counted = self.features.match_ids(ids, np.array([0, len(ids)])).longest.counts
        nodes = self.features.trie.lookup(ids)
        levels, last_tokens = np.nonzero(nodes != MISSING)
        features = nodes[levels, last_tokens] + self.features.firsts[levels]
        distinct, which, times = np.unique(features, return_inverse=True, return_counts=True)
        each_time = self.each_time.difference(distinct, label, rival)
        each_time[distinct < self.features.firsts[1]] += (
            self.per_token[label] - self.per_token[rival]
        )
        once = self.once.difference(distinct, label, rival) / times
        weights = each_time[which] * counted[last_tokens] + once[which]
        return Occurrences(last_tokens, levels + 1, weights / math.sqrt(counted.sum()))

    def __reduce__(self) -> Any:
        """Without `arrays`, which is quicker made again than sent."""
        return UnitWeights, (
            self.features,
            self.each_time,
            self.once,
            self.per_token,
            self.usual_known,
        )


@kernel
def score_texts(
    texts: I64,
    longest: I32,
    counts: I32,
    order: int,
    suffixes: I32,
    starts: U32,
    cells: U32,
    once_starts: U32,
    once_cells: U32,
    per_token: F32,
    counters: Out[I32],
    scores: Out[Matrix[F64]],
) -> None:
    sums = np.empty(padded(len(per_token)))
    for text in range(len(scores)):
        own = slice(texts[text], texts[text + 1])
        sums[:] = 0
        add_rows(longest[own], counts[own], starts, cells, sums)
        if len(once_cells) > EMPTY:
            room = len(longest[own]) * order + 1
            found, times = np.empty(room, np.int32), np.empty(room, np.int32)
            distinct = count_suffixes(longest[own], counts[own], suffixes, counters, found, times)
            times[:distinct] = 1
            add_rows(found[:distinct], times, once_starts, once_cells, sums)
        length = counts[own].sum()
        for label in range(len(per_token)):
            total = sums[label] + length * float(per_token[label])
            scores[text, label] += total / math.sqrt(max(length, 1))
