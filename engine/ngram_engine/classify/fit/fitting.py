"""Training: count once, fit on everything, and fit on folds to choose the blend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from ngram_engine.classify.fit import rivals
from ngram_engine.classify.fit.blend import choose_blend
from ngram_engine.classify.fit.counted import Counted
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.label_models import LanguageModels
from ngram_engine.classify.fit.linear import LinearModel, fit_linear
from ngram_engine.classify.fit.recipes import LINEAR, PRIOR, recipes
from ngram_engine.classify.fit.weights import filled
from ngram_engine.classify.methods import DEFAULT, Blend, CrossEntropy
from ngram_engine.classify.model.classifier import Classifier, UnitWeights
from ngram_engine.classify.model.features import roots_of
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.stoppable import map_stoppable
from ngram_engine.runtime.arrays import F32, F64, I64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.workspace import available_memory

_BLOCK = 128  # held-out examples scored at once
_MAX_CHARACTERS = 1 << 28  # the solver numbers its entries in 32 bits
_BYTES_A_CHARACTER = 80  # at the least, at the peak of training


def train_classifier(
    texts: Sequence[str],
    labels: Sequence[str],
    method: Blend | CrossEntropy = DEFAULT,
    *,
    authors: Sequence[str | None] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Classifier:
    """Learn to label texts. An author's texts are held out together when the blend is chosen."""
    if not isinstance(method, Blend | CrossEntropy):
        raise NgramError("the textbook rule makes no such classifier. Use evaluate_classifier.")
    examples = Examples.of(texts, labels, authors)
    _check_size(sum(map(len, examples.texts)))
    units = [Counted.of(examples.texts, recipe, progress) for recipe in recipes(method)]
    size, targets = len(examples.labels), examples.targets
    components = [component for unit in units for component in unit.recipe.orders.values()]
    everyone = np.arange(len(targets))
    whole = _Fit.of_languages(units, rivals.by_label(everyone, targets, size), progress)
    shown_to = None
    if isinstance(method, Blend):
        components += [LINEAR, PRIOR]
        shown_to = whole.rival_labels(targets, seed, progress)
        whole.add_linear(shown_to, targets, progress)

    scores, truth = [np.empty((len(components), 0, size))], [targets[:0]]
    for kept, held in examples.folds(seed):
        fold = _Fit.of_languages(units, rivals.by_label(kept, targets[kept], size), progress)
        if shown_to is not None:
            fold.add_linear(shown_to, targets, progress)
        score = partial(fold.component_scores, held)
        scores += map_ranges(score, ranges(len(held), _BLOCK), "Scoring held-out text", progress)
        truth.append(held)
    weights = choose_blend(
        components, np.concatenate(scores, 1), np.concatenate(truth), examples, progress
    )
    blend = {part.name: weight for part, weight in zip(components, weights.tolist(), strict=True)}
    return Classifier(examples.labels, *whole.blended(blend, progress), blend)


def _check_size(characters: int) -> None:
    most = min(_MAX_CHARACTERS, available_memory() // _BYTES_A_CHARACTER)
    if characters > most:
        limit = "the limit is" if most == _MAX_CHARACTERS else "the free memory is enough for"
        raise NgramError(
            f"the training documents hold {characters:,} characters, and {limit} {most:,}. "
            "Train on a sample of them; `predict` then labels any amount."
        )


@dataclass
class _Fit:
    """The components, fitted on some of the examples."""

    units: list[Counted]
    members: list[I64]  # by label
    languages: list[LanguageModels]  # by unit
    linear: LinearModel | None = None

    @classmethod
    def of_languages(cls, units: list[Counted], members: list[I64], progress: Progress) -> "_Fit":
        return cls(units, members, [unit.estimate(members, progress) for unit in units])

    @property
    def prior(self) -> F64:
        return np.log([len(examples) for examples in self.members])

    def rival_labels(self, targets: I64, seed: int, progress: Progress) -> I64:
        """By example, the labels whose linear models learn from it."""
        if not rivals.needs_scores(len(self.members)):
            return rivals.every_label(len(targets), len(self.members))
        usual = {c.name: c.usual for unit in self.units for c in unit.recipe.orders.values()}
        pairs = list(zip(self.units, self.blended(usual, progress)[0], strict=True))

        def score(start: int, stop: int) -> F64:
            return reduce(np.add, (w.scores(unit.counts.part(start, stop)) for unit, w in pairs))

        return rivals.likeliest_labels(score, targets, seed, progress)

    def add_linear(self, shown_to: I64, targets: I64, progress: Progress) -> None:
        examples = np.sort(np.concatenate(self.members))
        against = rivals.rivals_by_label(shown_to, examples, targets, len(self.members))
        self.linear = fit_linear([u.inputs for u in self.units], self.members, against, progress)

    def component_scores(self, examples: I64, start: int, stop: int) -> F64:
        """By component, example and label."""
        counts = [unit.counts.take(examples[start:stop]) for unit in self.units]
        scores = []
        for unit, models, rows in zip(self.units, self.languages, counts, strict=True):
            scores += list(models.scores(rows)[[order - 1 for order in unit.recipe.orders]])
        if self.linear:
            roots = [
                roots_of(u.features.lengths(c)) for u, c in zip(self.units, counts, strict=True)
            ]
            scores += [self.linear.margins(counts, roots), np.tile(self.prior, (stop - start, 1))]
        return np.array(scores)

    def blended(self, blend: dict[str, float], progress: Progress) -> tuple[list[UnitWeights], F32]:
        """The components as one set of weights, and each label's bias."""
        size = len(self.members)

        def merge(k: int, _: Progress) -> UnitWeights:
            unit = self.units[k]
            weights = [blend[component.name] for component in unit.recipe.orders.values()]
            language, unknown = self.languages[k].blended(unit.by_order(weights))
            linear = Rows.empty(unit.features.size)
            if self.linear:
                linear = self.linear.weights[k].scaled(blend[LINEAR.name])
            language, linear = filled(language, size), filled(linear, size)
            return UnitWeights(
                unit.features, language, unknown, linear, unit.usual_known(self.members)
            )

        bias = np.zeros(size, np.float32)
        if self.linear:
            bias += blend[LINEAR.name] * self.linear.intercepts + blend[PRIOR.name] * self.prior
        return map_stoppable(merge, range(len(self.units)), "Blending", "", progress), bias
