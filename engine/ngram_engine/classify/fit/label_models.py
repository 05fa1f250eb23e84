"""A back-off language model for each label, as weights on the nodes of one shared trie.

A token's log probability is that of an unknown word, plus a *gain* for every n-gram that ends at
it and that the label has seen, plus a *back-off weight* for every such n-gram that ends just before
it. So a text's score is linear in its n-gram counts, and one look-up serves all labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.fit.counted import LabelCounts
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.tally import Tally
from ngram_engine.classify.model.weights import Weights
from ngram_engine.counts.counting import Counts
from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models import Smoothing, estimate
from ngram_engine.runtime.arrays import F32, F64, I32
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.vocabulary import BOS, UNK

_LEAST = -99  # log10 of a probability of 0, as in ARPA files: infinities would not cancel
_NATS = np.float32(np.log(10))


class LabelModel(NamedTuple):
    """In natural logarithms, for the n-grams that one label has seen."""

    features: I32
    gains: F32
    backoffs: F32
    unknown: float


def estimate_label(
    features: Features, own: LabelCounts, smoothing: Smoothing, progress: Progress
) -> LabelModel:
    """The label's own trie has every word, and only its own longer n-grams. Nodes are its nodes."""
    words = features.trie.sizes[0]
    seen, longer = np.split(own.features, [np.searchsorted(own.features, np.int32(words))])
    nodes = np.empty(features.size, np.int32)
    nodes[:words], nodes[longer] = np.arange(words), np.arange(words, words + len(longer))
    prefixes = nodes.take(features.prefixes.take(longer))
    suffixes = nodes.take(features.suffixes.take(longer))
    counts = np.concatenate([np.zeros(words, np.uint32), own.counts[len(seen) :]])
    counts[seen] = own.counts[: len(seen)]

    firsts = [0, *(words + np.searchsorted(longer, features.firsts[1:].astype(np.int32))).tolist()]
    children = bounds_of(np.bincount(prefixes, minlength=len(counts)))
    levels = [Level.of_words(words)]
    for below, first, stop in zip(firsts, firsts[1:], firsts[2:], strict=False):
        offsets = children[below : first + 1] - children[below]
        own_suffixes = suffixes[first - words : stop - words] - below
        levels.append(Level(offsets.astype(np.uint32), own_suffixes.view(np.uint32)))
    found = estimate(
        Counts(Trie(levels), np.split(counts, firsts[1:-1])), smoothing, progress=progress
    )

    logs = _nats(found.log_probs)
    backoffs = _nats([*found.backoffs, np.zeros_like(found.log_probs[-1])])
    unknown = logs[UNK]
    logs[BOS] = 0  # it is never predicted, so its gain cancels `unknown`
    gains = logs[seen] - unknown, logs[words:] - logs.take(suffixes) - backoffs.take(prefixes)
    own_backoffs = np.concatenate([backoffs[seen], backoffs[words:]])
    return LabelModel(own.features, np.concatenate(gains), own_backoffs, float(unknown))


def _nats(levels: list[F32]) -> F32:
    logs: F32 = np.maximum(np.concatenate(levels), _LEAST) * _NATS
    return logs


@dataclass(frozen=True)
class LanguageModels:
    """Every label's model. Cut off at any level, they are models of that lower order."""

    features: Features
    gains: Weights
    backoffs: Weights  # the same entries
    unknown: F32

    @classmethod
    def join(cls, features: Features, models: Sequence[LabelModel]) -> "LanguageModels":
        halves = [(m.features, m.gains) for m in models], [(m.features, m.backoffs) for m in models]
        gains, backoffs = map_parts(lambda half: Weights.of_labels(half, features.size), halves)
        unknown = np.array([model.unknown for model in models], np.float32)
        return cls(features, gains, gains._replace(values=backoffs.values), unknown)

    def log_probabilities(self, ngrams: Tally, lengths: F64) -> list[F64]:
        """By order, text and label."""
        firsts, labels = self.features.firsts, len(self.unknown)
        found, so_far = [], lengths[:, None] * self.unknown
        for k in range(self.features.trie.order):
            level = ngrams.where((ngrams.features >= firsts[k]) & (ngrams.features < firsts[k + 1]))
            found.append(so_far + self.gains.sums(level, labels))
            so_far = found[-1] + self.backoffs.sums(level, labels)
        return found

    def blended(self, by_order: F64) -> tuple[Weights, F32]:
        """The weights and the score of every token that make this blend of the orders."""
        from_here = np.cumsum(by_order[::-1])[::-1].astype(np.float32)
        above = np.append(from_here[1:], np.float32(0))
        # Levels above the highest order that has any weight are dropped.
        starts = self.gains.bounds[self.features.firsts[: np.count_nonzero(from_here) + 1]]
        values = np.empty(starts[-1], np.float32)
        for k in range(len(starts) - 1):
            level = slice(starts[k], starts[k + 1])
            values[level] = from_here[k] * self.gains.values[level]
            values[level] += above[k] * self.backoffs.values[level]
        bounds, labels = (
            np.minimum(self.gains.bounds, len(values)),
            self.gains.labels[: len(values)],
        )
        return Weights(bounds, labels, values), self.unknown * from_here[0]
