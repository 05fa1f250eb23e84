"""The text of a job's inputs, be they plain files, token streams or the rows of tables."""

import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypedDict, Unpack

from ngram_engine import datasets
from ngram_engine.datasets import TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.files import Paths, list_files, plain_size
from ngram_engine.text.options import ENCODING
from ngram_engine.text.passages import (
    Passage,
    Sentences,
    Source,
    evened,
    file_passages,
    read_passages,
)

Report = Callable[[str], None]

_MANY_FILES = 100
_HINT_OF_A_TABLE = re.compile(r"\s*(?:[\[{]|[^\n]{0,200}?(?:\t|__label__|[,;|]\S))")


class ReadingOptions(TypedDict, total=False):
    """How a job reads its text. A table's rows are documents."""

    encoding: str
    table: TableOptions
    report: (
        Report  # hears which column is read, and of each bad row; or else a bad row is a warning
    )


class TextReader:
    def __init__(
        self,
        encoding: str = ENCODING.default,
        table: TableOptions | None = None,
        report: Report | None = None,
    ) -> None:
        self._table = table or TableOptions()
        if encoding != ENCODING.default:
            self._table = replace(self._table, encoding=encoding)
        self.encoding = self._table.encoding
        self._tell, self._warn = report or _unheard, report or warnings.warn

    def is_table(self, file: str) -> bool:
        return datasets.is_table(file, self._table)

    def files(self, paths: Paths) -> list[str]:
        """The files to read. In a folder of tables, a README is not one of them."""
        given = (
            [paths]
            if isinstance(paths, str | Path)
            else paths
            if isinstance(paths, list)
            else [*paths]
        )
        files = list_files(given)
        if files is not given and self._any_table(files[:1] + files[-1:]):
            return list_files(datasets.document_files(given, self._table, self._tell))
        return files

    def passages(
        self, source: Source, progress: Progress, stage: str = "Reading"
    ) -> Iterator[Passage]:
        if isinstance(source, Sentences):
            return read_passages(source, self.encoding, progress, stage)
        files = self.files(source)
        size = None if self._any_table(files[:1]) else plain_size(files)
        return evened(self._pieces(files), size, progress, stage)

    def _any_table(self, files: list[str]) -> bool:
        """Standard input is left for its turn, since looking into it waits for its first bytes."""
        return any(self.is_table(file) for file in files if file != "-")

    def _pieces(self, files: list[str]) -> Iterator[Passage]:
        rows = None
        for file in files:
            if len(files) > _MANY_FILES and (passages := self._if_plainly_text(file)):
                yield from passages
                continue
            if not self.is_table(file):
                yield from file_passages(file, self.encoding)
                continue
            rows = rows or datasets.RecordReader(self._table).following([file, *files[1:]])
            for records, _ in rows.records(file, self._tell):
                for row in records.left_out:
                    self._warn(datasets.describe_row(row, "Left out"))
                if records.texts:
                    yield Passage("\n".join(records.texts) + "\n")

    def _if_plainly_text(self, file: str) -> Iterator[Passage] | None:
        """A quick look that spares most small files a second opening, by `is_table`."""
        asked = self._table.format or self._table.text or self._table.separator
        if asked or type_by_name(file).kind is Kind.TABLE or not os.path.isfile(file):
            return None
        passages = file_passages(file, self.encoding)
        with suppress(NgramError, StopIteration):
            if not _HINT_OF_A_TABLE.match((first := next(passages)).text):
                return chain([first], passages)
        return None


def corpus_files(paths: Paths, **reading: Unpack[ReadingOptions]) -> list[str]:
    """The files that a job on these files and folders reads."""
    return TextReader(**reading).files(paths)


def held_out_table(corpus: Paths, held_out: Paths, table: TableOptions) -> TableOptions:
    """The options for held-out text: those of the corpus, unless only the corpus is a table."""
    plain = TableOptions(encoding=table.encoding)
    is_table = [
        any(datasets.is_table(f, plain) for f in list_files(each)[:1])
        for each in (corpus, held_out)
    ]
    return plain if is_table == [True, False] else table


def _unheard(_: str) -> None:
    pass
