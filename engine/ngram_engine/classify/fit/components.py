"""The components of the blend, fitted on some of the examples."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ngram_engine.classify.fit import rivals
from ngram_engine.classify.fit.blend import Component
from ngram_engine.classify.fit.counted import Counted, LabelCounts
from ngram_engine.classify.fit.embedded import Embedded
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.label_models import LabelModel, LanguageModels, estimate_label
from ngram_engine.classify.fit.recipes import BESIDE_ENCODER, ENCODER, LINEAR, PRIOR
from ngram_engine.classify.fit.svm import LinearModel, fit_svms
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.model.encoder import EncoderWeights
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import Weights
from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_long_parts, map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step

_BLOCK = 128  # held-out examples scored at once


@dataclass
class Learner:
    """What the fits on all the examples and on each fold share."""

    examples: Examples
    units: list[Counted]
    embedded: Embedded | None
    is_blend: bool  # or else it has only language models
    seed: int
    _shown_to: I64 | None = None  # by example, the labels whose SVMs learn from it

    @property
    def components(self) -> list[Component]:
        found = [component for unit in self.units for component in unit.recipe.orders.values()]
        if self.is_blend:
            found += [LINEAR, PRIOR]
        if self.embedded:
            return [*(c._replace(usual=c.usual * BESIDE_ENCODER) for c in found), ENCODER]
        return found

    def fit(self, kept: I64, progress: Progress) -> "Fitted":
        """The first fit must be on all the examples."""
        targets, labels = self.examples.targets, len(self.examples.labels)
        fitted, counts = Fitted(self, rivals.by_label(kept, targets[kept], labels), []), []
        for unit in self.units:
            step = Step(f"Estimating {unit.recipe.tokenizer.unit} models", unit="labels")
            found = map_long_parts(partial(_learn_label, unit), fitted.members, step, progress)
            counts.append([own for own, _ in found])
            fitted.languages.append(LanguageModels.join(unit.features, [m for _, m in found]))
            del found
        if self.is_blend:
            if self._shown_to is None:
                self._shown_to = self._rival_labels(fitted, progress)
            against = rivals.rivals_by_label(self._shown_to, kept, targets, labels)
            fitted.linear = fit_svms(self.units, counts, fitted.members, against, progress)
        if self.embedded:
            fitted.encoder = self.embedded.fit(kept, progress)
        return fitted

    def _rival_labels(self, fitted: "Fitted", progress: Progress) -> I64:
        targets, labels = self.examples.targets, len(self.examples.labels)
        if not rivals.needs_scores(labels):
            return rivals.every_label(len(targets), labels)
        usual = {component.name: component.usual for component in self.components}
        weighted = fitted.blended(usual, progress).units

        def score(start: int, stop: int) -> F64:
            scores = np.zeros((stop - start, labels))
            for unit, counted in zip(weighted, self.units, strict=True):
                bounds = counted.longest.bounds[start : stop + 1]
                unit.add_scores(counted.longest._replace(bounds=bounds), scores)
            return scores

        return rivals.likeliest_labels(score, targets, self.seed, progress)


@dataclass
class Fitted:
    learner: Learner
    members: list[I64]  # each label's examples
    languages: list[LanguageModels]  # by unit
    linear: LinearModel | None = None
    encoder: EncoderWeights | None = None

    @property
    def prior(self) -> F64:
        return np.log([len(examples) for examples in self.members])

    def scores(self, examples: I64, progress: Progress) -> F64:
        """By component, example and label."""
        spans = ranges(len(examples), _BLOCK)
        stage = "Scoring held-out text"
        blocks = map_ranges(lambda a, b: self._scores(examples[a:b]), spans, stage, progress)
        return np.concatenate(blocks, axis=1)

    def _scores(self, examples: I64) -> F64:
        scores, margins = [], np.zeros((len(examples), len(self.members)))
        for k, unit in enumerate(self.learner.units):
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
        if self.encoder and self.learner.embedded:
            scores.append(self.encoder.scores(self.learner.embedded.vectors[examples]))
        return np.array(scores)

    def blended(self, blend: dict[str, float], progress: Progress) -> Classifier:
        """The components as one set of weights."""
        labels = len(self.members)

        def merge(k: int, _: Progress) -> UnitWeights:
            unit = self.learner.units[k]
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
        units = map_long_parts(merge, range(len(self.languages)), Step("Blending"), progress)
        encoder = self.encoder.scaled(blend[ENCODER.name]) if self.encoder else None
        return Classifier(self.learner.examples.labels, units, bias, blend, encoder)


def _learn_label(unit: Counted, examples: I64, check: Progress) -> tuple[LabelCounts, LabelModel]:
    own = unit.count(examples, check)
    return own, estimate_label(unit.features, own, unit.recipe.smoothing, check)
