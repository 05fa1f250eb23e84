"""Training a classifier on a dataset and testing it: what `classify` does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ngram_engine.classify.answers import Prediction, Predictor, number_labels
from ngram_engine.classify.evaluate.metrics import Metrics
from ngram_engine.classify.methods import DEFAULT, Method, Textbook
from ngram_engine.classify.texts import as_lines
from ngram_engine.datasets import Dataset, Document, copy_key, hold_out, with_gold, write_csv
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import count, some


@dataclass(frozen=True)
class Evaluation:
    """A trained classifier, its answers on the test documents, and how good they were."""

    method: Method
    classifier: Predictor
    trained_on: int  # documents
    documents: list[Document]  # the test set, with the true labels that are known
    predictions: list[Prediction]
    held_out: bool  # whether the test set was taken from the training data
    metrics: Metrics | None  # None where no true label is known
    notes: list[str]
    final: Callable[[Progress], Predictor]  # trains on the held-out documents too, if any

    def cell(self, true: str, predicted: str) -> list[int]:
        """The documents in one cell of the confusion matrix, most confident first."""
        return self._by_confidence([pair == (true, predicted) for pair in self._pairs()])

    def mistakes(self) -> list[int]:
        """The documents that got a wrong label, most confident first."""
        return self._by_confidence([true not in (None, given) for true, given in self._pairs()])

    def save(self, path: str | Path, progress: Progress = silent) -> None:
        """Write a classifier file. It learns from the held-out documents too."""
        from ngram_engine.classify.model.classifier_file import save_classifier

        save_classifier(self.final(progress), path, progress=progress)

    def write_predictions(self, path: str | Path) -> None:
        rows = zip(self.documents, self.predictions, strict=True)
        write_csv(
            path,
            ((d.name, p.label, round(p.confidence or 0, 4), d.label) for d, p in rows),
            ["document", "predicted", "confidence", "true"],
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


def split_off(
    documents: list[Document], seed: int, progress: Progress = silent
) -> tuple[list[Document], list[Document]]:
    """The documents to train on, and a stratified fifth to test on."""
    texts, authors = [d.text for d in documents], [d.group for d in documents]
    train, test = hold_out(labels_of(documents), texts, authors, seed=seed, progress=progress)
    return [documents[i] for i in train], [documents[i] for i in test]


def with_test_set(dataset: Dataset, seed: int, progress: Progress = silent) -> Dataset:
    if dataset.test:
        return dataset
    train, test = split_off(dataset.train, seed, progress)
    return replace(dataset, train=train, test=test, gold=None)


def labels_of(documents: list[Document]) -> list[str]:
    return [document.label or "" for document in documents]


def commonest_label(documents: list[Document]) -> str:
    """Of equals, the first in sorted order."""
    names, numbers = number_labels(labels_of(documents))
    return names[np.bincount(numbers).argmax()]


def texts_and_labels(documents: list[Document]) -> tuple[list[str], list[str]]:
    return [as_lines(d.text) for d in documents], labels_of(documents)


def train_on(
    documents: list[Document], method: Method = DEFAULT, seed: int = 0, progress: Progress = silent
) -> Predictor:
    texts, labels = texts_and_labels(documents)
    if isinstance(method, Textbook):
        from ngram_engine.classify.textbook.rule import TextbookClassifier

        return TextbookClassifier(texts, labels, method, progress)
    from ngram_engine.classify.fit.training import train_classifier

    authors = [document.group for document in documents]
    return train_classifier(texts, labels, method, authors=authors, seed=seed, progress=progress)


def evaluate_classifier(
    dataset: Dataset, method: Method = DEFAULT, *, seed: int = 0, progress: Progress = silent
) -> Evaluation:
    """Train, then label the test set or a hold-out. Only then are the true labels read."""
    held_out, given = not dataset.test, dataset.train
    dataset = with_test_set(dataset, seed, progress)
    classifier = train_on(dataset.train, method, seed, progress)
    majority = commonest_label(dataset.train)
    # A blank document must count too, so it gets the best guess that needs no text.
    guess = Prediction(majority, labels_of(dataset.train).count(majority) / len(dataset.train))
    answers = classifier.predict(texts_and_labels(dataset.test)[0], progress)
    predictions = [guess if answer.label is None else answer for answer in answers]

    dataset = with_gold(dataset)
    known = [
        (document.label, prediction.label, prediction.confidence)
        for document, prediction in zip(dataset.test, predictions, strict=True)
        if document.label is not None
    ]
    metrics = None
    if known:
        truth, predicted, confidences = zip(*known, strict=True)
        calibrated = None if isinstance(method, Textbook) else confidences
        metrics = Metrics.of(classifier.labels, truth, predicted, majority, calibrated)
    notes = dataset.notes + _notes(dataset, classifier.labels, progress)
    test, trained_on = dataset.test, len(dataset.train)

    def final(progress: Progress) -> Predictor:
        return train_on(given, method, seed, progress) if len(given) > trained_on else classifier

    return Evaluation(
        method, classifier, trained_on, test, predictions, held_out, metrics, notes, final
    )


def _notes(dataset: Dataset, labels: list[str], progress: Progress) -> list[str]:
    notes = []
    if skipped := dataset.skipped:
        file, line, reason = skipped[0]
        notes.append(f"Skipped {count(len(skipped), 'row')}, first {file}, line {line}: {reason}.")
    if empty := sorted({*labels_of(dataset.train)} - {*labels}):
        notes.append(f"These labels have no training text, and are left out: {some(empty)}.")
    known = {None, *labels}
    strangers = [d.label or "" for d in dataset.test if d.label not in known]
    if strangers:
        notes.append(
            f"Counted as wrong: {count(len(strangers), 'test document')} with a label that "
            f"training never saw: {some(sorted({*strangers}))}."
        )
    if repeated := _repeated(dataset, progress):
        notes.append(
            f"Training has copies of {count(len(repeated), 'test document')} of "
            f"{len(dataset.test):,}, which can flatter the accuracy: {some(repeated, 3)}."
        )
    if not dataset.test:
        notes.append("Each label has only one document, so none could be held out to test on.")
    elif all(document.label is None for document in dataset.test):
        notes.append("The test documents have no true labels, so there is no accuracy.")
    return notes


def _repeated(dataset: Dataset, progress: Progress) -> list[str]:
    """The test documents that training has too, whatever their case and spacing."""
    keys = []
    for done, document in enumerate(dataset.train + dataset.test):
        if done % 256 == 0:
            progress(Step("Looking for repeated documents"))
        keys.append(hash(copy_key(document.text)))  # that of a blank text is 0
    trained, tested = set(keys[: len(dataset.train)]), keys[len(dataset.train) :]
    return [d.name for d, key in zip(dataset.test, tested, strict=True) if key and key in trained]
