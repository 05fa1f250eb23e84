"""A back-off model on fewer n-grams, kept as close as it can be to the original.

Closeness is relative entropy over running text. Given the original's mass for each n-gram, that is
a likelihood, and it is maximised anew for each choice of n-grams (Suresh et al. 2021). So the lower
orders take on the work of the n-grams that were removed.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.model.normalising import LEAST_PROBABILITY, probabilities
from ngram_engine.models.reshaping.masses import ngram_masses
from ngram_engine.runtime.arrays import F32, F64, U32
from ngram_engine.runtime.parallel import map_long_parts
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.vocabulary import BOS, EOS

Mask = NDArray[np.bool_]

_FITTING_ROUNDS = 2
_RARE = 0.1  # the quantile of a level's masses that stands for an n-gram seen once by chance
_TINY = 1e-9  # the least share of its mass that anything keeps, against rounding
_INERTIA = 1e-3  # of a context's mass stays as it was, which settles what no text would decide


@dataclass(frozen=True)
class Approximation:
    """Each list has an array for each level, with a value for each node."""

    trie: Trie
    probs: list[F32]
    masses: list[F64]  # in the original
    original_nodes: list[U32]
    original_sizes: list[int]
    rare_masses: list[float]

    @classmethod
    def of(cls, model: LanguageModel, progress: Progress) -> "Approximation":
        """The original itself."""
        probs = [np.maximum(probabilities(logs), LEAST_PROBABILITY) for logs in model.log_probs]
        masses = ngram_masses(model.trie, probs, list(map(probabilities, model.backoffs)), progress)
        for mass in masses:
            mass += LEAST_PROBABILITY
        nodes = [np.arange(size, dtype=np.uint32) for size in model.ngrams]
        rare = [float(np.quantile(mass, _RARE)) if len(mass) else 0 for mass in masses]
        return cls(model.trie, probs, masses, nodes, model.ngrams, rare)

    @property
    def ngrams(self) -> int:
        return sum(self.trie.sizes)

    def restricted_to(self, kept: list[Mask], progress: Progress) -> "Approximation":
        """The best model on the `kept` nodes. Orders that are left empty are dropped."""
        kept = [which for which in kept if which.any()]

        def select(by_level: list[NDArray[Any]]) -> list[NDArray[Any]]:
            return [values[which] for values, which in zip(by_level, kept, strict=False)]

        probs, masses, nodes = select(self.probs), select(self.masses), select(self.original_nodes)
        trie = self.trie.select(kept)
        smaller = replace(self, trie=trie, probs=probs, masses=masses, original_nodes=nodes)
        step = Step(f"Fitting {smaller.ngrams:,} n-grams", unit="orders")
        map_long_parts(smaller._fit, range(trie.order)[::-1], step, progress)
        return smaller

    def discounted_probs(self) -> list[F32]:
        """The probabilities to use.

        The more a level was pruned, the more of its survivors owe their place to a lucky count.
        So the rare ones give a little back.
        """
        found = [self.probs[0].copy()]
        for k in range(1, self.trie.order):
            removed = 1 - self.trie.sizes[k] / max(self.original_sizes[k], 1)
            kept = self.masses[k] / (self.masses[k] + removed * self.rare_masses[k])
            found.append(self.probs[k] * kept.astype(np.float32))
        return found

    def context_masses(self, k: int) -> F64:
        """How often each parent of level `k` precedes a token."""
        if k > 1:
            return self.masses[k - 1]
        words = self.masses[0].copy()
        words[EOS] = LEAST_PROBABILITY
        return words if k else words.sum(keepdims=True)

    def predicted(self, k: int) -> F64:
        """The mass for which each node is the longest match."""
        if k + 1 == self.trie.order:
            return self.masses[k]
        longer = self.trie.levels[k + 1].sum_by_suffix(self.masses[k + 1])
        return np.maximum(self.masses[k] - longer, _TINY * self.masses[k])

    def backed_off(self, k: int) -> F64:
        """The mass with which each parent of level `k` is followed by none of its children."""
        return rest(self.trie.levels[k], self.context_masses(k), self.masses[k])

    def _fit(self, k: int, progress: Progress) -> None:
        """Maximise the likelihood of one level's probabilities, by minorisation (Hunter 2004).

        A longer context that backs off to this one rules out its own words. So a word's
        probability is its mass over the chances that it had, and not over all arrivals.
        """
        level, arrivals = self.trie.levels[k], self.context_masses(k)
        predicted = self.predicted(k) + _INERTIA * self.masses[k]
        passed_on = self.backed_off(k) * (1 + _INERTIA)
        if k == 0:
            predicted[BOS] = 0

        def update(chances: F64, ruled_out: F64 | float) -> None:
            each = level.to_children(chances)
            listed = predicted / np.maximum(each - ruled_out, _TINY * each)
            listed /= level.to_children(level.sum_children(listed) + passed_on / chances)
            self.probs[k][:] = np.maximum(listed, LEAST_PROBABILITY)

        if k + 1 == self.trie.order:
            update(arrivals, 0)
            return
        above, from_above = self.trie.levels[k + 1], self.backed_off(k + 1)
        direct = np.maximum(arrivals - level.sum_by_suffix(self.context_masses(k + 1)), 0)
        direct += _INERTIA * arrivals
        for _ in range(_FITTING_ROUNDS):
            progress(Step("Fitting"))
            tries = from_above / rest(above, 1, self.probs[k].take(above.suffixes))
            update(
                direct + level.sum_by_suffix(tries), above.sum_by_suffix(above.to_children(tries))
            )


def rest(level: Level, whole: F64 | float, parts: np.ndarray) -> F64:
    """For each parent, what its children's `parts` leave of the whole."""
    return np.maximum(whole - level.sum_children(parts), _TINY * whole)
