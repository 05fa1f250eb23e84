"""Labelled documents in memory, from a dataset folder, a folder per label or a table."""

from collections.abc import Iterator
from os.path import basename
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ngram_engine.datasets.collect.collecting import collect, find_data
from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection
from ngram_engine.datasets.documents import Dataset, Document, Place, Skip
from ngram_engine.datasets.infer.labels import case_warnings, respelling_notes, respellings
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.folders import (
    GOLD,
    LOOSE_FILE,
    child,
    is_dataset,
    labelled_files,
    name_within,
)
from ngram_engine.datasets.tables.cells import Cells, Integers
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.files import list_files, read_text


def load_dataset(
    path: str | Path,
    test: str | Path | None = None,
    options: TableOptions = DEFAULTS,
    progress: Progress = silent,
) -> Dataset:
    """The training documents, and the test documents if the data has a split."""
    if test is None and is_dataset(path) and not (options.coarse or options.lower_labels):
        return _read_folder(Path(path), options.encoding, progress)
    store = _InMemory()
    collection = Collection(store, grouped=bool(options.group))
    collect(collection, find_data(path, test), options, progress)
    texts = store.joined_texts() if collection.grouped else store.texts
    sides: dict[int, list[Document]] = {TRAIN: [], TEST: []}
    for number, (label, author, name, file, line) in enumerate(collection.facts):
        if number % 4096 == 0:
            progress(Step("Loading", number, len(texts), "documents"))
        place = None
        if not name:
            name, place = f"{basename(file)}:{line}", Place(file, line)
        elif not collection.grouped:
            name = file
        if (side := collection.sides[number]) in sides:
            sides[side].append(Document(name, texts[number], label or None, author or None, place))
    notes = collection.notes + collection.warnings + case_warnings(collection.labels())
    return Dataset(sides[TRAIN], sides[TEST], None, notes, sorted(collection.skipped))


class _InMemory:
    """A `TextStore` of strings, one for each row."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._rows: list[NDArray[Any]] = []

    def add(self, documents: Integers, texts: Cells, lines: Integers) -> None:
        self.texts += texts
        self._rows.append(np.rec.fromarrays([documents, lines], [("document", int), ("line", int)]))

    def rows(self) -> Iterator[NDArray[Any]]:
        return iter(self._rows)

    def joined_texts(self) -> list[str]:
        """Each document's rows, a line each."""
        documents = np.concatenate([rows["document"] for rows in self._rows])
        posts: list[list[str]] = [[] for _ in range(documents.max() + 1)]
        for document, text in zip(documents.tolist(), self.texts, strict=True):
            posts[document].append(text)
        return list(map("\n".join, posts))


def _read_folder(path: Path, encoding: str, progress: Progress) -> Dataset:
    """Every document as it is on disk, empty ones included. The gold file is not opened."""
    folder, test_folder, gold = child(path, "train") or path, child(path, "test"), child(path, GOLD)
    found = list(labelled_files(folder))
    train = [(folder, file, label) for file, label in found if label]
    if not train:
        raise NgramError("its label folders hold no files.", "Add train/LABEL/FILE.", path=folder)
    test = []
    if test_folder and test_folder.is_dir():
        files = (
            [(f, None) for f in list_files(test_folder)] if gold else labelled_files(test_folder)
        )
        test = [(test_folder, file, label) for file, label in files]
    labels = {label for _, _, label in train}
    changes = respellings(labels, {label for _, _, label in test if label})
    documents = []
    for done, (top, file, label) in enumerate([*train, *test]):
        if done % 64 == 0:
            progress(Step("Reading", done, len(train) + len(test), "files"))
        text = read_text(file, encoding)
        documents.append(Document(name_within(top, file), text, changes.get(label or "", label)))
    notes = respelling_notes(changes) + case_warnings(labels)
    skipped = [Skip(file, 1, LOOSE_FILE) for file, label in found if not label]
    size = len(train)
    return Dataset(
        documents[:size], documents[size:], gold if test else None, notes, skipped, encoding
    )
