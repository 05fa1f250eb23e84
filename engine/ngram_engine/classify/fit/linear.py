"""The linear model: a support vector machine for each label, fitted by scikit-learn.

Its input is which n-grams a text has, over the root of the text's length. Each is scaled by how
much it tells about the label (Wang & Manning 2012), and those that tell little are left out.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ngram_engine.classify.fit.weights import by_feature
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.stoppable import map_stoppable
from ngram_engine.runtime.arrays import F32, F64, I32, I64, Out
from ngram_engine.runtime.kernels import index, indices, kernel
from ngram_engine.runtime.progress import Progress

_COST, _TOLERANCE = 0.7, 0.3
_FEWEST_EXAMPLES = 2  # that an n-gram must occur in
_STAGE = "Fitting the linear model"

# The solver has one random generator for all threads: two fits at once would not be repeatable.
_solving = threading.Lock()


class Inputs(NamedTuple):
    """The examples, as one unit sees them."""

    counts: Rows
    roots: F64  # of each example's length
    size: int  # features
    share: float  # the typical length of an example's vector
    least_ratio: float  # the weakest log-count ratio that earns a weight

    def occurrences(self, examples: I64) -> I32:
        """How many of these examples have each feature."""
        found = np.zeros(self.size, np.int32)
        _add_occurrences(*self.counts[:2], examples, found)
        return found


class LinearModel(NamedTuple):
    weights: list[Rows]  # by unit, feature and label
    intercepts: F64

    def margins(self, counts: Sequence[Rows], roots: Sequence[F64]) -> F64:
        labels, parts = len(self.intercepts), zip(counts, roots, self.weights, strict=True)
        products = (rows.presence().times(w, labels) / root[:, None] for rows, root, w in parts)
        return sum(products, self.intercepts)


class _Problem:
    """What the labels' fits share, for one unit."""

    def __init__(self, inputs: Inputs, examples: I64) -> None:
        self.inputs = inputs
        self.occurrences = inputs.occurrences(examples)
        self.occurrences[self.occurrences < _FEWEST_EXAMPLES] = 0
        self.total = int(self.occurrences.sum())
        self.usable = int(np.count_nonzero(self.occurrences))
        self.mean_length = float((inputs.roots[examples] ** 2).mean())
        self.examples = len(examples)

    def choose(self, members: I64, both_sides: bool) -> tuple[I32, F32]:
        """A label's features and their scales. Those it never has are left to the other labels."""
        inside = self.inputs.occurrences(members)
        features = np.flatnonzero(self.occurrences > 0 if both_sides else inside > 0)
        features = features[self.occurrences[features] > 0]
        if not len(features):
            return features.astype(np.int32), np.empty(0, np.float32)
        everywhere, inside = self.occurrences[features], inside[features]
        mine, others = int(inside.sum()) + 1, self.total - int(inside.sum()) + 1

        def ratios(added_inside: float, added_outside: float, added_to_sums: int) -> Any:
            odds = (inside + added_inside) / (everywhere - inside + added_outside)
            return np.abs(np.log(odds * ((others + added_to_sums) / (mine + added_to_sums))))

        scales = ratios(1, 1, self.usable) + 1
        mean_square = (everywhere * scales**2).sum() / everywhere.sum()
        per_token = self.total / self.examples / self.mean_length
        scales *= self.inputs.share / np.sqrt(mean_square * per_token)
        prior = len(members) / self.examples
        kept = ratios(prior, 1 - prior, 0) >= self.inputs.least_ratio
        return features[kept].astype(np.int32), scales[kept].astype(np.float32)

    def matrix(self, examples: I64, features: I32, scales: F32) -> Any:
        """Column k + 1 is `features[k]`. Column 0 is empty, so that there is always one."""
        counts, numbers = self.inputs.counts, np.zeros(self.inputs.size, np.int32)
        numbers[features] = np.arange(1, len(features) + 1)
        room = int((counts.bounds[examples + 1] - counts.bounds[examples]).sum())
        bounds, columns = np.zeros(len(examples) + 1, np.int32), np.empty(room + 1, np.int32)
        _select(*counts[:2], examples, numbers, bounds, columns)
        columns = columns[: bounds[-1]]
        values = np.append(0.0, scales).take(columns)  # the solver would sort to convert float32
        values /= self.inputs.roots[examples].repeat(np.diff(bounds))
        return sparse.csr_array((values, columns, bounds), (len(examples), len(features) + 1))


def fit_linear(
    units: Sequence[Inputs], members: Sequence[I64], rivals: Sequence[I64], progress: Progress
) -> LinearModel:
    """Teach each label to tell its `members` from its `rivals`. Both are lists of examples."""
    everyone, binary = np.sort(np.concatenate(members)), len(members) == 2
    problems = map_stoppable(lambda unit, _: _Problem(unit, everyone), units, _STAGE, "", progress)

    def fit(label: int, _: Progress) -> tuple[list[tuple[I32, F32]], float]:
        examples = np.concatenate([members[label], rivals[label]])
        chosen = [problem.choose(members[label], binary) for problem in problems]
        parts = [p.matrix(examples, *own) for p, own in zip(problems, chosen, strict=True)]
        is_member = np.arange(len(examples)) < len(members[label])
        found, intercept = _solve(sparse.hstack(parts, "csr"), is_member)
        by_unit = np.split(found, np.cumsum([part.shape[1] for part in parts[:-1]]))
        columns = []
        for (features, scales), weights in zip(chosen, by_unit, strict=True):
            used = np.flatnonzero(weights[1:])
            columns.append((features[used], weights[1:][used] * scales[used]))
        return columns, intercept

    fitted = map_stoppable(fit, range(1 if binary else len(members)), _STAGE, "labels", progress)
    if binary:
        columns, intercept = fitted[0]
        fitted.append(([(features, -weights) for features, weights in columns], -intercept))
    weights = [
        by_feature([columns[k] for columns, _ in fitted], unit.size) for k, unit in enumerate(units)
    ]
    return LinearModel(weights, np.array([intercept for _, intercept in fitted]))


def _solve(matrix: Any, is_member: Any) -> tuple[F32, float]:
    from sklearn import config_context
    from sklearn.svm import LinearSVC

    with _solving, config_context(assume_finite=True, skip_parameter_validation=True):
        machine = LinearSVC(C=_COST, tol=_TOLERANCE, dual=True, random_state=0)
        machine.fit(matrix, is_member)
    return machine.coef_[0].astype(np.float32), float(machine.intercept_[0])


@kernel
def _add_occurrences(bounds: I64, columns: I32, rows: I64, found: Out[I32]) -> None:
    for row in rows:
        for entry in indices(bounds[row], bounds[row + 1]):
            found[index(columns[entry])] += 1


@kernel
def _select(
    bounds: I64, columns: I32, rows: I64, numbers: I32, new_bounds: Out[I32], new_columns: Out[I32]
) -> None:
    """Some rows, with their columns renumbered and without those numbered 0."""
    kept = index(0)
    for at in range(len(rows)):
        for entry in indices(bounds[rows[at]], bounds[rows[at] + 1]):
            number = numbers[index(columns[entry])]
            new_columns[kept] = number
            kept += index(number != 0)
        new_bounds[at + 1] = kept
