"""A file per label, such as `en.txt` and `de.txt`, as a table with a row for each line."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.read.dataset_folder import entries
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import Batch, Roles, Table, batch_of
from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.text.files import plain_size, read_blocks, read_lines, split_lines

NAMES: tuple[str, ...] = ("files",)
_ROLES = Roles(text=(1,), label=0)
_MOST_LABELS = 1000
_SHOWN = 20  # lines of each file
_ABOUT_THE_DATA = ("readme", "license", "licence")


def label_files(folder: Path) -> dict[str, str]:
    """File -> label, if the folder holds only text files that seem to be named for labels."""
    files = [entry for entry in entries(folder) if entry.stem.lower() not in _ABOUT_THE_DATA]
    if not 1 < len(files) <= _MOST_LABELS:
        return {}
    if not all(file.is_file() and type_by_name(file).kind is Kind.TEXT for file in files):
        return {}
    labels = _labels(files)
    are_numbered = (
        len({label.strip("0123456789") for label in labels.values()}) < len(files) / 2 + 1
    )
    return {} if are_numbered else labels


def _labels(files: list[Path]) -> dict[str, str]:
    """The names less their endings, or the endings if only those differ: `reviews.pos`."""
    names = [Path(split_compression(file)[0]) for file in files]
    by_ending = len({name.stem for name in names}) == 1 < len(names)
    labels = (name.suffix[1:] if by_ending else name.stem for name in names)
    return {str(file): nfc(label) for file, label in zip(files, labels, strict=True)}


def recognises(source: OpenedInput) -> bool:
    return os.path.isdir(source.path) and bool(label_files(Path(source.path)))


def read(source: OpenedInput) -> Table:
    folder, encoding = Path(source.path), source.options.encoding
    labels = label_files(folder) or _labels([entry for entry in entries(folder) if entry.is_file()])
    source.total = plain_size(labels)

    def batches(roles: Roles) -> Iterator[Batch]:
        for file, label in labels.items():
            first = 1
            for block in read_blocks(file, encoding):
                lines = split_lines(block)
                filled = {n: line for n, line in enumerate(lines, first) if line.strip()}
                batch = batch_of(list(filled), [[label, line] for line in filled.values()], roles)
                source.done += len(block)
                first += len(lines)
                yield batch._replace(files=[file] * len(filled))

    shown = [
        (number, [label, line])
        for file, label in labels.items()
        for number, line in enumerate(islice(read_lines(file, encoding), _SHOWN), 1)
        if line.strip()
    ]
    return Table(
        "a file per label, a document a line",
        width=2,
        header=["label", "text"],
        sample=[row for _, row in shown],
        lines=[number for number, _ in shown],
        read=batches,
        complete=False,
        roles=_ROLES,
    )
