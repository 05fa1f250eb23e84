"""Putting a dataset folder in place: whole or not at all, and never over anything else."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ngram_engine.datasets.read.dataset_folder import GOLD, NAMES
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.wording import some

# Not every hidden file: `.git` must never be thrown away.
_DISPOSABLE = {".ds_store", "thumbs.db", "desktop.ini"}
_PART = re.compile(rf"{GOLD}|{NAMES}|hypothesis-.*\.csv")


def check_destination(output: Path, inputs: Iterable[str], *, replace: bool) -> None:
    """Stop unless a dataset may be written here."""
    target = Path(os.path.realpath(output))

    def refuse(cause: str) -> NgramError:
        return NgramError(f"{cause}. Choose another output folder.", path=output, setting="output")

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
        held = _names(target)
        strangers = [name for name in held if not _belongs(target / name, GOLD in held)]
    if strangers or (held and "train" not in held):
        raise refuse(
            f"this is not a dataset, so it is never replaced: it holds {some(strangers or held)}"
        )
    if held and not replace:
        raise NgramError(
            "a dataset is already here. Add --force to replace it, or choose another folder.",
            path=output,
            setting="replace",
        )


def _names(folder: Path) -> list[str]:
    return sorted(name for name in os.listdir(folder) if name.lower() not in _DISPOSABLE)


def _holds_texts(folder: Path, has_gold: bool) -> bool:
    """Only text files: folders of pictures, and of code, are laid out alike."""
    with os.scandir(folder) as scan:
        if not all(entry.is_file() for entry in scan):
            return False
    names = _names(folder)
    if not has_gold and not all(name.endswith(".txt") for name in names):
        return False
    for name in names[:1]:
        with open(folder / name, "rb") as file:
            return b"\0" not in file.read(1024)
    return True


def _belongs(entry: Path, has_gold: bool) -> bool:
    if not entry.is_dir():
        return _PART.fullmatch(entry.name) is not None
    if entry.name != "train":
        return entry.name == "test" and _holds_texts(entry, has_gold)
    labels = [entry / name for name in _names(entry)]
    return bool(labels) and all(
        label.is_dir() and _holds_texts(label, has_gold) for label in labels
    )


@contextmanager
def workspace(output: Path) -> Iterator[Path]:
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
            target.rename(old)
        draft.rename(target)
    except BaseException:
        if old.exists() and not target.exists():
            old.rename(target)
        raise
