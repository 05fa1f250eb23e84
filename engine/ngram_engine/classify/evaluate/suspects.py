"""Which documents' labels are likeliest to be wrong."""

from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64

_LIKELIEST = 5  # labels remembered for each document
_LEAST_SHARE = 1e-4  # so that confusions that never happen elsewhere are still told apart


class FoldAnswers(NamedTuple):
    """What classifiers said of documents that they had not learnt from."""

    labels: I64  # by document: its likeliest labels
    probabilities: F64  # of those
    own: F64  # the probability of its own label

    @classmethod
    def of(cls, probabilities: F64, targets: I64) -> "FoldAnswers":
        labels = np.argsort(-probabilities, axis=1, kind="stable")[:, :_LIKELIEST].copy()
        own = probabilities[np.arange(len(targets)), targets]
        return cls(labels, np.take_along_axis(probabilities, labels, 1), own)

    def suspects(self, targets: I64, width: int) -> list[int]:
        """Every document, from the most suspect down.

        A label is suspect if it is unlikely, and the more so if the label's other documents are
        seldom mistaken in that way. A common confusion shows only that two labels are alike.
        """
        usual = np.zeros((width, width), np.float32)
        np.add.at(usual, (targets[:, None], self.labels), self.probabilities)
        others = np.maximum(usual[targets[:, None], self.labels] - self.probabilities, 0)
        others /= np.maximum(np.bincount(targets)[targets, None] - 1, 1)
        likeness = (others * self.probabilities).sum(axis=1) + _LEAST_SHARE
        mistaken = self.labels[:, 0] != targets
        ranked: list[int] = np.lexsort((self.own * likeness, ~mistaken)).tolist()
        return ranked
