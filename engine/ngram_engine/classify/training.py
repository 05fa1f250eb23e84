"""Training: count once, fit on folds to choose the blend, then fit on everything."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.blend import Component, fit_blend
from ngram_engine.classify.classifier import Classifier, UnitWeights
from ngram_engine.classify.encoding import Encoded
from ngram_engine.classify.examples import Examples
from ngram_engine.classify.features import Features
from ngram_engine.classify.label_models import LabelModel, LanguageModels, estimate_label
from ngram_engine.classify.linear import LinearModel, fit_linear
from ngram_engine.classify.methods import DEFAULT, Blend, CrossEntropy
from ngram_engine.classify.sparse import Rows
from ngram_engine.classify.stoppable import map_stoppable
from ngram_engine.classify.weights import filled
from ngram_engine.models.smoothers import Smoothing
from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.tokenizer import Tokenizer

_BLOCK = 1 << 16  # tokens counted at once
_LINEAR = Component("linear model", 2.5, 1.5)
_PRIOR = Component("label frequency", 0.0, 0.3, -np.inf)


class _Plan(NamedTuple):
    tokenizer: Tokenizer
    order: int
    smoothing: Smoothing
    usual: dict[int, tuple[float, float]]  # the orders that are blended: usual weight, spread


# Witten-Bell, because its lower levels are sound models of their own, which Kneser-Ney's are not.
# Characters keep their case, which tells authors, names and shouting apart.
_BLEND = (
    _Plan(Tokenizer("prose", "word"), 2, Smoothing("witten-bell"), {1: (0.3, 0.3), 2: (0.1, 0.15)}),
    _Plan(
        Tokenizer("whitespace", "character"),
        5,
        Smoothing("witten-bell"),
        {1: (0.3, 0.5), 2: (0.2, 0.3), 3: (0.1, 0.15), 4: (0.1, 0.1), 5: (0.05, 0.1)},
    ),
)


@dataclass(frozen=True)
class _Unit:
    plan: _Plan
    features: Features
    encoded: Encoded
    counts: Rows

    @classmethod
    def count(cls, texts: list[str], plan: _Plan, progress: Progress) -> "_Unit":
        features, encoded = Features.of(texts, plan.tokenizer, plan.order, progress)

        def count(first: int, last: int) -> Rows:
            bounds = encoded.bounds[first : last + 1]
            return features.count_ids(encoded.ids[bounds[0] : bounds[-1]], bounds - bounds[0])

        marks = np.searchsorted(encoded.bounds, np.arange(0, len(encoded.ids), _BLOCK)).tolist()
        cuts = sorted({0, *marks, len(texts)})
        stage = f"Finding {plan.tokenizer.unit} n-grams"
        blocks = map_ranges(count, list(zip(cuts, cuts[1:])), stage, progress)
        return cls(plan, features, encoded, Rows.stack(blocks))

    def estimate(self, members: list[I64], progress: Progress) -> LanguageModels:
        def one(examples: I64, check: Progress) -> LabelModel:
            ids = self.encoded.select(examples)
            return estimate_label(self.features, ids, self.plan.smoothing, check)

        stage = f"Estimating {self.plan.tokenizer.unit} models"
        return LanguageModels.join(
            self.features, map_stoppable(one, members, stage, "labels", progress)
        )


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
    examples = Examples.of(texts, labels, authors)
    size, targets = len(examples.labels), examples.targets
    units = [_Unit.count(examples.texts, plan, progress) for plan in _BLEND]
    counts, sizes = [u.counts for u in units], [u.features.size for u in units]
    components = [
        Component(f"{unit.plan.tokenizer.unit} {order}-grams", *usual)
        for unit in units
        for order, usual in unit.plan.usual.items()
    ] + [_LINEAR, _PRIOR]

    def fit(chosen: I64) -> tuple[list[LanguageModels], LinearModel, F64]:
        members = [chosen[targets[chosen] == label] for label in range(size)]
        models = [unit.estimate(members, progress) for unit in units]
        linear = fit_linear(counts, sizes, chosen, targets, size, progress)
        return models, linear, np.log([len(m) for m in members])

    scores, truth = [np.empty((len(components), 0, size))], [targets[:0]]
    for chosen, held in examples.folds(seed):
        models, linear, prior = fit(chosen)
        rows = [c.take(held) for c in counts]
        found = [m.scores(r) for m, r in zip(models, rows)]
        scores.append(
            np.concatenate([*found, [linear.margins(rows)], [np.tile(prior, (len(held), 1))]])
        )
        truth.append(targets[held])
    weights = fit_blend(components, np.concatenate(scores, 1), np.concatenate(truth), progress)
    models, linear, prior = fit(np.arange(len(targets)))
    parts = []
    for m, w, idf, lw in zip(models, np.split(weights[:-2], [2]), linear.idfs, linear.weights):
        language, unknown = m.blended(w)
        lw = lw._replace(values=lw.values * np.float32(weights[-2]))
        parts.append(
            UnitWeights(m.features, filled(language, size), unknown, idf, filled(lw, size))
        )
    bias = (weights[-2] * linear.intercepts + weights[-1] * prior).astype(np.float32)
    blend = {c.name: w for c, w in zip(components, weights.tolist())}
    return Classifier(examples.labels, parts, bias, blend)
