"""A back-off language model for each label, as weights on the nodes of one shared trie.

A token's log probability is that of an unknown word, plus a *gain* for every n-gram that ends at
it and that the label has seen, plus a *back-off weight* for every such n-gram that ends just before
it. So a text's score is linear in its n-gram counts, and one look-up serves all labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.fit.weights import by_feature
from ngram_engine.classify.model.features import Features, roots_of
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.stoppable import map_stoppable
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.models import Smoothing, estimate
from ngram_engine.runtime.arrays import F32, F64, I32, U32
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.vocabulary import BOS, UNK

_LEAST = -99  # log10 of a probability of 0, as in ARPA files: infinities would not cancel
_NATS = np.float32(np.log(10))


class LabelModel(NamedTuple):
    """In natural logarithms, for the n-grams that one label has seen, in rising order."""

    features: I32
    gains: F32
    backoffs: F32
    unknown: float


def estimate_label(
    features: Features, ids: U32, smoothing: Smoothing, progress: Progress
) -> LabelModel:
    counts = count_ngrams(ids, len(features.vocabulary), features.trie.order, progress=progress)
    found = estimate(counts, smoothing, progress=progress)
    logs = [np.maximum(array, _LEAST) * _NATS for array in found.log_probs]
    backoffs = [np.maximum(array, _LEAST) * _NATS for array in found.backoffs]
    backoffs.append(np.zeros_like(logs[-1]))
    unknown = logs[0][UNK]
    logs[0][BOS] = 0  # it is never predicted, so its gain cancels `unknown`

    seen = np.flatnonzero(counts.by_level[0])
    numbers, gains, contexts = [seen], [logs[0][seen] - unknown], [backoffs[0][seen]]
    nodes = np.arange(len(logs[0]), dtype=np.uint32)
    for k, level in enumerate(counts.trie.levels[1:], 1):
        children = np.diff(level.offsets)
        nodes = features.trie.levels[k].find(nodes.repeat(children), nodes.take(level.suffixes))
        numbers.append(nodes + features.firsts[k])
        gains.append(logs[k] - logs[k - 1].take(level.suffixes) - backoffs[k - 1].repeat(children))
        contexts.append(backoffs[k])
    joined = np.concatenate(numbers).astype(np.int32)
    return LabelModel(joined, np.concatenate(gains), np.concatenate(contexts), float(unknown))


@dataclass(frozen=True)
class LanguageModels:
    """Every label's model. Cut off at any level, they are models of that lower order."""

    features: Features
    gains: Rows  # by feature and label
    backoffs: Rows  # the same entries
    unknown: F32

    @classmethod
    def join(
        cls, features: Features, models: Sequence[LabelModel], progress: Progress
    ) -> "LanguageModels":
        halves = [(m.features, m.gains) for m in models], [(m.features, m.backoffs) for m in models]
        gains, backoffs = map_stoppable(
            lambda half, _: by_feature(half, features.size), halves, "Joining models", "", progress
        )
        unknown = np.array([model.unknown for model in models], np.float32)
        return cls(features, gains, gains._replace(values=backoffs.values), unknown)

    def scores(self, counts: Rows) -> F64:
        """By order, text and label: the log probability, over the root of the text's length."""
        order, labels = self.features.trie.order, len(self.unknown)
        # A text's entries come level by level, so finer bounds make a row of each level.
        levels = np.searchsorted(self.features.firsts[1:], counts.columns, "right")
        rows = (np.arange(counts.height) * order).repeat(np.diff(counts.bounds)) + levels
        split = counts._replace(bounds=np.searchsorted(rows, np.arange(counts.height * order + 1)))
        gains, backoffs = (
            split.times(weights, labels).reshape(-1, order, labels).transpose(1, 0, 2)
            for weights in (self.gains, self.backoffs)
        )
        lengths = self.features.lengths(counts)[:, None]
        totals = np.cumsum(gains + backoffs, axis=0) - backoffs + lengths * self.unknown
        scores: F64 = totals / roots_of(lengths)
        return scores

    def blended(self, by_order: F64) -> tuple[Rows, F32]:
        """The weights and the score of every token that make this blend of the orders."""
        from_here = np.cumsum(by_order[::-1])[::-1].astype(np.float32)
        above = np.append(from_here[1:], np.float32(0))
        entries = np.diff(self.gains.bounds[self.features.firsts])
        values = self.gains.values * from_here.repeat(entries)
        values += self.backoffs.values * above.repeat(entries)
        # Levels above the highest order that has any weight are dropped.
        last = int(entries[from_here > 0].sum())
        bounds = np.minimum(self.gains.bounds, last)
        return Rows(bounds, self.gains.columns[:last], values[:last]), self.unknown * from_here[0]
