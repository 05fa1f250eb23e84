"""The classifier as a scikit-learn estimator."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from ngram_engine.classify.fit.training import train_classifier
from ngram_engine.classify.methods import Blend, CrossEntropy
from ngram_engine.classify.texts import is_missing
from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.errors import NgramError

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise ImportError(
        'NgramClassifier needs scikit-learn: pip install "ngram-tui[sklearn]"'
    ) from error


class NgramClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator over raw texts, with labels of any sortable type.

    `method` is `default`, which may have an `encoder`, or `cross-entropy`, which has `order`,
    `unit` and `smoothing`. After `fit`, `classifier_` is the `Classifier`, whose labels are
    `classes_` as strings.
    """

    def __init__(
        self,
        method: str = "default",
        *,
        encoder: str | Path | None = None,
        order: int | None = None,
        unit: str = "word",
        smoothing: str = "kneser-ney",
        max_size: int | str | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.method, self.encoder, self.max_size = method, encoder, max_size
        self.order, self.unit, self.smoothing = order, unit, smoothing
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Iterable[Any], groups: Iterable[Any] | None = None) -> Self:
        """`groups` are authors: each one's texts are held out together when the blend is chosen."""
        self.classes_, targets = np.unique(_labels(y), return_inverse=True)
        self.class_prior_ = np.bincount(targets) / len(targets)
        names = list(map(str, self.classes_))
        if len(set(names)) < len(names):
            names = list(map(str, range(len(names))))
        self.classifier_ = train_classifier(
            _column(X),
            [names[target] for target in targets.tolist()],
            self._method(),
            authors=None if groups is None else [None if is_missing(g) else str(g) for g in groups],
            seed=self._seed(),
            max_size=self.max_size,
        )
        columns = {name: column for column, name in enumerate(names)}
        self._columns = [columns[label] for label in self.classifier_.labels]
        return self

    def predict_proba(self, X: Iterable[str]) -> F64:
        """By text and class. A blank or missing text gets the classes' shares in training."""
        check_is_fitted(self)
        probabilities, blank = self.classifier_.judge(_column(X))
        found = np.zeros((len(blank), len(self.classes_)))
        found[:, self._columns] = probabilities
        found[blank] = self.class_prior_
        return found

    def predict_log_proba(self, X: Iterable[str]) -> F64:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Iterable[str]) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _seed(self) -> int:
        if isinstance(self.random_state, int):
            return self.random_state
        return int(check_random_state(self.random_state).randint(1 << 30))

    def _method(self) -> Blend | CrossEntropy:
        if self.method == "default":
            return Blend(self.encoder)
        if self.method == "cross-entropy":
            return CrossEntropy(self.order, self.unit, self.smoothing)
        raise NgramError(f"unknown method {self.method!r}.", "Use default or cross-entropy.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags


def _column(values: Any) -> Any:
    """A table of one column as that column."""
    if getattr(values, "ndim", 1) < 2:
        return values
    if (columns := values.shape[1]) != 1:
        raise NgramError(f"got {columns:,} columns.", "Give one column of texts and one of labels.")
    return np.asarray(values)[:, 0]


def _labels(y: Any) -> np.ndarray:
    several = NgramError("some rows have several labels.", "Give each text exactly one.")
    if getattr(y, "ndim", 1) > 1 and y.shape[1] > 1:
        raise several
    listed = list(_column(y))
    if any(isinstance(label, list | set | np.ndarray) for label in listed):
        raise several
    if any(not isinstance(label, str) and is_missing(label) for label in listed):
        raise NgramError("some texts have no label.", "Leave them out.")
    if any(isinstance(label, tuple) for label in listed):
        return np.fromiter(listed, object)
    return np.asarray(_column(y) if hasattr(y, "ndim") else listed)
