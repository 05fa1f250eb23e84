"""The training examples in one unit, counted once for every model and every fold."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.recipes import Recipe
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.tally import Tally
from ngram_engine.classify.texts import encode_texts
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.runtime.arrays import F32, F64, I32, I64, U32, Out
from ngram_engine.runtime.kernels import index, kernel, prefetch
from ngram_engine.runtime.parallel import map_ranges
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.vocabulary import Vocabulary

_BLOCK = 1 << 16  # tokens handled at once
_AHEAD = 16


class LabelCounts(NamedTuple):
    """The n-grams of some examples, in rising order."""

    features: I32
    counts: U32
    examples: U32  # how many of the examples have each


@dataclass(frozen=True)
class Counted:
    recipe: Recipe
    features: Features
    longest: Tally  # by example: the longest n-gram at each token, which implies the others
    lengths: F64  # by example
    usual_known: F32  # by label: see `familiarity`

    @classmethod
    def of(cls, examples: Examples, recipe: Recipe, progress: Progress) -> "Counted":
        tokenizer, vocabulary = recipe.tokenizer, Vocabulary()
        encoded = encode_texts(examples.texts, tokenizer, vocabulary, add=True, progress=progress)
        counts = count_ngrams(encoded.ids, len(vocabulary), max(recipe.orders), progress=progress)
        features = Features(tokenizer, vocabulary, counts.trie, recipe.skips_repeats)
        # Good-Turing: new text has unknown tokens as often as this text has tokens seen once.
        seen_again = features.letters * (counts.by_level[0] > 1)
        del counts
        longest = Tally(encoded.bounds, *np.empty((2, len(encoded.ids)), np.int32))
        lengths, lettered, known = np.empty((3, len(encoded)))

        def match(first: int, last: int) -> None:
            tokens = slice(encoded.bounds[first], encoded.bounds[last])
            ids, bounds = encoded.ids[tokens], encoded.bounds[first : last + 1] - tokens.start
            found, letters = features.match_ids(ids, bounds)
            longest.features[tokens], longest.counts[tokens] = found.features, found.counts
            lengths[first:last], lettered[first:last] = found.totals(), letters[:, 0]
            known[first:last] = np.diff(bounds_of(seen_again.take(ids))[bounds])

        map_ranges(match, _blocks(encoded.bounds), f"Finding {tokenizer.unit} n-grams", progress)
        by_label = (np.bincount(examples.targets, tokens) for tokens in (known, lettered))
        shares = next(by_label) / np.maximum(next(by_label), 1)
        usual_known = np.maximum(shares, recipe.least_known, dtype=np.float32)
        return cls(recipe, features, longest, np.maximum(lengths, 1), usual_known)

    def count(self, examples: I64, check: Progress) -> LabelCounts:
        found = np.zeros(2 * self.features.size, np.uint32)
        sizes = self.longest.bounds[examples + 1] - self.longest.bounds[examples]
        for first, last in _blocks(bounds_of(sizes)):
            ngrams = self.features.every_ngram(self.longest.take(examples[first:last]))
            _add_counts(ngrams.features, ngrams.counts, found)
            check(Step("Counting"))
        features = np.flatnonzero(found.view(np.uint64) != 0).astype(np.int32)
        return LabelCounts(features, *found.reshape(-1, 2).take(features, axis=0).T.copy())


def _blocks(bounds: I64) -> list[tuple[int, int]]:
    """Ranges of texts that have about as many tokens each."""
    marks = np.searchsorted(bounds, np.arange(0, bounds[-1], _BLOCK)).tolist()
    return list(pairwise(sorted({0, *marks, len(bounds) - 1})))


@kernel
def _add_counts(features: I32, counts: I32, found: Out[U32]) -> None:
    """`found` has a pair for each feature: its count, and the number of its entries."""
    for at in range(len(features)):
        prefetch(found, 2 * features[min(at + _AHEAD, len(features) - 1)])
        found[index(2 * features[at])] += counts[at]
        found[index(2 * features[at] + 1)] += 1
