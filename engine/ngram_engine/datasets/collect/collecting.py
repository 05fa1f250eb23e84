"""Finding the training and test data in the paths given, and reading both into a collection."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ngram_engine.datasets.collect.collection import TRAIN, Collection
from ngram_engine.datasets.collect.posts import PostReader
from ngram_engine.datasets.infer.headings import words
from ngram_engine.datasets.infer.labels import clean_label, refuse_combinations
from ngram_engine.datasets.infer.profiles import SIDES
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import check_roles, describe, given_roles, matching_roles
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.folders import entries, has_folders, is_dataset, label_files
from ngram_engine.datasets.read.formats import open_table
from ngram_engine.datasets.tables.table import Roles, Table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.runtime.wording import some
from ngram_engine.text.files import list_files


class DataPaths(NamedTuple):
    train: str
    test: str | None
    notes: list[str]


def find_data(train: str | Path, test: str | Path | None = None) -> DataPaths:
    """A folder that holds one `train` and one `test` entry, tables or folders, stands for both."""
    found = _within(str(train))
    if test is not None:
        other = _within(str(test))
        found = DataPaths(found.train, other.test or other.train, [])
    if found.test and os.path.realpath(found.train) == os.path.realpath(found.test):
        raise NgramError(
            "this is both the training and the test data.",
            "Give it once, to have it split.",
            path=found.test,
        )
    return found


def _within(path: str) -> DataPaths:
    held = entries(Path(path)) if os.path.isdir(path) else []

    def named(*sides: str) -> list[Path]:
        exact = [entry for entry in held if entry.name.lower() in sides]
        return exact or [entry for entry in held if set(sides) & set(words(entry.name))]

    # A folder of plain files is a label that happens to be called `train`, unless it has no rival.
    only_sides = all(entry.name.lower() in SIDES for entry in held if entry.is_dir())
    trains = [
        entry
        for entry in named("train", "training")
        if entry.is_file() or has_folders(entry) or (only_sides and label_files(entry))
    ]
    if not trains and len(held) == 1 and has_folders(held[0]) and not held[0].is_symlink():
        return _within(str(held[0]))  # the folder that unpacking an archive adds
    if len(trains) != 1:
        return DataPaths(path, None, [])
    tests = [entry for entry in named("test", "testing") if entry != trains[0]]
    if len(tests) > 1:
        raise NgramError(
            f"{some([entry.name for entry in tests])} could each be the test data.",
            "Give the training and test paths themselves.",
            path=path,
        )
    others = [entry.name for entry in held if entry not in trains + tests]
    notes = [f"Not read from {path}: {some(others)}."] if others and not is_dataset(path) else []
    return DataPaths(
        str(trains[0]), str(tests[0]) if tests and list_files(tests[0]) else None, notes
    )


def collect(
    collection: Collection, paths: DataPaths, options: TableOptions, progress: Progress
) -> None:
    """Add every row to the collection, or to its skipped rows, and settle labels and authors."""
    grouped, may_split = collection.grouped, not paths.test or bool(options.split)
    reader = PostReader(options, collection.skipped, grouped=grouped, may_split=may_split)
    collection.notes += paths.notes

    def read(table: Table, roles: Roles, *, in_test: bool) -> None:
        collection.notes.append(f"{table.path}: {describe(table, roles)}.")
        collection.warnings += table.warnings
        before = len(collection.skipped)
        for posts in reader.read(table, roles, in_test=in_test):
            collection.add(posts)
            progress(table.position.step("Reading"))
        collection.rows_read += len(collection.skipped) - before

    progress(Step("Reading"))
    with open_table(paths.train, options) as train:
        roles = propose(train, given_roles(train, options), find_author=grouped)
        roles = roles if may_split else roles._replace(split=None)
        check_roles(train, roles, author=grouped)
        read(train, roles, in_test=False)
    if TRAIN not in collection.sides:
        first = min(collection.skipped, default=None)
        cause = f" (line {first.line}: {first.reason})" if first else ""
        remedy = f"Check the columns: {describe(train, roles)}."
        raise NgramError(f"no row can be used for training{cause}.", remedy, path=paths.train)
    if paths.test:
        with open_table(paths.test, _for_test(paths.test, collection, options)) as test:
            read(test, matching_roles(test, train, roles, options, grouped), in_test=True)
    if not (options.keep_combinations or os.path.isdir(paths.train)):
        refuse_combinations(collection.labels(), paths.train)
    collection.settle_labels()
    collection.settle_authors(keep_conflicts=options.keep_conflicts)


def _for_test(path: str, collection: Collection, options: TableOptions) -> TableOptions:
    """A test folder's files are documents, unless they are named for the training labels."""
    if os.path.isdir(path) and not options.format:
        named = {clean_label(label, options) for label in label_files(Path(path)).values()}
        if named.isdisjoint(collection.labels()):
            return replace(options, format="folders")
    return options
