"""Labelled data in any format to a dataset folder, or to a table."""

import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection
from ngram_engine.datasets.collect.gather import gather
from ngram_engine.datasets.collect.inputs import Inputs, find_inputs
from ngram_engine.datasets.collect.leaks import (
    SharedText,
    settle_authors,
    shared_texts,
    split_warnings,
)
from ngram_engine.datasets.collect.split import check_fraction, hold_out, stratified_split
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.labels import case_warnings
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.dataset_folder import is_dataset
from ngram_engine.datasets.write.dataset_folder import write_folder
from ngram_engine.datasets.write.destination import check_destination, move_into_place, workspace
from ngram_engine.datasets.write.export import check_files, export, find_exporter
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
    seed: int = 0,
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
    check_fraction(test_fraction or 0)
    inputs = _raw_twitter() if train is None else find_inputs(train, test)
    paths = [str(path) for path in (inputs.train, inputs.test) if path]
    with ExitStack() as stack:
        scratch = None
        if exporter:
            check_files(
                exporter,
                output,
                paths + ([str(train)] if train and is_dataset(train) else []),
                replace=replace,
            )
            stack.enter_context(blaming(output))
        else:
            check_destination(output, paths, replace=replace)
            scratch = stack.enter_context(workspace(output))
        texts, rows = (stack.enter_context(TemporaryFile(dir=scratch)) for _ in range(2))
        collection = Collection(texts, rows, grouped=train is None or bool(options.group))
        gather(collection, inputs, options, progress)

        progress(Step("Splitting"))
        given = TEST in collection.sides or inputs.test is not None
        conflicts = settle_authors(collection, keep_conflicts=options.keep_conflicts)
        fraction = (0 if exporter else 0.2) if test_fraction is None else test_fraction
        if given:
            collection.notes.append("The given split is kept.")
            if test_fraction is not None:
                collection.warnings.append(
                    Phrase("{} is not used, since a split is given.", Setting("test_fraction"))
                )
        elif fraction:
            _split(collection, fraction, seed, progress)
        if (given or fraction) and TEST not in collection.sides:
            collection.warnings.append("No document could go in the test set.")
        progress(Step("Comparing the two sides"))
        result = _account(collection, output, conflicts)

        if exporter:
            export(collection, exporter, output, progress)
        elif scratch:
            write_folder(collection, scratch / "dataset", seed, progress)
            check_destination(output, paths, replace=replace)  # it may have changed meanwhile
            move_into_place(scratch / "dataset", output)
    return result


def _raw_twitter() -> Inputs:
    inputs = find_inputs(RAW_TWITTER)
    if inputs.train == str(RAW_TWITTER):
        raise NgramError(
            "with no input, this folder's train.txt and test.txt are read, and they are not there.",
            "Put them there, or name a table to convert.",
            path=RAW_TWITTER,
        )
    return inputs


def _split(collection: Collection, fraction: float, seed: int, progress: Progress) -> None:
    documents = collection.on(TRAIN)
    labels = [collection.entries[document].label for document in documents]
    authors = [collection.entries[document].author or None for document in documents]
    if collection.grouped:
        _, held = stratified_split(labels, fraction, seed, authors, progress)
    else:
        _, held = hold_out(labels, collection.fingerprints(), authors, fraction, seed, progress)
    for position in held:
        collection.sides[documents[position]] = TEST
    note = f"Held out {len(held) / len(documents):.0%} of the documents, with seed {seed}."
    if any(authors) and not collection.grouped:
        tested = {authors[position] for position in held} - {None}
        apart = tested.isdisjoint(collection.entries[d].author for d in collection.on(TRAIN))
        note += " No author is on both sides;" if apart else " Some authors are on both sides;"
        note = Phrase("{} {} makes a document of each author's rows.", note, Setting("group"))
    collection.notes.append(note)


def _account(
    collection: Collection, output: Path, conflicts: dict[str, dict[str, int]]
) -> Conversion:
    train, test = (
        dict(sorted(Counter(collection.entries[d].label for d in collection.on(side)).items()))
        for side in (TRAIN, TEST)
    )
    overlap, examples = shared_texts(collection)
    rows = collection.row_counts()
    if len(train) > 1 and all(":" in label for label in train):
        collection.notes.append(
            Phrase("{} would keep only the part of each label before ':'.", Setting("coarse", ":"))
        )
    return Conversion(
        output,
        train,
        test,
        collection.rows_read,
        sum(rows[document] for side in (TRAIN, TEST) for document in collection.on(side)),
        sorted(collection.skipped),
        overlap,
        examples,
        conflicts,
        collection.notes,
        collection.warnings + case_warnings({*train, *test}) + split_warnings(train, test),
    )
