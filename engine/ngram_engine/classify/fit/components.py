"""The n-gram components of the blend, fitted on some of the examples."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ngram_engine.classify.fit import rivals
from ngram_engine.classify.fit.counted import Counted, LabelCounts
from ngram_engine.classify.fit.label_models import LabelModel, LanguageModels, estimate_label
from ngram_engine.classify.fit.recipes import LINEAR, PRIOR
from ngram_engine.classify.fit.svm import LinearModel, fit_svms
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import Weights
from ngram_engine.runtime.arrays import F32, F64, I64
from ngram_engine.runtime.parallel import map_long_parts, map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step

_BLOCK = 128  # held-out examples scored at once


@dataclass
class Components:
    units: list[Counted]
    members: list[I64]  # each label's examples
    counts: list[list[LabelCounts]]  # by unit and label
    languages: list[LanguageModels]  # by unit
    linear: LinearModel | None = None

    @classmethod
    def of_languages(
        cls, units: list[Counted], members: list[I64], progress: Progress
    ) -> "Components":
        counts, languages = [], []
        for unit in units:
            step = Step(f"Estimating {unit.recipe.tokenizer.unit} models", unit="labels")
            found = map_long_parts(partial(_learn_label, unit), members, step, progress)
            counts.append([own for own, _ in found])
            languages.append(LanguageModels.join(unit.features, [model for _, model in found]))
        return cls(units, members, counts, languages)

    @property
    def prior(self) -> F64:
        return np.log([len(examples) for examples in self.members])

    def rival_labels(self, targets: I64, seed: int, progress: Progress) -> I64:
        """By example, the labels whose linear models learn from it."""
        if not rivals.needs_scores(len(self.members)):
            return rivals.every_label(len(targets), len(self.members))
        usual = {c.name: c.usual for unit in self.units for c in unit.recipe.orders.values()}
        weighted = self.blended(usual, progress)[0]

        def score(start: int, stop: int) -> F64:
            scores = np.zeros((stop - start, len(self.members)))
            for unit, counted in zip(weighted, self.units, strict=True):
                bounds = counted.longest.bounds[start : stop + 1]
                unit.add_scores(counted.longest._replace(bounds=bounds), scores)
            return scores

        return rivals.likeliest_labels(score, targets, seed, progress)

    def add_linear(self, shown_to: I64, targets: I64, progress: Progress) -> None:
        examples = np.sort(np.concatenate(self.members))
        against = rivals.rivals_by_label(shown_to, examples, targets, len(self.members))
        self.linear = fit_svms(self.units, self.counts, self.members, against, progress)
        self.counts = []

    def scores(self, examples: I64, progress: Progress) -> F64:
        """By component, example and label."""
        spans = ranges(len(examples), _BLOCK)
        stage = "Scoring held-out text"
        blocks = map_ranges(lambda a, b: self._scores(examples[a:b]), spans, stage, progress)
        return np.concatenate(blocks, axis=1)

    def _scores(self, examples: I64) -> F64:
        scores, margins = [], np.zeros((len(examples), len(self.members)))
        for k, unit in enumerate(self.units):
            ngrams = unit.features.every_ngram(unit.longest.take(examples))
            lengths = unit.lengths[examples]
            by_order = self.languages[k].log_probabilities(ngrams, lengths)
            roots = np.sqrt(lengths)[:, None]
            scores += [by_order[order - 1] / roots for order in unit.recipe.orders]
            if self.linear:
                if not unit.recipe.skips_repeats:
                    ngrams.counts[:] = 1
                margins += self.linear.weights[k].sums(ngrams, len(self.members)) / roots
        if self.linear:
            scores += [margins + self.linear.intercepts, np.tile(self.prior, (len(examples), 1))]
        return np.array(scores)

    def blended(self, blend: dict[str, float], progress: Progress) -> tuple[list[UnitWeights], F32]:
        """The components as one set of weights, and each label's bias."""
        labels = len(self.members)

        def merge(k: int, _: Progress) -> UnitWeights:
            unit = self.units[k]
            by_order = np.zeros(unit.features.trie.order)
            for order, component in unit.recipe.orders.items():
                by_order[order - 1] = blend[component.name]
            each_time, per_token = self.languages[k].blended(by_order)
            once = Weights.empty(unit.features.size)
            if self.linear and unit.recipe.skips_repeats:
                each_time = each_time.plus(self.linear.weights[k].scaled(blend[LINEAR.name]))
            elif self.linear:
                once = self.linear.weights[k].scaled(blend[LINEAR.name])
            return UnitWeights(unit.features, each_time, once, per_token, unit.usual_known)

        bias = np.zeros(labels, np.float32)
        if self.linear:
            bias += blend[LINEAR.name] * self.linear.intercepts + blend[PRIOR.name] * self.prior
        return map_long_parts(merge, range(len(self.units)), Step("Blending"), progress), bias


def _learn_label(unit: Counted, examples: I64, check: Progress) -> tuple[LabelCounts, LabelModel]:
    own = unit.count(examples, check)
    return own, estimate_label(unit.features, own, unit.recipe.smoothing, check)
