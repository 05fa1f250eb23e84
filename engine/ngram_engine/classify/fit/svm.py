"""The linear model: a support vector machine for each label.

Its features are a text's n-grams, over the root of the text's length. Each is scaled by how much
it tells about the label (Wang & Manning 2012), and those that tell little are left out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.fit.counted import Counted, LabelCounts
from ngram_engine.classify.fit.solver import Problem, solve
from ngram_engine.classify.model.tally import NO_SUFFIX
from ngram_engine.classify.model.weights import Weights
from ngram_engine.runtime.arrays import F32, F64, I32, I64, Out
from ngram_engine.runtime.kernels import index, indices, kernel, prefetch
from ngram_engine.runtime.parallel import map_long_parts, map_parts, ranges
from ngram_engine.runtime.progress import Progress, Step

_COST, _TOLERANCE = 0.7, 0.3
_MOST_PASSES = 10  # large, noisy sets need many more to settle, and gain no accuracy from them
_FEWEST_EXAMPLES = 2  # that an n-gram must occur in
_NO_COLUMN = 0  # each unit's first column stands for no feature
_EXAMPLES_AT_ONCE = 1 << 14
_AHEAD = 16


class LinearModel(NamedTuple):
    weights: list[Weights]  # by unit
    intercepts: F64


class LabelFeatures(NamedTuple):
    """One label's features in one unit."""

    features: I32
    scales: F32


class _Chooser:
    """Picks each label's features in one unit."""

    def __init__(self, unit: Counted, by_label: Sequence[LabelCounts], examples: I64) -> None:
        self.recipe, self.by_label, self.examples = unit.recipe, by_label, len(examples)
        self.everywhere = np.zeros(unit.features.size, np.uint32)  # examples with each feature
        for own in by_label:
            np.add.at(self.everywhere, own.features, own.examples)
        self.everywhere[self.everywhere < _FEWEST_EXAMPLES] = 0
        self.total, self.usable = int(self.everywhere.sum()), np.count_nonzero(self.everywhere)
        self.per_token = self.total / unit.lengths[examples].sum()

    def choose(self, label: int, members: int) -> LabelFeatures:
        """With more than two labels, the features that a label never has are left to the others."""
        features, _, inside = self.by_label[label]
        if len(self.by_label) == 2:
            dense = np.zeros_like(self.everywhere)
            dense[features] = inside
            features, inside = np.arange(len(dense), dtype=np.int32), dense
        everywhere = self.everywhere.take(features)
        usable = np.flatnonzero(everywhere)
        if not len(usable):
            return LabelFeatures(features[:0], np.empty(0, np.float32))
        features, everywhere, inside = features[usable], everywhere[usable], inside[usable]
        mine, others = int(inside.sum()) + 1, self.total - int(inside.sum()) + 1
        outside, inside = (everywhere - inside).astype(np.float32), inside.astype(np.float32)

        smoothed = (
            (inside + 1) / (outside + 1) * float((others + self.usable) / (mine + self.usable))
        )
        scales = np.abs(np.log(smoothed)) + 1
        mean_square = (everywhere * scales**2).sum() / everywhere.sum()
        scales *= self.recipe.linear_share / np.sqrt(mean_square * self.per_token)
        prior = members / self.examples
        ratios = (inside + prior) / (outside + 1 - prior) * (others / mine)
        kept = np.flatnonzero(np.abs(np.log(ratios)) >= self.recipe.least_ratio)
        return LabelFeatures(features[kept], scales[kept])


def fit_svms(
    units: Sequence[Counted],
    counts: Sequence[Sequence[LabelCounts]],
    members: Sequence[I64],
    rivals: Sequence[I64],
    progress: Progress,
) -> LinearModel:
    """Teach each label to tell its `members` from its `rivals`. `counts` is by unit and label."""
    everyone, binary = np.concatenate(members), len(members) == 2
    choosers = list(map_parts(lambda k: _Chooser(units[k], counts[k], everyone), range(len(units))))

    def fit(label: int, check: Progress) -> tuple[list[tuple[I32, F32]], float]:
        chosen = [chooser.choose(label, len(members[label])) for chooser in choosers]
        problem = problem_of(units, chosen, members[label], rivals[label], check)
        found, intercept = solve(problem, _COST, _TOLERANCE, _MOST_PASSES, check)
        columns = []
        for features, _ in chosen:
            own, found = found[1 : len(features) + 1], found[len(features) + 1 :]
            columns.append((features[own != 0], own[own != 0]))
        return columns, intercept

    step = Step("Fitting the linear model", unit="labels")
    fitted = map_long_parts(fit, range(1 if binary else len(members)), step, progress)
    if binary:
        columns, intercept = fitted[0]
        fitted.append(([(features, -weights) for features, weights in columns], -intercept))

    def join(k: int) -> Weights:
        return Weights.of_labels([columns[k] for columns, _ in fitted], units[k].features.size)

    intercepts = np.array([intercept for _, intercept in fitted])
    return LinearModel(list(map_parts(join, range(len(units)))), intercepts)


