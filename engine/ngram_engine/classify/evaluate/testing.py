"""Training a classifier on a dataset and testing it: what `classify` does."""

from dataclasses import dataclass, replace

import numpy as np

from ngram_engine.classify.answers import Prediction, Predictor, number_labels
from ngram_engine.classify.evaluate import notes
from ngram_engine.classify.evaluate.corrections import NO_CORRECTIONS, Corrections
from ngram_engine.classify.evaluate.evaluation import Evaluation
from ngram_engine.classify.evaluate.metrics import Metrics
from ngram_engine.classify.fit.training import train_classifier
from ngram_engine.classify.methods import DEFAULT, Method, Textbook
from ngram_engine.classify.textbook.rule import TextbookClassifier
from ngram_engine.classify.texts import as_lines
from ngram_engine.datasets import Dataset, Document, hold_out, with_gold
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent


def evaluate_classifier(
    dataset: Dataset,
    method: Method = DEFAULT,
    *,
    seed: int = 0,
    max_size: int | str | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress = silent,
) -> Evaluation:
    """Train, then label the test set or a hold-out. Only then are the true labels read.

    `corrections` change no document's side, so the results before and after them compare.
    """
    trainer, held_out = Trainer(method, seed, max_size), not dataset.test
    given, dataset = corrections.apply(dataset.train), with_test_set(dataset, seed, progress)
    train = corrections.apply(dataset.train)
    classifier = trainer.train(train, progress)
    predictions = _answer_all(classifier, train, corrections.apply(dataset.test), progress)

    dataset = with_gold(dataset)
    test = corrections.apply(dataset.test)
    metrics = trainer.score(classifier.labels, train, test, predictions)
    found = [
        *notes.on_training(dataset, train, classifier.labels),
        *notes.on_test(train, test, classifier.labels, progress),
        *notes.on_accuracy(metrics, method),
    ]

    def final(progress: Progress) -> Predictor:
        return trainer.train(given, progress) if len(given) > len(train) else classifier

    return Evaluation(
        method,
        classifier,
        len(train),
        test,
        predictions,
        held_out,
        metrics,
        found,
        final,
        lambda _: classifier,
    )


@dataclass(frozen=True)
class Trainer:
    method: Method
    seed: int
    max_size: int | str | None

    def __post_init__(self) -> None:
        if self.max_size is not None and isinstance(self.method, Textbook):
            cause = "the textbook rule has no file, and so no size."
            raise NgramError(cause, "Use another method.", setting="max_size")

    def train(self, documents: list[Document], progress: Progress) -> Predictor:
        texts, labels = texts_and_labels(documents)
        if isinstance(self.method, Textbook):
            return TextbookClassifier(texts, labels, self.method, progress)
        return train_classifier(
            texts,
            labels,
            self.method,
            authors=[document.group for document in documents],
            seed=self.seed,
            max_size=self.max_size,
            progress=progress,
        )

    def score(
        self,
        labels: list[str],
        train: list[Document],
        test: list[Document],
        answers: list[Prediction],
    ) -> Metrics | None:
        pairs = zip(test, answers, strict=True)
        known = [
            (document.label, *answer) for document, answer in pairs if document.label is not None
        ]
        if not known:
            return None
        truth, predicted, confidences = zip(*known, strict=True)
        calibrated = None if isinstance(self.method, Textbook) else confidences
        return Metrics.of(labels, truth, predicted, commonest_label(train), calibrated)


def _answer_all(
    classifier: Predictor, train: list[Document], test: list[Document], progress: Progress
) -> list[Prediction]:
    """A blank document must count too, so it gets the best guess that needs no text."""
    majority = commonest_label(train)
    guess = Prediction(majority, labels_of(train).count(majority) / len(train))
    answers = classifier.predict(texts_and_labels(test)[0], progress)
    return [guess if answer.label is None else answer for answer in answers]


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


def texts_and_labels(documents: list[Document]) -> tuple[list[str], list[str]]:
    return [as_lines(d.text) for d in documents], labels_of(documents)


def commonest_label(documents: list[Document]) -> str:
    """Of equals, the first in sorted order."""
    names, numbers = number_labels(labels_of(documents))
    return names[np.bincount(numbers).argmax()]
