"""Logistic regression for choosing one row of each group."""

import numpy as np
from scipy.optimize import minimize


def fit(rows, offsets, bounds, weights, right=None, start=None, stiffness=1e-5):
    """Weights for log10 scores `rows @ w + offsets`, held near `start` by `stiffness`.

    Group i is rows `bounds[i]:bounds[i + 1]`, and its `right` row is the first unless given.
    """
    firsts, sizes, weights = bounds[:-1], np.diff(bounds), weights / weights.sum()
    right = firsts if right is None else right
    start = np.zeros(rows.shape[1]) if start is None else start
    wanted, by_row = weights @ rows[right], np.repeat(weights, sizes)

    def loss(w):
        scores = (rows @ w + offsets) * np.log(10)
        log_probs = scores - np.repeat(np.logaddexp.reduceat(scores, firsts), sizes)
        slope = ((np.exp(log_probs) * by_row) @ rows - wanted) * np.log(10)
        moved = w - start
        return stiffness * moved @ moved - weights @ log_probs[right], slope + 2 * stiffness * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B").x
