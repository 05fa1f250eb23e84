"""A linear SVM with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

The examples hold no values. Entry (i, f) stands for `row_scales[i] * column_scales[f]`, so the
solver keeps each weight multiplied by its column's scale, and a margin is a sum of look-ups.
"""

import math
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, I32, I64, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, prefetch
from ngram_engine.runtime.parallel import ranges
from ngram_engine.runtime.progress import Progress, Step

_EXAMPLES_AT_ONCE = 1 << 14


class Problem(NamedTuple):
    """With n examples, example i is the sum of the rows i, n + i and so on: one for each unit."""

    bounds: I64  # row r has the entries bounds[r] up to bounds[r + 1]
    columns: I32  # one that comes twice counts twice
    row_scales: F64
    squared_scales: F32  # by column
    norms: F64  # each example's squared length
    signs: F64  # 1 for an example of the label, -1 for the others


def solve(
    problem: Problem, cost: float, tolerance: float, passes: int, check: Progress
) -> tuple[F32, float]:
    """Each column's weight times its scale, and the intercept.

    An example that is far on the right side is left out of later passes, until the rest settle.
    """
    random, everyone = np.random.default_rng(0), np.arange(len(problem.signs))
    weights, intercept = np.zeros(len(problem.squared_scales), np.float32), np.zeros(1)
    alphas, active, far = np.zeros(len(everyone)), everyone, math.inf
    for _ in range(passes):
        active = random.permutation(active)
        gradients = np.empty(len(active))
        for start, stop in ranges(len(active), _EXAMPLES_AT_ONCE):
            turn = active[start:stop], gradients[start:stop]
            _descend(*problem, 1 / (2 * cost), alphas, weights, intercept, *turn)
            check(Step("Fitting"))
        idle = (alphas[active] == 0) & (gradients > 0)  # they press against their bound
        projected = np.where(idle, 0, gradients)
        if np.ptp(projected) > tolerance:
            active = active[~idle | (gradients <= far)]
            far = projected.max() if projected.max() > 0 else math.inf
        elif len(active) < len(everyone):
            active, far = everyone, math.inf
        else:
            break
    return weights, float(intercept[0])


@helper
def _row_sum(columns: I32, start: int, stop: int, weights: F32) -> float:
    """Two running sums, since each addition must wait for the one before."""
    even = odd = np.float32(0)
    for entry in range(start, stop - 1, 2):
        even += weights[index(columns[index(entry)])]
        odd += weights[index(columns[index(entry + 1)])]
    if (stop - start) % 2:
        even += weights[index(columns[stop - 1])]
    return float(even + odd)


@kernel
def _descend(
    bounds: I64,
    columns: I32,
    row_scales: F64,
    squared_scales: F32,
    norms: F64,
    signs: F64,
    ridge: float,
    alphas: Out[F64],
    weights: Out[F32],
    intercept: Out[F64],
    examples: I64,
    gradients: Out[F64],
) -> None:
    """Make each example's dual variable optimal in turn."""
    for turn in range(len(examples)):
        i, margin = examples[turn], intercept[0]
        following = examples[min(turn + 1, len(examples) - 1)]
        for row in range(i, len(row_scales), len(signs)):
            prefetch(columns, bounds[row - i + following])
            margin += row_scales[row] * _row_sum(columns, bounds[row], bounds[row + 1], weights)
        gradients[turn] = signs[i] * margin - 1 + ridge * alphas[i]
        step = max(-gradients[turn] / (norms[i] + 1 + ridge), -alphas[i])
        if step == 0:
            continue
        alphas[i] += step
        intercept[0] += step * signs[i]
        for row in range(i, len(row_scales), len(signs)):
            change = np.float32(step * signs[i] * row_scales[row])
            for entry in indices(bounds[row], bounds[row + 1]):
                weights[index(columns[entry])] += change * squared_scales[index(columns[entry])]
