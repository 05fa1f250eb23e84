"""Reading a dataset folder's test labels: a step apart, so that predicting cannot see them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path

from ngram_engine.datasets.documents import Dataset
from ngram_engine.datasets.infer.labels import are_withheld, label_value
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.read.pairs import bare_name, read_pairs
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import count, some


def with_gold(dataset: Dataset) -> Dataset:
    """The dataset with its test labels filled in, if it has a gold file."""
    if dataset.gold is None or not dataset.test:
        return dataset
    names = [document.name for document in dataset.test]
    labels = {document.label for document in dataset.train if document.label}
    answers, notes = read_gold(dataset.gold, names, labels, dataset.encoding)
    if are_withheld(answers.values(), labels):
        answers = {}
    test = [document._replace(label=answers.get(document.name)) for document in dataset.test]
    return replace(dataset, test=test, gold=None, notes=dataset.notes + notes)


def read_gold(
    path: Path, names: list[str], labels: set[str], encoding: str
) -> tuple[dict[str, str], list[str]]:
    """Each test file's label, and notes on whatever did not match."""
    exact = {nfc(name): name for name in names}
    loose = _unique({name: bare_name(name) for name in names})
    spellings = _unique({label: label_value(label.casefold()) for label in labels})
    answers: dict[str, str] = {}
    strangers, respelled = [], set()
    for line, key, label in read_pairs(path, encoding, names):
        name = exact.get(key) or loose.get(bare_name(key))
        if label not in labels and label_value(label.casefold()) in spellings:
            respelled.add(label)
            label = spellings[label_value(label.casefold())]
        if name is None:
            strangers.append(key)
        elif label and answers.setdefault(name, label) != label:
            raise NgramError(
                f"'{key}' is labelled both '{answers[name]}' and '{label}'.",
                "Keep one row.",
                path=path,
                line=line,
            )
    if not answers:
        raise NgramError(
            "no row names a test file.",
            f"Each must be filename,label, such as {names[0]},LABEL.",
            path=path,
        )
    notes = []
    if missing := [name for name in names if name not in answers]:
        notes.append(f"{path} has no label for {count(len(missing), 'file')}: {some(missing)}.")
    if strangers:
        notes.append(f"{path} names files that are not in the test set: {some(strangers)}.")
    if respelled:
        notes.append(f"{path}: read as the training labels are written: {some(sorted(respelled))}.")
    return answers, notes


def _unique(keys: Mapping[str, Hashable]) -> dict[Hashable, str]:
    """Key -> name, for the keys that only one name has."""
    uses = Counter(keys.values())
    return {key: name for name, key in keys.items() if uses[key] == 1}
