"""How good a classifier's answers are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations
_BINS = 15
_THRESHOLDS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class LabelScore(NamedTuple):
    """How well one label was found. `support` is its number of test documents."""

    label: str
    precision: float
    recall: float
    f1: float
    support: int


class Coverage(NamedTuple):
    """The answers with at least some confidence: their share of all, and how many are right."""

    min_confidence: float
    coverage: float
    accuracy: float
    documents: int


@dataclass(frozen=True)
class Metrics:
    """The confusion matrix of a test, and the figures that follow from it."""

    labels: list[str]  # sorted; those of training and of the test set
    confusion: I64  # rows are true labels, columns predicted ones
    majority: str  # the commonest label in training
    calibration_error: float | None = None

    @classmethod
    def of(
        cls,
        labels: Sequence[str],
        truth: Sequence[str],
        predicted: Sequence[str],
        majority: str,
        confidences: Sequence[float] | None = None,
    ) -> "Metrics":
        names = sorted({*labels, *truth})
        numbers = {name: number for number, name in enumerate(names)}
        rows, columns = (np.array([numbers[x] for x in side]) for side in (truth, predicted))
        confusion = np.zeros((len(names), len(names)), np.int64)
        np.add.at(confusion, (rows, columns), 1)
        if confidences is None:
            return cls(names, confusion, majority)
        error = calibration_error(np.array(confidences), rows == columns)
        return cls(names, confusion, majority, error)

    @property
    def total(self) -> int:
        return int(self.confusion.sum())

    @property
    def correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        n, p = self.total, self.accuracy
        middle, scale = p + _Z**2 / (2 * n), 1 + _Z**2 / n
        margin = _Z * math.sqrt(p * (1 - p) / n + (_Z / (2 * n)) ** 2)
        return max((middle - margin) / scale, 0.0), min((middle + margin) / scale, 1.0)

    @property
    def baseline(self) -> float:
        """The accuracy of always answering `majority`."""
        return int(self.confusion[self.labels.index(self.majority)].sum()) / self.total

    @property
    def per_label(self) -> list[LabelScore]:
        """A ratio with nothing to divide by is 0."""
        right = self.confusion.diagonal()
        support, given = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        ratios = (right / np.maximum(n, 0.5) for n in (given, support, (given + support) / 2))
        return list(map(LabelScore, self.labels, *(r.tolist() for r in ratios), support.tolist()))

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the labels that are in the test set or were predicted."""
        occurs = self.confusion.any(axis=0) | self.confusion.any(axis=1)
        return sum(score.f1 for score in self.per_label) / int(occurs.sum())

    def confusions(self) -> list[tuple[str, str, int]]:
        """(true, predicted, count) of every kind of mistake, the commonest first."""
        cells = [
            (self.labels[true], self.labels[predicted], int(self.confusion[true, predicted]))
            for true, predicted in np.argwhere(self.confusion).tolist()
            if true != predicted
        ]
        return sorted(cells, key=lambda cell: -cell[2])


def calibration_error(confidences: F64, correct: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    bins = np.minimum(confidences * _BINS, _BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - correct)).sum() / len(bins))


def coverage(confidences: F64, correct: F64) -> list[Coverage]:
    """A row for each usual threshold that keeps fewer answers than the one before, but some."""
    rows: list[Coverage] = []
    for threshold in _THRESHOLDS:
        kept = correct[confidences >= threshold]
        if len(kept) and (not rows or len(kept) < rows[-1].documents):
            rows.append(
                Coverage(threshold, len(kept) / len(correct), float(kept.mean()), len(kept))
            )
    return rows
