"""Finding the training and test data in the paths that a user gives."""

import os
from pathlib import Path
from typing import NamedTuple

from ngram_engine.datasets.infer.headings import words
from ngram_engine.datasets.infer.profiles import SIDES
from ngram_engine.datasets.read.dataset_folder import entries, has_folders, is_dataset
from ngram_engine.datasets.read.label_files import label_files
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import some
from ngram_engine.text.files import list_files


class Inputs(NamedTuple):
    train: str
    test: str | None
    notes: list[str]


def find_inputs(train: str | Path, test: str | Path | None = None) -> Inputs:
    """A folder that holds one `train` and one `test` entry, tables or folders, stands for both."""
    found = _within(str(train))
    if test is not None:
        other = _within(str(test))
        found = Inputs(found.train, other.test or other.train, [])
    if found.test and os.path.realpath(found.train) == os.path.realpath(found.test):
        raise NgramError(
            "this is both the training and the test data.",
            "Give it once, to have it split.",
            path=found.test,
        )
    return found


def _within(path: str) -> Inputs:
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
        return Inputs(path, None, [])
    tests = [entry for entry in named("test", "testing") if entry != trains[0]]
    if len(tests) > 1:
        raise NgramError(
            f"{some([entry.name for entry in tests])} could each be the test data.",
            "Give the training and test paths themselves.",
            path=path,
        )
    others = [entry.name for entry in held if entry not in trains + tests]
    notes = [f"Not read from {path}: {some(others)}."] if others and not is_dataset(path) else []
    return Inputs(str(trains[0]), str(tests[0]) if tests and list_files(tests[0]) else None, notes)
