"""What a test of a classifier found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ngram_engine.classify.answers import Explanation, Prediction, Predictor
from ngram_engine.classify.evaluate.metrics import Coverage, Metrics, coverage
from ngram_engine.classify.methods import Method, Textbook
from ngram_engine.classify.model.classifier_file import save_classifier
from ngram_engine.classify.texts import as_lines
from ngram_engine.datasets import Document, write_csv
from ngram_engine.runtime.progress import Progress, silent

_DECIMALS = 6  # of a confidence in a report: enough to rank by


@dataclass(frozen=True)
class Evaluation:
    """A trained classifier, its answers on the test documents, and how good they were.

    Documents are known by their positions in `documents`.
    """

    method: Method
    classifier: Predictor
    trained_on: int  # documents
    documents: list[Document]  # the test set, with the true labels that are known
    predictions: list[Prediction]
    held_out: bool  # whether the test set was taken from the training data
    metrics: Metrics | None  # None where no true label is known
    notes: list[str]
    final: Callable[[Progress], Predictor] = field(repr=False)  # trained on held-out documents too
    judge: Callable[[int], Predictor] = field(repr=False)  # the one that labelled a document
    folds: int | None = None
    _suspects: list[int] = field(default_factory=list, repr=False)

    def cell(self, true: str, predicted: str) -> list[int]:
        """The documents in one cell of the confusion matrix, most confident first."""
        return self._by_confidence([pair == (true, predicted) for pair in self._pairs()])

    def mistakes(self) -> list[int]:
        """The documents that got a wrong label, most confident first."""
        return self._by_confidence([true not in (None, given) for true, given in self._pairs()])

    def suspects(self) -> list[int]:
        """After cross-validation, every document, with the likeliest wrong label first."""
        return self._suspects

    def coverage(self) -> list[Coverage]:
        """How accuracy rises as less confident answers are left out."""
        if isinstance(self.method, Textbook):  # its confidence is not a probability
            return []
        pairs = zip(self.documents, self.predictions, strict=True)
        known = [(p.confidence, p.label == d.label) for d, p in pairs if d.label is not None]
        return coverage(*np.array(known, float).T) if known else []

    def explain(self, document: int, top: int = 10) -> Explanation:
        """Why a document got its label rather than its true one, or else than the runner-up."""
        text, label = as_lines(self.documents[document].text), self.documents[document].label
        return self.judge(document).explain(text, label, top)

    def save(self, path: str | Path, progress: Progress = silent) -> None:
        """Write a classifier file. It learns from the held-out documents too."""
        save_classifier(self.final(progress), path, progress=progress)

    def write_predictions(self, path: str | Path) -> None:
        rows = zip(self.documents, self.predictions, strict=True)
        write_csv(
            path,
            ((d.name, p.label, round(p.confidence or 0, _DECIMALS), d.label) for d, p in rows),
            ["document", "predicted", "confidence", "true"],
        )

    def write_suspects(self, path: str | Path) -> None:
        rows = ((self.documents[at], self.predictions[at]) for at in self.suspects())
        write_csv(
            path,
            (
                (d.name, d.label, p.label, round(p.confidence or 0, _DECIMALS), d.text)
                for d, p in rows
            ),
            ["document", "label", "predicted", "confidence", "text"],
        )

    def write_hypotheses(self, path: str | Path) -> None:
        """The assignment's file of `filename,label` rows."""
        rows = zip(self.documents, self.predictions, strict=True)
        write_csv(path, ((document.name, prediction.label) for document, prediction in rows))

    def _pairs(self) -> list[tuple[str | None, str | None]]:
        return [(d.label, p.label) for d, p in zip(self.documents, self.predictions, strict=True)]

    def _by_confidence(self, wanted: list[bool]) -> list[int]:
        indices = (index for index, is_wanted in enumerate(wanted) if is_wanted)
        return sorted(indices, key=lambda index: -(self.predictions[index].confidence or 0))
