"""What any classifier answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting

MAX_LABELS = 10_000


class Prediction(NamedTuple):
    """A label, and the probability that it is right. Both are None for a blank text."""

    label: str | None
    confidence: float | None


class Evidence(NamedTuple):
    """An n-gram's share of a decision: above 0 for the label, below 0 for its rival."""

    ngram: str
    weight: float
    spans: list[tuple[int, int]]  # (start, stop) of each occurrence, in characters of the text


class Explanation(NamedTuple):
    """An answer, and the n-grams that put it ahead of its `rival`."""

    label: str | None
    confidence: float | None
    rival: str | None
    ranking: list[tuple[str, float]]  # every label's probability, highest first
    evidence: list[Evidence]  # for the label, strongest first; then the strongest against it


BLANK = Explanation(None, None, None, [], [])


class Predictor(Protocol):
    """A `Classifier`, or the textbook rule."""

    @property
    def labels(self) -> list[str]: ...

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> list[Prediction]: ...

    def probabilities(self, texts: Sequence[str], progress: Progress = silent) -> F64: ...

    def explain(self, text: str, against: str | None = None, top: int = 10) -> Explanation: ...


def number_labels(labels: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct labels, sorted, and each document's position among them."""
    names = sorted(set(labels))
    if len(names) < 2:
        found = f"only one label, '{names[0]}'" if names else "no labelled text"
        raise NgramError(f"the training data has {found}.", "Give at least two labels.")
    if len(names) > MAX_LABELS:
        raise NgramError(
            f"the training data has {len(names):,} labels, and the limit is {MAX_LABELS:,}.",
            Phrase("Check that {} names the right column.", Setting("label")),
            setting="label",
        )
    numbers = {name: number for number, name in enumerate(names)}
    return names, np.array([numbers[label] for label in labels])


def softmax(scores: F64) -> F64:
    """Each row of log weights as probabilities."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: F64 = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def rival_of(labels: list[str], ranked: list[int], against: str | None) -> int:
    """`against` if it is one of the losing labels, else the runner-up."""
    return next((label for label in ranked[1:] if labels[label] == against), ranked[1])
