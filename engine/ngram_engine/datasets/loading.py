"""Labelled documents from a dataset folder, a folder per label or a table."""

from io import BytesIO
from os.path import basename
from pathlib import Path

from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection, Entry
from ngram_engine.datasets.collect.gather import gather
from ngram_engine.datasets.collect.inputs import find_inputs
from ngram_engine.datasets.collect.leaks import settle_authors
from ngram_engine.datasets.documents import Dataset, Document, Place
from ngram_engine.datasets.infer.labels import case_warnings, respelling_notes, respellings
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.dataset_folder import is_dataset, read_dataset
from ngram_engine.runtime.progress import Progress, Step, silent


def load_dataset(
    path: str | Path,
    test: str | Path | None = None,
    options: TableOptions = DEFAULTS,
    progress: Progress = silent,
) -> Dataset:
    """The training documents, and the test documents if the data has a split."""
    if test is None and is_dataset(path) and not (options.coarse or options.lower_labels):
        return _with_one_spelling(read_dataset(Path(path), options.encoding, progress))
    collection = Collection(BytesIO(), BytesIO(), grouped=bool(options.group))
    gather(collection, find_inputs(path, test), options, progress)
    settle_authors(collection, keep_conflicts=options.keep_conflicts)
    sides: dict[int, list[Document]] = {TRAIN: [], TEST: []}
    for number, (entry, side) in enumerate(zip(collection.entries, collection.sides, strict=True)):
        if number % 4096 == 0:
            progress(Step("Loading", number, len(collection.entries), "documents"))
        if side in sides:
            text = collection.spool.text(number)
            sides[side].append(
                Document(
                    _name(entry), text, entry.label or None, entry.author or None, _place(entry)
                )
            )
    labels = {entry.label for entry in collection.entries}
    notes = collection.notes + collection.warnings + case_warnings(labels)
    return Dataset(sides[TRAIN], sides[TEST], None, notes, sorted(collection.skipped))


def _with_one_spelling(dataset: Dataset) -> Dataset:
    train, test = ({d.label for d in side if d.label} for side in (dataset.train, dataset.test))
    if changes := respellings(train, test):
        for side in (dataset.train, dataset.test):
            side[:] = [d._replace(label=changes.get(d.label or "", d.label)) for d in side]
    dataset.notes.extend(respelling_notes(changes) + case_warnings(train))
    return dataset


def _place(entry: Entry) -> Place | None:
    return None if entry.name else Place(entry.file, entry.line)


def _name(entry: Entry) -> str:
    """Where to find a document: its author, its file, or its table and line."""
    if not entry.name:
        return f"{basename(entry.file)}:{entry.line}"
    return entry.file if entry.line else entry.name
