"""Reading the training and test inputs into one collection of documents."""

import os
from dataclasses import replace
from pathlib import Path

from ngram_engine.datasets.collect.collection import TRAIN, Collection
from ngram_engine.datasets.collect.inputs import Inputs
from ngram_engine.datasets.collect.leaks import settle_labels
from ngram_engine.datasets.collect.posts import PostReader
from ngram_engine.datasets.infer.labels import clean_label, refuse_combinations
from ngram_engine.datasets.infer.matching import matching_roles
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import check_roles, given_roles
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read import open_table
from ngram_engine.datasets.read.label_files import label_files
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import Roles, Table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, Step


def gather(
    collection: Collection, inputs: Inputs, options: TableOptions, progress: Progress
) -> None:
    """Add every row to the collection, or to its skipped rows."""
    grouped = collection.grouped
    reader = PostReader(
        options,
        collection.skipped,
        grouped=grouped,
        may_split=not inputs.test or bool(options.split),
    )
    collection.notes += inputs.notes

    def read(source: OpenedInput, table: Table, roles: Roles, in_test: bool) -> None:
        collection.notes.append(f"{table.path}: {describe(table, roles)}.")
        collection.warnings += table.warnings
        before = len(collection.skipped)
        for posts in reader.read(table, roles, in_test=in_test):
            collection.add(posts)
            collection.rows_read += len(posts.lines)
            progress(Step("Reading", source.done, source.total, source.unit))
        collection.rows_read += len(collection.skipped) - before

    progress(Step("Reading"))
    with collection.filer:
        with open_table(inputs.train, options) as (source, train):
            roles = propose(train, given_roles(train, options), find_author=grouped)
            check_roles(train, roles, author=grouped)
            if inputs.test and not options.split:
                roles = roles._replace(split=None)
            read(source, train, roles, False)
        if inputs.test:
            with open_table(inputs.test, _for_test(inputs.test, collection, options)) as (
                source,
                test,
            ):
                read(source, test, matching_roles(test, train, roles, options, grouped), True)
    if TRAIN not in collection.sides:
        first = min(collection.skipped, default=None)
        cause = f" (line {first.line}: {first.reason})" if first else ""
        raise NgramError(
            f"no row can be used for training{cause}.",
            f"Check the columns: {describe(train, roles)}.",
            path=inputs.train,
        )
    if not (options.keep_combinations or os.path.isdir(inputs.train)):
        refuse_combinations({entry.label for entry in collection.entries}, inputs.train)
    settle_labels(collection)


def _for_test(path: str, collection: Collection, options: TableOptions) -> TableOptions:
    """A test folder's files are documents, unless they are named for the training labels."""
    if os.path.isdir(path) and not options.format:
        named = {clean_label(label, options) for label in label_files(Path(path)).values()}
        if named.isdisjoint(entry.label for entry in collection.entries):
            return replace(options, format="folders")
    return options


def describe(table: Table, roles: Roles) -> str:
    """The format, and the columns chosen."""
    if table.roles == roles:
        return table.format

    def called(column: int) -> str:
        name = table.header[column] if table.header else ""
        return f"'{name}'" if name else f"column {column + 1}"

    others = {"label": roles.label, "author": roles.author, "split": roles.split}
    chosen = [f"{role} = {called(c)}" for role, c in others.items() if c is not None]
    return f"{table.format}; " + ", ".join(
        [f"text = {' + '.join(map(called, roles.text))}", *chosen]
    )
