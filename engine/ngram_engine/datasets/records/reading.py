"""One way to read documents for every job: a table's rows, or plain files whole or by line."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.headings import Meaning, key, meaning
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import describe, given_roles, unclear
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.formats import open_table
from ngram_engine.datasets.records.recognising import is_table
from ngram_engine.datasets.tables.records import ColumnValues, Records, column_keys
from ngram_engine.datasets.tables.table import Position, Roles, Table, records_of
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting, joined, some
from ngram_engine.text.files import Paths, list_files, plain_size, split_lines
from ngram_engine.text.passages import file_passages, no_text

Report = Callable[[str], None]
_ABOUT_THE_DATA = ("readme", "license", "licence", "_success", "dataset_info", "dataset_infos")


@dataclass(frozen=True)
class RecordReader:
    """How a job's files are read. `usual_text` has the headings of the first table's text."""

    options: TableOptions
    per_line: bool = False  # of plain text; or else a file is a document
    usual_text: tuple[str, ...] = ()
    copies: dict[str, str] = field(default_factory=dict)  # to read in the place of streams

    def following(self, files: list[str]) -> "RecordReader":
        """Shards must agree on their text, even where one alone would suggest another column."""
        path, *others = files
        if not others or not os.path.isfile(path) or not is_table(path, self.options):
            return self
        with open_table(path, self.options, whole=True) as table:
            columns = text_roles(table, self.options).text if table.header else ()
        return replace(self, usual_text=tuple(key(table.names[column]) for column in columns))

    def records(self, path: str, report: Report) -> Iterator[tuple[Records, Position]]:
        """A file's rows in order, with how far that has read."""
        source = self.copies.get(path, path)
        try:
            if not is_table(source, self.options):
                yield from _plain_records(source, path, self.options.encoding, self.per_line)
                return
            with open_table(source, self.options, whole=True) as table:
                table.path = path
                roles = text_roles(table, self.options, self.usual_text)
                if table.width:
                    report(f"{_name(path)}: {describe(table, roles)}.")
                for warning in table.warnings:
                    report(warning)
                yield from ((records, table.position) for records in whole_records(table, roles))
        except NgramError as error:
            error.path = path if error.path == source else error.path
            raise

    def reporting(self, path: str, report: Report) -> Iterator[Records]:
        """The same for a job that keeps no account, and so reports each bad row as it is met."""
        for records, _ in self.records(path, report):
            for row in records.left_out:
                report(describe_row(row, "Left out"))
            yield records


def text_roles(table: Table, options: TableOptions, usual: tuple[str, ...] = ()) -> Roles:
    """The text's columns, as `convert` would choose them. A table without rows needs none."""
    if not table.width:
        return Roles(text=(0,))
    columns = {key(name): column for column, name in enumerate(table.header or ())}
    given = given_roles(table, replace(options, label=None, group=None, split=None))
    if not given.text and usual and columns.keys() >= set(usual):
        return Roles(text=tuple(columns[name] for name in usual))
    named = tuple(c for name, c in columns.items() if meaning(name) == Meaning("text"))[:1]
    only = (0,) if table.width == 1 or not table.first_rows else ()
    if text := given.text or propose(table, given).text or named or only:
        return Roles(text=text)
    error = unclear(table, "it is not clear which column holds the text", "text")
    plain = Phrase("{} reads the file as plain text.", Setting("format", "text"))
    raise NgramError(
        error.cause, joined(error.remedy, plain, between="\n"), path=table.path, setting="text"
    )


def whole_records(table: Table, roles: Roles) -> Iterator[Records]:
    """A table's rows. Even one without any gives its columns."""
    keys = column_keys(table.header, table.width)
    nothing = Records([], [], ColumnValues({key: [] for key in keys}))
    found = table.records(roles) if table.records else _as_text(table, keys, roles)
    if table.width:
        nothing = next(found, nothing)
    for records in chain([nothing], found if table.width else ()):
        left_out, mended = (
            [s._replace(file=s.file or table.path) for s in own]
            for own in (records.left_out, records.mended)
        )
        yield replace(records, file=table.path, left_out=left_out, mended=mended)


def _as_text(table: Table, keys: list[str], roles: Roles) -> Iterator[Records]:
    for batch in table.read(Roles(text=tuple(range(table.width)))):
        columns = {column: list(batch.cells[column]) for column in range(table.width)}
        content = ColumnValues(dict(zip(keys, columns.values(), strict=True)))
        yield replace(
            records_of(list(batch.lines), columns, content, roles), left_out=[*batch.skips]
        )


def _plain_records(
    source: str, path: str, encoding: str, per_line: bool
) -> Iterator[tuple[Records, Position]]:
    position = Position(total=plain_size([source]))
    blocks = (_as_lines(*passage) for passage in file_passages(source, encoding))
    if not per_line:
        yield Records([1], ["".join(blocks)], ColumnValues({"file": [path]}), file=path), position
        return
    first = 1
    for block in blocks:
        texts = split_lines(block)
        lines = range(first, first := first + len(texts))
        content = ColumnValues({"file": [path] * len(texts), "line": list(lines), "text": texts})
        position.done += len(block)
        yield Records(lines, texts, content, file=path), position


def _as_lines(text: str, is_token_stream: bool) -> str:
    if not is_token_stream:
        return text
    sentences = (part.split() for part in text.replace("<s>\n", "").split("</s>"))
    return "".join(" ".join(words) + "\n" for words in sentences if words)


def document_files(inputs: Paths, options: TableOptions, report: Report) -> list[str]:
    """The files to read. Among tables, a folder's README and the like are not documents."""
    named = [str(inputs)] if isinstance(inputs, str | Path) else list(map(str, inputs))
    files = list(list_files(named))
    about = {f for f in files if Path(f).stem.lower() in _ABOUT_THE_DATA}.difference(named)
    if about and any(is_table(file, options) for file in files if file not in about):
        report(f"Not read: {some(sorted(map(os.path.basename, about)))}.")
        files = [file for file in files if file not in about]
    if not files:
        raise no_text(named)
    return files


def table_texts(path: str | Path, options: TableOptions, report: Report) -> Iterator[list[str]]:
    """Just the text of each row, in batches. `report` hears of the column, and of each bad row."""
    return (records.texts for records in RecordReader(options).reporting(str(path), report))


def describe_row(row: Skip, outcome: str) -> str:
    return f"{outcome} {_name(row.file)}, line {row.line}: {row.reason}."


def _name(path: str) -> str:
    return "standard input" if path == "-" else path
