"""The training examples in one unit, counted once for every model and every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ngram_engine.classify.fit.label_models import LabelModel, LanguageModels, estimate_label
from ngram_engine.classify.fit.linear import Inputs
from ngram_engine.classify.fit.recipes import Recipe
from ngram_engine.classify.model.features import Features, roots_of
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.stoppable import map_stoppable, run_stoppable
from ngram_engine.classify.texts import Encoded
from ngram_engine.counts.counting import count_values
from ngram_engine.runtime.arrays import F32, F64, I64
from ngram_engine.runtime.parallel import map_ranges
from ngram_engine.runtime.progress import Progress, Step

_BLOCK = 1 << 16  # tokens looked up at once


@dataclass(frozen=True)
class Counted:
    recipe: Recipe
    features: Features
    encoded: Encoded
    counts: Rows  # by example and feature

    @classmethod
    def of(cls, texts: list[str], recipe: Recipe, progress: Progress) -> "Counted":
        features, encoded = Features.of(texts, recipe.tokenizer, max(recipe.orders), progress)

        def count(first: int, last: int) -> Rows:
            bounds = encoded.bounds[first : last + 1]
            return features.count_ids(encoded.ids[bounds[0] : bounds[-1]], bounds - bounds[0])

        marks = np.searchsorted(encoded.bounds, np.arange(0, len(encoded.ids), _BLOCK)).tolist()
        spans = list(pairwise(sorted({0, *marks, len(texts)})))
        stage = f"Finding {recipe.tokenizer.unit} n-grams"
        blocks = map_ranges(count, spans, stage, progress)
        counts = run_stoppable(lambda: Rows.stack(blocks), Step(stage), progress)
        return cls(recipe, features, encoded, counts)

    @property
    def inputs(self) -> Inputs:
        roots = roots_of(np.diff(self.encoded.bounds))
        share, least_ratio = self.recipe.linear_share, self.recipe.least_ratio
        return Inputs(self.counts, roots, self.features.size, share, least_ratio)

    def usual_known(self, members: Sequence[I64]) -> F32:
        """By label, the share of a new text's lettered tokens that will be known (Good-Turing)."""
        letters = self.features.letters
        repeated = letters * (count_values(self.encoded.ids, len(letters)) > 1)
        by_label = map(self.encoded.select, members)
        shares = [repeated[ids].sum() / max(letters[ids].sum(), 1) for ids in by_label]
        return np.maximum(shares, self.recipe.least_known, dtype=np.float32)

    def by_order(self, weights: Sequence[float]) -> F64:
        """Spread the weights of the recipe's components over all the orders."""
        spread = np.zeros(self.features.trie.order)
        spread[[order - 1 for order in self.recipe.orders]] = weights
        return spread

    def estimate(self, members: Sequence[I64], progress: Progress) -> LanguageModels:
        """A language model of each list of examples."""

        def one(examples: I64, check: Progress) -> LabelModel:
            ids = self.encoded.select(examples)
            return estimate_label(self.features, ids, self.recipe.smoothing, check)

        stage = f"Estimating {self.recipe.tokenizer.unit} models"
        models = map_stoppable(one, members, stage, "labels", progress)
        return LanguageModels.join(self.features, models, progress)
