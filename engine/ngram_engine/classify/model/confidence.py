"""From the labels' scores to their probabilities."""

import math

from ngram_engine.classify.model.familiarity import trust
from ngram_engine.runtime.arrays import F32, F64, I64, Matrix, Out
from ngram_engine.runtime.kernels import kernel

_LEAST_TRUST = 1e-3  # keeps the labels in their order


@kernel
def to_probabilities(
    scores: Out[Matrix[F64]], letters: Matrix[I64], usual_known: Matrix[F32]
) -> None:
    """The softmax of each row, moved towards chance as far as its text is foreign.

    A row of `letters` has each unit's known and unknown tokens. `usual_known` is by unit and label.
    """
    units, labels = usual_known.shape
    for text in range(len(scores)):
        row = scores[text]
        best = row.argmax()
        peak, total, trusted = row[best], 0.0, 1.0
        for label in range(labels):
            row[label] = math.exp(row[label] - peak)
            total += row[label]
        for unit in range(units):
            known, unknown = letters[text, 2 * unit], letters[text, 2 * unit + 1]
            trusted *= trust(usual_known[unit, best], known, unknown)
            if unit == units - 1 and unknown and not known:  # even the finest unit knows nothing
                trusted = 0.0
        trusted = max(trusted, _LEAST_TRUST)
        for label in range(labels):
            row[label] = trusted * row[label] / total + (1 - trusted) / labels
