"""What a folder of data holds: train/LABEL/FILE, test/FILE and goldtest.csv, or the like."""

import os
import string
from collections.abc import Iterator
from pathlib import Path

from ngram_engine.datasets.names import nfc, unescape
from ngram_engine.datasets.read.pairs import read_pairs
from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.kinds import Kind, is_clutter, type_by_name
from ngram_engine.text.files import list_files

GOLD = "goldtest.csv"
NAMES = "names.csv"  # path,name: the author or label that each path stands for
_MOST_LABEL_FILES = 1000
_ABOUT_THE_DATA = ("readme", "license", "licence")
LOOSE_FILE = "not in a label's folder"


def entries(folder: Path) -> list[Path]:
    """What a folder holds, sorted and without clutter."""
    with blaming(folder):
        return [folder / name for name in sorted(os.listdir(folder)) if not is_clutter(name)]


def child(folder: Path, name: str) -> Path | None:
    """The entry of that name, in any case."""
    if (folder / name).exists():
        return folder / name
    return next((entry for entry in entries(folder) if entry.name.lower() == name), None)


def has_folders(folder: Path | None) -> bool:
    if folder is None or not folder.is_dir():
        return False
    with blaming(folder), os.scandir(folder) as scan:
        return any(entry.is_dir() and not is_clutter(entry.name) for entry in scan)


def is_dataset(path: str | Path) -> bool:
    """Whether this is a folder with train/LABEL/ in it."""
    return os.path.isdir(path) and has_folders(child(Path(path), "train"))


def parts_read(data: str | Path) -> list[Path]:
    """The files and folders that loading reads, for `check_output`. Results may lie beside them."""
    if not has_folders(data := Path(data)):
        return [data]
    if is_dataset(data):
        return list(filter(None, (child(data, name) for name in ("train", "test", GOLD, NAMES))))
    return list(filter(Path.is_dir, entries(data)))


def recorded_names(side: Path) -> dict[str, str]:
    """Path below a dataset's train or test folder -> the label or author that it stands for."""
    record = side.parent / NAMES
    if side.name not in ("train", "test") or not record.is_file():
        return {}
    pairs = ((path.partition("/"), name) for _, path, name in read_pairs(record))
    return {below: name for (top, _, below), name in pairs if top == side.name}


def labelled_files(folder: Path) -> Iterator[tuple[str, str | None]]:
    """Each file below a folder per label, with its label. A file beside the folders has none."""
    recorded = recorded_names(folder)
    for entry in entries(folder):
        if entry.is_dir():
            label = recorded.get(nfc(entry.name)) or nfc(unescape(entry.name)).strip()
            yield from ((file, label) for file in list_files(entry))
        elif entry.is_file():
            yield str(entry), None


def name_within(folder: Path, file: str) -> str:
    """A file's path below a folder, written the same way on every system."""
    return file.removeprefix(f"{folder}{os.sep}").replace(os.sep, "/")


def label_files(folder: Path) -> dict[str, str]:
    """File -> label, if the folder holds only text files that seem to be named for labels."""
    files = [entry for entry in entries(folder) if entry.stem.lower() not in _ABOUT_THE_DATA]
    if not 1 < len(files) <= _MOST_LABEL_FILES:
        return {}
    if not all(file.is_file() and type_by_name(file).kind is Kind.TEXT for file in files):
        return {}
    labels = labels_in_names(files)
    unnumbered = {label.strip(string.digits) for label in labels.values()}
    are_numbered = len(unnumbered) < len(files) / 2 + 1
    return {} if are_numbered else labels


def labels_in_names(files: list[Path]) -> dict[str, str]:
    """The names less their endings, or the endings if only those differ: `reviews.pos`."""
    names = [Path(split_compression(file)[0]) for file in files]
    by_ending = len({name.stem for name in names}) == 1 < len(names)
    labels = (name.suffix[1:] if by_ending else name.stem for name in names)
    return {str(file): nfc(label) for file, label in zip(files, labels, strict=True)}
