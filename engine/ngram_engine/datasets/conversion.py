"""Labelled data in any format to a dataset folder, or to a table."""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ngram_engine.datasets.collect.checks import SharedText, shared_texts, split_warnings
from ngram_engine.datasets.collect.collecting import DataPaths, collect, find_data
from ngram_engine.datasets.collect.collection import DROPPED, TEST, TRAIN, Collection
from ngram_engine.datasets.collect.split import hold_out, stratified_split
from ngram_engine.datasets.collect.spool import Spool
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.labels import case_warnings
from ngram_engine.datasets.options import DEFAULTS, SPLIT_SEED, TEST_FRACTION, TableOptions
from ngram_engine.datasets.read.folders import is_dataset
from ngram_engine.datasets.write.dataset_folder import write_folder
from ngram_engine.datasets.write.destination import (
    check_destination,
    move_into_place,
    scratch_folder,
)
from ngram_engine.datasets.write.export import check_export, export, find_exporter
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import TYPES
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import Phrase, Setting

RAW_TWITTER = Path("data", "rawtwitter")
TWITTER = Path("data", "twitter")


@dataclass(frozen=True)
class Conversion:
    """`train` and `test` count documents by label. `overlap` counts test rows seen in training."""

    output: Path
    train: dict[str, int]
    test: dict[str, int]
    rows_read: int
    rows_written: int
    skipped: list[Skip]
    overlap: int
    shared_texts: list[SharedText]
    conflicts: dict[str, dict[str, int]]  # author -> rows by label
    notes: list[str]
    warnings: list[str]


def default_output(train: str | Path | None) -> Path:
    """A folder under `data`, named after the input."""
    if train is None:
        return TWITTER
    source = Path(os.path.abspath(train))
    name = "dataset" if str(train) == "-" else source.name.lstrip(".").partition(".")[0]
    output = Path("data", source.parent.name if name.lower() == "train" else name)
    clash = source.is_relative_to(os.path.abspath(output))
    return output.with_name(f"{output.name}-dataset") if clash else output


def convert(
    train: str | Path | None = None,
    test: str | Path | None = None,
    output: str | Path | None = None,
    options: TableOptions = DEFAULTS,
    *,
    test_fraction: float | None = None,
    seed: int = SPLIT_SEED.default,
    replace: bool = False,
    to: str | None = None,
    progress: Progress = silent,
) -> Conversion:
    """Write a dataset folder, or the format that `to` or the output's ending names.

    Data without a split gives `test_fraction` of each label to the test set: by default 0.2 in a
    folder, and none in a table. With no input, `data/rawtwitter` becomes a file for each author.
    """
    exporter = find_exporter(None if output is None else Path(output), to)
    if output is None:
        ending = TYPES[exporter.format].endings.split()[0] if exporter else ""
        output = f"{default_output(train)}{ending}"
    output = Path(output)
    TEST_FRACTION.check(test_fraction)
    data = _raw_twitter() if train is None else find_data(train, test)
    inputs = list(filter(None, [data.train, data.test]))
    grouped = train is None or bool(options.group)
    with ExitStack() as stack:
        scratch = None
        if exporter:
            whole = [str(train)] if train and is_dataset(train) else []
            check_export(exporter, output, inputs + whole, replace=replace)
            stack.enter_context(blaming(output))
        else:
            check_destination(output, inputs, replace=replace)
            scratch = stack.enter_context(scratch_folder(output))
        spool = stack.enter_context(closing(Spool(scratch, whole_documents=not grouped)))
        collection = Collection(spool, grouped=grouped)
        collect(collection, data, options, progress)

        progress(Step("Splitting"))
        given = data.test is not None or collection.has_test_rows
        fraction = (0 if exporter else 0.2) if test_fraction is None else test_fraction
        if given:
            collection.notes.append("The given split is kept.")
            if test_fraction is not None:
                unused = Phrase("{} is not used, since a split is given.", Setting("test_fraction"))
                collection.warnings.append(unused)
        elif fraction:
            _split(collection, spool, fraction, seed, progress)
        if (given or fraction) and TEST not in collection.sides:
            collection.warnings.append("No document could go in the test set.")
        progress(Step("Comparing the two sides"))
        result = _account(collection, spool, output)

        if exporter:
            export(collection, spool, exporter, output, progress)
        elif scratch:
            write_folder(collection, spool, scratch / "dataset", seed, progress)
            check_destination(output, inputs, replace=replace)  # it may have changed meanwhile
            move_into_place(scratch / "dataset", output)
    return result


def _raw_twitter() -> DataPaths:
    data = find_data(RAW_TWITTER)
    if data.train == str(RAW_TWITTER):
        cause = "with no input, this folder's train.txt and test.txt are read, and they are absent."
        raise NgramError(cause, "Put them there, or name a table to convert.", path=RAW_TWITTER)
    return data


def _split(
    collection: Collection, spool: Spool, fraction: float, seed: int, progress: Progress
) -> None:
    documents = collection.on(TRAIN)
    labels = [collection.facts[document].label for document in documents]
    authors = [collection.facts[document].author or None for document in documents]
    if collection.grouped:
        _, held = stratified_split(labels, fraction, seed, authors, progress)
    else:
        hashes = np.zeros(len(documents), np.uint64)
        for rows in spool.rows():
            hashes[rows["document"]] = rows["hash"]
        _, held = hold_out(labels, hashes.tolist(), authors, fraction, seed, progress)
    for position in held:
        collection.sides[documents[position]] = TEST
    note = f"Held out {len(held) / len(documents):.0%} of the documents, with seed {seed}."
    if any(authors) and not collection.grouped:
        tested = {authors[position] for position in held} - {None}
        apart = tested.isdisjoint(collection.facts[d].author for d in collection.on(TRAIN))
        template = "{} {} on both sides; {} makes a document of each author's rows."
        note = Phrase(
            template, note, "No author is" if apart else "Some authors are", Setting("group")
        )
    collection.notes.append(note)


def _account(collection: Collection, spool: Spool, output: Path) -> Conversion:
    train, test = collection.label_counts(TRAIN), collection.label_counts(TEST)
    overlap, examples = shared_texts(collection, spool)
    is_kept = np.frombuffer(bytes(collection.sides), np.uint8) != DROPPED
    if len(train) > 1 and all(":" in label for label in train):
        template = "{} would keep only the part of each label before ':'."
        collection.notes.append(Phrase(template, Setting("coarse", ":")))
    return Conversion(
        output,
        train,
        test,
        collection.rows_read,
        sum(int(is_kept[rows["document"]].sum()) for rows in spool.rows()),
        sorted(collection.skipped),
        overlap,
        examples,
        collection.conflicts,
        collection.notes,
        collection.warnings + case_warnings({*train, *test}) + split_warnings(train, test),
    )
