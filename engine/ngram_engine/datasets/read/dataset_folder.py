"""Reading a dataset folder: train/LABEL/FILE, test/FILE and goldtest.csv."""

import os
from collections.abc import Iterator
from pathlib import Path

from ngram_engine.datasets.documents import Dataset, Document, Skip
from ngram_engine.datasets.names import nfc, unescape
from ngram_engine.datasets.read.pairs import read_pairs
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import is_clutter
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.files import list_files, read_text

GOLD = "goldtest.csv"
NAMES = "names.csv"  # path,name: the author or label that each path stands for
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


def refuse_among_documents(output: str | Path, data: Path) -> None:
    """Stop before a result is saved where the next run would read it as a document."""
    if not has_folders(data):
        return
    read = [child(data, "train"), child(data, "test")] if is_dataset(data) else entries(data)
    above = Path(output).resolve().parents
    if any(folder and folder.resolve() in above for folder in read):
        cause = "the next run would read this as a document."
        raise NgramError(cause, "Save it outside the data's folders.", path=output)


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


def held_out_files(dataset: Path) -> tuple[list[tuple[str, str, str | None]], Path | None]:
    """Each test file's path, name and label, and the gold file if the labels are in one."""
    folder, gold = child(dataset, "test"), child(dataset, GOLD)
    if folder is None or not folder.is_dir():
        return [], None
    files = [(file, None) for file in list_files(folder)] if gold else labelled_files(folder)
    return [(file, name_within(folder, file), label) for file, label in files], gold


def read_dataset(path: Path, encoding: str = "utf-8", progress: Progress = silent) -> Dataset:
    """Every document as it is on disk, empty ones included. The gold file is not opened."""
    folder = child(path, "train") or path / "train"
    found = list(labelled_files(folder))
    train = [(file, name_within(folder, file), label) for file, label in found if label]
    if not train:
        raise NgramError("its label folders hold no files.", "Add train/LABEL/FILE.", path=folder)
    test, gold = held_out_files(path)
    documents = []
    for done, (file, name, label) in enumerate(train + test):
        if done % 64 == 0:
            progress(Step("Reading", done, len(train) + len(test), "files"))
        documents.append(Document(name, read_text(file, encoding), label))
    skipped = [Skip(file, 1, LOOSE_FILE) for file, label in found if not label]
    return Dataset(documents[: len(train)], documents[len(train) :], gold, [], skipped, encoding)
