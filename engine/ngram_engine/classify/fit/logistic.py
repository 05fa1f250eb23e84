"""Multinomial logistic regression on dense vectors, by L-BFGS."""

from collections import deque

import numpy as np

from ngram_engine.classify.answers import softmax
from ngram_engine.runtime.arrays import F32, F64, I64
from ngram_engine.runtime.parallel import ranges
from ngram_engine.runtime.progress import Progress, Step

_MOST_STEPS = 200
_REMEMBERED = 10  # steps from which the curvature is estimated
_SETTLED = 1e-5  # a step that lowers the loss by a smaller share of it is the last
_SCORES_AT_ONCE = 1 << 20
_INTERCEPT = 0.1  # about the size of the other inputs, so that its weight is found as soon


def fit_logistic(
    vectors: F32, targets: I64, labels: int, cost: float, progress: Progress
) -> tuple[F32, F32]:
    """Weights by dimension and label, and each label's bias. `cost` weakens the L2 penalty."""
    mean = vectors.mean(axis=0)
    inputs = np.column_stack([vectors - mean, np.full(len(vectors), _INTERCEPT, np.float32)])

    def loss_and_gradient(weights: F64) -> tuple[float, F64]:
        loss, gradient = (weights[:-1] ** 2).sum() / (2 * cost), weights / cost
        gradient[-1] = 0
        for start, stop in ranges(len(inputs), _SCORES_AT_ONCE // labels):
            progress(Step("Fitting the encoder's weights"))
            errors = softmax(inputs[start:stop] @ weights.astype(np.float32))
            right = np.arange(stop - start), targets[start:stop]
            loss -= np.log(np.maximum(errors[right], 1e-30), dtype=np.float64).sum()
            errors[right] -= 1
            gradient += inputs[start:stop].T @ errors
        return float(loss), gradient

    weights = np.zeros((inputs.shape[1], labels))
    loss, gradient = loss_and_gradient(weights)
    history: deque[tuple[F64, F64]] = deque(maxlen=_REMEMBERED)
    for _ in range(_MOST_STEPS):
        step = _direction(gradient, history)
        while (tried := loss_and_gradient(weights - step))[0] > loss and np.abs(step).max() > 1e-9:
            step /= 2
        if np.vdot(step, gradient - tried[1]) > 0:
            history.append((step, gradient - tried[1]))
        gain, weights, (loss, gradient) = loss - tried[0], weights - step, tried
        if gain <= _SETTLED * loss:
            break
    bias = _INTERCEPT * weights[-1] - mean @ weights[:-1]
    return weights[:-1].astype(np.float32), bias.astype(np.float32)


def _direction(gradient: F64, history: deque[tuple[F64, F64]]) -> F64:
    """The two-loop recursion (Nocedal 1980). `history` has steps and their changes of gradient."""
    direction, shares = gradient.copy(), []
    for step, change in reversed(history):
        shares.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= shares[-1] * change
    if history:
        step, change = history[-1]
        direction *= np.vdot(step, change) / np.vdot(change, change)
    else:
        direction /= max(float(np.linalg.norm(gradient)), 1)
    for step, change in history:
        direction += (shares.pop() - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction
