"""The input formats. A new one is a module that fits `Format`, and an entry in `FORMATS`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read import (
    delimited,
    fasttext,
    json,
    label_files,
    label_folders,
    labelled_lines,
    parquet,
    workbook,
)
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import Table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, wrong_type


class Format(Protocol):
    NAMES: tuple[str, ...]  # what --format may call it

    def recognises(self, source: OpenedInput) -> bool: ...

    def read(self, source: OpenedInput) -> Table: ...


# Asked in this order: those known by name or first bytes, then those known by their text.
FORMATS: tuple[Format, ...] = (
    label_files,
    label_folders,
    workbook,
    parquet,
    json,
    fasttext,
    delimited,
    labelled_lines,
)


@contextmanager
def open_table(path: str | Path, options: TableOptions) -> Iterator[tuple[OpenedInput, Table]]:
    """Open any input, having read no more than its first rows."""
    with closing(OpenedInput(str(path), options)) as source:
        table = _format_of(source).read(source)
        table.path = source.path
        if not table.sample:
            raise source.error("this holds no rows of data.", "Check that it is the right file.")
        yield source, table


def _format_of(source: OpenedInput) -> Format:
    if wanted := source.options.format:
        by_name = {name: format for format in FORMATS for name in format.NAMES}
        if wanted.lower() not in by_name:
            raise NgramError(
                f"unknown format '{wanted}'.",
                f"Choose from {', '.join(by_name)}.",
                setting="format",
            )
        return by_name[wanted.lower()]
    if not workbook.recognises(source) and source.type.kind in (
        Kind.FOREIGN,
        Kind.MODEL,
        Kind.CLASSIFIER,
        Kind.ARPA,
    ):
        raise wrong_type(source.path, source.type, "a table")
    return next(format for format in FORMATS if format.recognises(source))
