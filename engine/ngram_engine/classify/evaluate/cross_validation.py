"""Judging every labelled document by a classifier that did not learn from it."""

import random
import statistics
from collections import Counter, defaultdict
from functools import partial
from itertools import compress

import numpy as np

from ngram_engine.classify.answers import Prediction, Predictor, number_labels
from ngram_engine.classify.evaluate import notes
from ngram_engine.classify.evaluate.corrections import NO_CORRECTIONS, Corrections
from ngram_engine.classify.evaluate.evaluation import Evaluation
from ngram_engine.classify.evaluate.suspects import FoldAnswers
from ngram_engine.classify.evaluate.testing import Trainer, labels_of
from ngram_engine.classify.methods import DEFAULT, FOLDS, USUAL_FOLDS, Method
from ngram_engine.classify.texts import as_lines
from ngram_engine.datasets import Dataset, Document, leak_groups, with_gold
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import ranges
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import count

_MOST_KEPT = 1 << 27  # characters times folds: past it, a fold is trained again to explain it
_MOST_SCORES = 1 << 22  # documents times labels, held at once


def cross_validate(
    dataset: Dataset,
    method: Method = DEFAULT,
    folds: int = USUAL_FOLDS,
    *,
    seed: int = 0,
    max_size: int | str | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress = silent,
) -> Evaluation:
    """Each author's documents stay in one fold, and so do the copies of a text.

    Labelled test documents are judged too, but the result's `classifier` does not learn from them.
    `corrections` change no document's fold, so the results before and after them compare.
    """
    FOLDS.check(folds)
    trainer, dataset = Trainer(method, seed, max_size), with_gold(dataset)
    given = dataset.train + [document for document in dataset.test if document.label is not None]
    remain = (d not in corrections or corrections.label_of(d) for d in given)
    fold_of = list(compress(_deal(given, folds, seed), remain))
    documents, train = corrections.apply(given), corrections.apply(dataset.train)
    labels, targets = number_labels(labels_of(documents))
    used = sorted(set(fold_of))
    classifier = trainer.train(train, partial(_report, progress, 0, len(used) + 1))
    judges: dict[int, Predictor] = {}
    keeps_all = folds * sum(len(document.text) for document in documents) <= _MOST_KEPT

    def judge_of(fold: int, progress: Progress = silent) -> Predictor:
        if found := judges.get(fold):
            return found
        others = [d for d, own in zip(documents, fold_of, strict=True) if own != fold]
        if len({*labels_of(others)}) < 2:
            cause = "there are too few distinct documents to cross-validate."
            raise NgramError(cause, "Give each label at least two.", setting="folds")
        if not keeps_all:
            judges.clear()
        found = judges[fold] = trainer.train(others, progress)
        return found

    judged, blocks, strangers = [], [], []
    for done, fold in enumerate(used, 1):
        report = partial(_report, progress, done, len(used) + 1)
        judge, held = judge_of(fold, report), np.flatnonzero(np.equal(fold_of, fold))
        columns = np.searchsorted(np.array(labels, object), np.array(judge.labels, object))
        for start, stop in ranges(len(held), _MOST_SCORES // len(labels)):
            texts = [as_lines(documents[at].text) for at in held[start:stop]]
            probabilities = np.zeros((len(texts), len(labels)))
            probabilities[:, columns] = judge.probabilities(texts, report)
            blocks.append(FoldAnswers.of(probabilities, targets[held[start:stop]]))
        judged.append(held)
        strangers += [labels[target] for target in targets[held][~np.isin(targets[held], columns)]]
    in_order = np.argsort(np.concatenate(judged))
    verdicts = FoldAnswers(
        *(np.concatenate(parts)[in_order] for parts in zip(*blocks, strict=True))
    )
    best = [labels[number] for number in verdicts.labels[:, 0].tolist()]
    predictions = list(map(Prediction, best, verdicts.probabilities[:, 0].tolist()))

    metrics = trainer.score(labels, documents, documents, predictions)
    found = [*notes.on_training(dataset, train, classifier.labels), *notes.on_strangers(strangers)]
    if pooled := len(documents) - len(train):
        found.append(f"The folds include the data's own {count(pooled, 'test document')}.")
    return Evaluation(
        method,
        classifier,
        len(train),
        documents,
        predictions,
        held_out=True,
        metrics=metrics,
        notes=[*found, *notes.on_accuracy(metrics, method)],
        final=lambda _: classifier,
        judge=lambda document: judge_of(fold_of[document]),
        folds=len(used),
        _suspects=verdicts.suspects(targets, len(labels)),
    )


def _report(progress: Progress, done: int, total: int, _: Step) -> None:
    progress(Step("Cross-validating", done, total, "classifiers"))


def _deal(documents: list[Document], folds: int, seed: int) -> list[int]:
    """Each document's fold. A group goes to the fold that has the fewest of its label so far."""
    labels = labels_of(documents)
    members = defaultdict(list)
    for at, number in enumerate(_groups(documents, labels)):
        members[number].append(at)
    groups = list(members.values())
    random.Random(seed).shuffle(groups)
    fold_of, totals = [0] * len(documents), [0] * folds
    taken = {label: [0] * folds for label in set(labels)}
    for group in sorted(groups, key=len, reverse=True):
        *_, fold = min(zip(taken[labels[group[0]]], totals, range(folds), strict=True))
        totals[fold] += len(group)
        for at in group:
            fold_of[at] = fold
            taken[labels[at]][fold] += 1
    return fold_of


def _groups(documents: list[Document], labels: list[str]) -> list[int]:
    """Where most labels are one author's, as in authorship, only copies can stay together."""
    texts, authors = [d.text for d in documents], [d.group for d in documents]
    groups = leak_groups(texts, authors)
    by_label = Counter(label for label, _ in set(zip(labels, groups, strict=True)))
    return leak_groups(texts) if statistics.median(by_label.values()) < 2 else groups
