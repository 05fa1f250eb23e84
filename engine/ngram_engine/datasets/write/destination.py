"""Putting a dataset folder in place: whole or not at all, and never over anything else."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.read.folders import GOLD, NAMES
from ngram_engine.datasets.read.pairs import read_pairs
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.wording import Phrase, Setting, some
from ngram_engine.text.files import read_lines

MANIFEST = ".written"  # the path of each file that was written, a line each
# Not every hidden file: `.git` must never be thrown away.
_DISPOSABLE = {".ds_store", "thumbs.db", "desktop.ini"}
_SWEEP_RESULTS = "hypothesis-*.csv"  # kept when the dataset is replaced


REPLACE = Setting("force", True, keyword="replace")


def check_destination(output: Path, inputs: Iterable[str], *, replace: bool) -> None:
    """Stop unless a dataset may be written here."""
    target = Path(os.path.realpath(output))

    def refuse(cause: str) -> NgramError:
        return NgramError(
            f"{cause}.", "Choose another output folder.", path=output, setting="output"
        )

    for source in (Path(os.path.realpath(path)) for path in inputs if path != "-"):
        if source.is_relative_to(target):
            raise refuse("this holds the input")
        if target.is_relative_to(source):
            raise refuse("this is inside the input")
    if Path.cwd().is_relative_to(target):
        raise refuse("a dataset cannot take the place of the current folder")
    with blaming(output):
        if not target.exists():
            return
        if not target.is_dir():
            raise refuse("this is a file")
        held = set(_contents(target))
        strangers = sorted(held - _written(target, held))
    if strangers:
        raise refuse(
            f"this holds {some(strangers)}, which no conversion wrote, so it is never replaced"
        )
    if held and not replace:
        raise NgramError(
            "a dataset is already here.",
            Phrase("Give {} to replace it, or choose another folder.", REPLACE),
            path=output,
            setting="replace",
        )


def _contents(folder: str | Path, prefix: str = "") -> Iterator[str]:
    """The path of each file and empty folder that replacing a dataset would remove."""
    with os.scandir(folder) as scan:
        entries = [entry for entry in scan if entry.name.lower() not in _DISPOSABLE]
    if prefix and not entries:
        yield prefix
    for entry in entries:
        path = prefix + nfc(entry.name)
        if entry.is_symlink():
            yield f"{path} (a link)"
        elif entry.is_dir() and path.count("/") < 2:
            yield from _contents(entry.path, f"{path}/")
        elif entry.is_dir():
            yield f"{path}/"
        else:
            yield path


def _written(dataset: Path, held: set[str]) -> set[str]:
    """The paths that `convert` wrote, and those that are kept."""
    if MANIFEST in held:
        paths = set(read_lines(dataset / MANIFEST))
    else:
        paths = _accounted_for(dataset, held)
    if not any(path.startswith("train/") for path in paths):
        return set()
    emptied = {path.rpartition("/")[0] + "/" for path in paths}
    kept = {file.name for file in dataset.glob(_SWEEP_RESULTS)}
    return {*map(nfc, paths), *emptied, *kept, "test/", GOLD, NAMES, MANIFEST}


def _accounted_for(dataset: Path, held: set[str]) -> set[str]:
    """Without a manifest: the files that names.csv lists, and those numbered from 1 with no gap."""
    named = {path for _, path, _ in read_pairs(dataset / NAMES)} if NAMES in held else set()
    paths = {path for path in named if path.startswith("train/")}
    for pattern in (r"train/[^/]+/([0-9]+)\.txt", r"test/([0-9]+)\.txt"):
        found = filter(None, (re.fullmatch(pattern, path) for path in held - paths))
        numbered = sorted((int(match[1]), match[0]) for match in found)
        paths |= {path for at, (number, path) in enumerate(numbered, 1) if number == at}
    if GOLD in held and os.path.getsize(dataset / GOLD):
        answered = {f"test/{name}" for _, name, _ in read_pairs(dataset / GOLD)}
        paths = {path for path in paths if path.startswith("train/") or path in answered}
    return paths


@contextmanager
def scratch_folder(output: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as `output`, which leaves no trace."""
    target = Path(os.path.realpath(output))
    with blaming(output):
        existing = next(folder for folder in target.parents if folder.exists())
        scratch = Path(tempfile.mkdtemp(".part", f".{target.name[:40]}.", existing))
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def move_into_place(draft: Path, output: Path) -> None:
    """Rename a finished folder. What it replaces moves beside the draft, to go with the scratch."""
    target, old = Path(os.path.realpath(output)), draft.with_name("replaced")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if target.exists():
            shutil.copymode(target, draft)
            for result in target.glob(_SWEEP_RESULTS):
                shutil.copy2(result, draft)
            target.rename(old)
        draft.rename(target)
    except BaseException:
        if old.exists() and not target.exists():
            old.rename(target)
        raise
