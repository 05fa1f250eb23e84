"""A folder per label, as a table with a row for each file."""

from collections.abc import Iterator
from pathlib import Path

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.read.folders import (
    GOLD,
    LOOSE_FILE,
    child,
    labelled_files,
    name_within,
    recorded_names,
)
from ngram_engine.datasets.read.gold import read_gold
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.datasets.tables.table import Batch, Roles, Table
from ngram_engine.text.files import list_files, read_chunks, read_text

_FILE, _LABEL, _TEXT = range(3)
_SHOWN = 50
_BATCH_FILES = 256
_BATCH_CHARACTERS = 1 << 22


def read(source: OpenedInput) -> Table:
    folder, encoding = Path(source.path), source.options.encoding
    files, warnings = _files(folder, encoding)
    recorded = recorded_names(folder)
    labelled = any(label for _, label in files)
    position = source.position
    position.total, position.unit = len(files), "files"

    def batches(roles: Roles) -> Iterator[Batch]:
        while position.done < len(files):
            paths: list[str] = []
            cells: dict[int, list[str]] = {_FILE: [], _LABEL: [], _TEXT: []}
            size, skips = 0, []
            for file, label in files[position.done : position.done + _BATCH_FILES]:
                position.done += 1
                if labelled and label is None:
                    skips.append(Skip(file, 1, LOOSE_FILE))
                    continue
                text = read_text(file, encoding)
                paths.append(file)
                name = nfc(name_within(folder, file))
                cells[_FILE].append(recorded.get(name) or name.partition("/")[2] or name)
                cells[_LABEL].append(label or "")
                cells[_TEXT].append("" if text.isspace() else text.removesuffix("\n"))
                if (size := size + len(text)) > _BATCH_CHARACTERS:
                    break
            columns = {column: Cells.of(cells[column]) for column in roles.columns()}
            yield Batch([1] * len(paths), columns, skips, paths, cells[_FILE])

    spread = [pair for pair in files if pair[1] is not None or not labelled]
    first = [
        (1, (name_within(folder, file), label, next(read_chunks(file, encoding), "")[:1000]))
        for file, label in spread[:: len(spread) // _SHOWN + 1]
    ]
    return Table(
        "a folder per label" if labelled else "a folder of texts",
        ["file", "label", "text"],
        first,
        batches,
        complete=len(first) == len(spread),
        roles=Roles((_TEXT,), _LABEL if labelled else None),
        warnings=warnings,
    )


def _files(folder: Path, encoding: str) -> tuple[list[tuple[str, str | None]], list[str]]:
    """Each file with its label, which for a dataset's test folder is in the gold file."""
    gold = child(folder.parent, GOLD) if folder.name.lower() == "test" else None
    if gold is None or not (files := {name_within(folder, f): f for f in list_files(folder)}):
        return list(labelled_files(folder)), []
    answers, warnings = read_gold(gold, list(files), set(), encoding)
    return [(file, answers.get(name, "")) for name, file in files.items()], warnings
