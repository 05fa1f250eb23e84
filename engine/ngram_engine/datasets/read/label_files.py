"""A file per label, such as `en.txt` and `de.txt`, as a table with a row for each line."""

from collections.abc import Iterator
from pathlib import Path

from ngram_engine.datasets.read.folders import entries, label_files, labels_in_names
from ngram_engine.datasets.read.opened import OpenedInput, filled_lines
from ngram_engine.datasets.tables.table import Batch, NumberedRow, Roles, Table, batch_of_rows
from ngram_engine.text.files import read_blocks

_SHOWN = 20  # lines of each file


def read(source: OpenedInput) -> Table:
    folder = Path(source.path)
    labels = label_files(folder) or labels_in_names(list(filter(Path.is_file, entries(folder))))
    source.position.total, source.position.unit = len(labels), "files"

    def rows(file: str) -> Iterator[list[NumberedRow]]:
        for lines in filled_lines(read_blocks(file, source.options.encoding)):
            yield [(number, (labels[file], line)) for number, line in lines]

    def batches(roles: Roles) -> Iterator[Batch]:
        for file in labels:
            yield from (batch_of_rows(r, roles)._replace(files=[file] * len(r)) for r in rows(file))
            source.position.done += 1

    first = [row for file in labels for row in next(rows(file), [])[:_SHOWN]]
    format, roles = "a file per label, a document a line", Roles(text=(1,), label=0)
    return Table(format, ["label", "text"], first, batches, complete=False, roles=roles)