def problem_of(
    units: Sequence[Counted],
    chosen: list[LabelFeatures],
    members: I64,
    rivals: I64,
    check: Progress,
) -> Problem:
    examples = np.concatenate([members, rivals])
    squares = np.concatenate([np.append(np.float32(0), own.scales**2) for own in chosen])
    bounds, norms = (
        np.zeros(len(units) * len(examples) + 1, np.int64),
        np.empty((len(units), len(examples))),
    )
    tokens = (unit.longest.bounds[examples + 1] - unit.longest.bounds[examples] for unit in units)
    room = sum(int(next(tokens).sum()) * unit.features.trie.order for unit in units)
    columns = np.empty(room + 1, np.int32)  # pages that are never written take no memory
    first = 0
    shorter, times = np.zeros((2, len(squares)), np.int32)
    for k, (unit, own) in enumerate(zip(units, chosen, strict=True)):
        nearest = np.zeros(unit.features.size, np.int32)
        _link(own.features, first + 1, unit.features.suffixes, nearest, shorter)
        first += len(own.features) + 1
        source = *unit.longest, not unit.recipe.skips_repeats, nearest, shorter, squares, times
        for start, stop in ranges(len(examples), _EXAMPLES_AT_ONCE):
            rows = bounds[k * len(examples) + start :]
            _list_columns(examples[start:stop], *source, rows, columns, norms[k, start:])
            check(Step("Fitting"))
    lengths = np.array([unit.lengths[examples] for unit in units])
    signs = np.repeat([1.0, -1.0], [len(members), len(rivals)])
    return Problem(
        bounds, columns, lengths.ravel() ** -0.5, squares, (norms / lengths).sum(0), signs
    )


@kernel
def _link(chosen: I32, first: int, suffixes: I32, nearest: Out[I32], shorter: Out[I32]) -> None:
    """Number the chosen features' columns from `first`.

    `nearest` gets the column of each n-gram's longest chosen suffix, itself included, and `shorter`
    the next one after each column.
    """
    for at in range(len(chosen)):
        nearest[chosen[at]] = first + at
    for feature in indices(0, len(suffixes)):
        if suffixes[feature] != NO_SUFFIX:
            own, below = nearest[feature], nearest[index(suffixes[feature])]
            nearest[feature] = own if own != _NO_COLUMN else below
    for at in range(len(chosen)):
        if suffixes[chosen[at]] != NO_SUFFIX:
            shorter[first + at] = nearest[suffixes[chosen[at]]]


@kernel
def _list_columns(
    examples: I64,
    texts: I64,
    longest: I32,
    counts: I32,
    once: bool,
    nearest: I32,
    shorter: I32,
    squares: F32,
    times: Out[I32],
    bounds: Out[I64],
    columns: Out[I32],
    norms: Out[F64],
) -> None:
    """Each example's columns, with no repeats if `once`, and the sum of their squared values."""
    for row in range(len(examples)):
        start = stop = index(bounds[row])
        first, last = texts[examples[row]], texts[examples[row] + 1]
        for token in indices(first, last):
            prefetch(nearest, longest[min(token + index(_AHEAD), index(last - 1))])
            columns[stop] = nearest[index(longest[token])]
            stop += index((columns[stop] != _NO_COLUMN) & (counts[token] != 0))
        level = start
        while level < stop:
            listed = stop
            for entry in range(level, listed):
                columns[stop] = shorter[index(columns[entry])]
                stop += index(columns[stop] != _NO_COLUMN)
            level = listed
        kept, norm = start, 0.0
        for entry in range(start, stop):
            column = index(columns[entry])
            columns[kept] = column
            counted = (times[column] == 0) | (not once)
            kept += index(counted)
            norm += squares[column] * np.float32((2 * times[column] + 1) * counted)
            times[column] += 1
        for entry in range(start, kept):
            times[index(columns[entry])] = 0
        bounds[row + 1], norms[row] = kept, norm
