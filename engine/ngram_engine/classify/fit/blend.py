"""Choosing how much each component counts, which also calibrates the confidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.answers import softmax
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.progress import Progress, Step

_MOST_STEPS = 50
_SETTLED = 1e-3  # nats, over all the held-out examples
_TRUST_IN_ONE = 0.17  # times ln(labels); fitted on one example a label from nine training sets


class Component(NamedTuple):
    """A score for every label. With little held-out data its weight stays near `usual`."""

    name: str
    usual: float
    spread: float
    least: float = 0.0


def choose_blend(
    components: Sequence[Component], scores: F64, held: I64, examples: Examples, progress: Progress
) -> F64:
    """The components' weights. `scores` is by component, `held`-out example and label."""
    targets, labels = examples.targets[held], len(examples.labels)
    # The usual weights suit labels with many examples. With one each, scores are mostly noise.
    with_one = min(_TRUST_IN_ONE * np.log(labels), 1)
    scale = 1 - (1 - with_one) / np.sqrt(len(examples.texts) / labels)
    modest = [c._replace(usual=c.usual * scale, spread=c.spread * scale) for c in components]
    weights = fit_blend(modest, scores, targets, progress)
    if examples.siblings[held].any():
        # A document's pieces are more alike than two documents: new text will fare worse.
        accuracy = np.mean(np.tensordot(weights, scores, 1).argmax(axis=1) == targets)
        weights = weights * max(accuracy, 1 / labels) ** (2 * examples.siblings[held].mean())
    return weights


def fit_blend(
    components: Sequence[Component], scores: F64, targets: I64, progress: Progress
) -> F64:
    """The likeliest weights, if label probabilities are the softmax of the weighted scores.

    `scores` is by component, example and label. The loss is convex: this is Newton's method, with
    the weights that press against their lower bounds held still.
    """
    usual, spread, least = np.array([component[1:] for component in components]).T
    scores = scores - scores[:, np.arange(len(targets)), targets][:, :, None]
    flat = scores.reshape(len(components), -1)

    def loss(weights: F64) -> float:
        blended = np.tensordot(weights, scores, 1)
        peaks = blended.max(axis=1, keepdims=True)
        misses = np.log(np.exp(blended - peaks).sum(axis=1)).sum() + peaks.sum()
        return float(misses + (((weights - usual) / spread) ** 2).sum() / 2)

    weights: F64 = usual
    best = loss(weights)
    for _ in range(_MOST_STEPS):
        progress(Step("Blending"))
        weighted = scores * softmax(np.tensordot(weights, scores, 1))
        means = weighted.sum(axis=2)
        gradient = means.sum(axis=1) + (weights - usual) / spread**2
        hessian = weighted.reshape(flat.shape) @ flat.T - means @ means.T + np.diag(spread**-2)
        free = (weights > least) | (gradient < 0)
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        while step @ gradient > _SETTLED:
            progress(Step("Blending"))
            moved = np.maximum(weights - step, least)
            if (found := loss(moved)) < best:
                weights, best = moved, found
                break
            step /= 2
        else:
            break
    return weights
