"""Writing a collection as a dataset folder."""

import os
import random
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection
from ngram_engine.datasets.collect.spool import Spool
from ngram_engine.datasets.names import UNSAFE_IN_FILE, UNSAFE_IN_LABEL, Namer, unescape
from ngram_engine.datasets.read.folders import GOLD, NAMES
from ngram_engine.datasets.tables.spreadsheet_safe import write_csv
from ngram_engine.datasets.write.destination import MANIFEST
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_PART_FILES = 128
_PART_BYTES = 1 << 19
Files = list[tuple[str, bytes]]


def write_folder(
    collection: Collection, spool: Spool, folder: Path, seed: int, progress: Progress
) -> None:
    """Fill a folder that does not exist yet."""
    facts = collection.facts
    train, test = collection.on(TRAIN), collection.on(TEST)
    # Neither an author's name nor a place in the input may hint at a test file's label.
    random.Random(f"test names {seed}").shuffle(test)
    test_names = {d: f"{n}.txt" for d, n in zip(test, _numbers(len(test)), strict=True)}
    name_label = Namer(UNSAFE_IN_LABEL)
    folders = {label: name_label(label) for label in sorted({facts[d].label for d in train})}
    for path in ("test", *(f"train/{name}" for name in folders.values())):
        (folder / path).mkdir(parents=True)

    def paths() -> Iterator[tuple[int, str]]:
        namers = {label: Namer(UNSAFE_IN_FILE) for label in folders}
        numbers = _numbers(len(train))
        for document, (label, _, name, _, _) in enumerate(facts):
            if document in test_names:
                yield document, f"test/{test_names[document]}"
            elif collection.sides[document] == TRAIN:
                stem = namers[label](name.removesuffix(".txt") or name) if name else next(numbers)
                yield document, f"train/{folders[label]}/{stem}.txt"

    names = [(f"train/{name}", label) for label, name in folders.items() if unescape(name) != label]

    def files() -> Iterator[tuple[int, str]]:
        for done, (document, path) in enumerate(paths()):
            if done % 64 == 0:
                progress(Step("Writing", done, len(train) + len(test), "files"))
            if facts[document].name:
                names.append((path, facts[document].name))
            manifest.write(path + "\n")
            yield document, f"{root}/{path}"

    root = str(folder)
    # Making files is the system's work, which threads can share.
    with open(folder / MANIFEST, "w", encoding="utf-8") as manifest:
        for _ in map_parts(_write_all, _small_files(spool, files())):
            pass
    if all(facts[document].label for document in test):
        write_csv(folder / GOLD, ((name, facts[d].label) for d, name in test_names.items()))
    if names:
        write_csv(folder / NAMES, sorted(names), header=("path", "name"))


def _numbers(total: int) -> Iterator[str]:
    """Padded, so that they sort in order."""
    return (str(number).zfill(len(str(total))) for number in range(1, total + 1))


def _small_files(spool: Spool, files: Iterable[tuple[int, str]]) -> Iterator[Files]:
    """Small documents, some at a time. A large one is written at once, never being held whole."""
    part: Files = []
    size = 0
    for document, path in files:
        pieces = spool.pieces(document)
        content = next(pieces)
        if more := next(pieces, None):
            _write(path, chain([content, more], pieces))
            continue
        part.append((path, content))
        if (size := size + len(content)) >= _PART_BYTES or len(part) == _PART_FILES:
            yield part
            part, size = [], 0
    yield part


def _write_all(files: Files) -> None:
    for path, content in files:
        _write(path, [content])


def _write(path: str, pieces: Iterable[bytes]) -> None:
    # `open` makes three more system calls, which shows over a million small files.
    descriptor = os.open(path, _CREATE, 0o666)
    try:
        for piece in pieces:
            while piece := piece[os.write(descriptor, piece) :]:
                pass
    finally:
        os.close(descriptor)
