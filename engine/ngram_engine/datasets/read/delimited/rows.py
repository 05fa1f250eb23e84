"""Cutting delimited text into rows, without letting a stray quotation mark merge two."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from ngram_engine.datasets.read.delimited.dialect import ENCLOSED, Dialect
from ngram_engine.datasets.read.delimited.fields import Fields, cut_fields
from ngram_engine.datasets.tables.table import Row
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.files import MAX_LINE, split_lines

Rows = tuple[Sequence[int], list[Row]]  # the line on which each begins, and its fields
_LONG = 1000  # lines


def first_rows(
    head: str, dialect: Dialect, limit: int | None, is_all: bool
) -> list[tuple[int, Row]]:
    """Up to `limit` numbered rows of a file's head, for a first look. Doubts are left for later."""
    lines = _with_ends(head)
    if not is_all and dialect.quotes and head.count('"') % 2:
        lines.append('"\n')  # the head ends within a field
    blocks = ("".join(lines[start : start + 200]) for start in range(0, len(lines), 200))
    reader = RowReader(blocks, replace(dialect, path=""))
    found = chain.from_iterable(map(reader.rows, reader.blocks))
    return list(islice((pair for some in found for pair in zip(*some, strict=True)), limit))


class RowReader:
    """Reads a text that comes in blocks of whole lines. `line` is the next one's number."""

    def __init__(self, blocks: Iterator[str], dialect: Dialect) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        if dialect.backslashes:
            blocks = (re.sub(r'\\(["\\])', _unescaped, block) for block in blocks)
        self.blocks = blocks
        self.line = 1
        self._dialect = dialect

    def fields(self) -> Iterator[Fields]:
        """All rows: a block at once where that is sure to be right, or else one by one."""
        unfinished = ""
        while block := unfinished + next(self.blocks, ""):
            if cut := cut_fields(block, self.line, self._dialect):
                fields, self.line, unfinished = cut
                yield fields
                continue
            unfinished = ""
            for lines, rows in self.rows(block):
                yield Fields.of(lines, rows, self._dialect.separator)

    def rows(self, block: str) -> Iterator[Rows]:
        """The block's rows, and those of further blocks that a quoted field runs into."""
        if not self._dialect.quotes or '"' not in block:
            rows = [line.split(self._dialect.separator) for line in split_lines(block)]
            yield self._take(len(rows)), rows
            return
        lines = _with_ends(block)
        while lines:
            found, used = _quoted_rows(lines, self.line, self.blocks, self._dialect)
            self._take(used)
            del lines[:used]
            yield found

    def _take(self, lines: int) -> range:
        self.line += lines
        return range(self.line - lines, self.line)


def _unescaped(found: re.Match[str]) -> str:
    return '""' if found[1] == '"' else "\\"


def _with_ends(block: str) -> list[str]:
    return io.StringIO(block).readlines()


def _quoted_rows(
    lines: list[str], first: int, blocks: Iterator[str], dialect: Dialect
) -> tuple[Rows, int]:
    """The rows that begin in `lines`, and the lines they take. An open field extends `lines`."""
    numbers: list[int] = []
    rows: list[Row] = []
    at, stop = 0, len(lines)

    def more_lines() -> Iterator[str]:
        doubted = not dialect.trusted
        while True:
            if doubted and len(lines) - at >= _LONG:
                if _all_rows(lines[at : at + _LONG], dialect):
                    return  # the mark will never close, so don't hoard the file
                doubted = False
            if not (more := _with_ends(next(blocks, ""))):
                return
            lines.extend(more)
            yield from more

    while at < stop:
        start = at
        reader = csv.reader(
            chain(map(lines.__getitem__, range(at, len(lines))), more_lines()),
            delimiter=dialect.separator,
            skipinitialspace=dialect.padded,
            strict=not dialect.padded,
        )
        with suppress(csv.Error):
            for row in reader:
                end = start + reader.line_num
                if end > at + 1 and _swallows(lines[at:end], first + at, dialect):
                    break
                numbers.append(first + at)
                rows.append(row)
                if (at := end) >= stop:
                    return (numbers, rows), at
        # After a long search in vain, searching again from each of its lines would be quadratic.
        reached = start + reader.line_num
        for line in lines[at : reached - 1 if reached - at > _LONG else at + 1]:
            numbers.append(first + at)
            rows.append(_one_line(line.removesuffix("\n"), dialect.separator))
            at += 1
    return (numbers, rows), at


def _all_rows(lines: list[str], dialect: Dialect) -> bool:
    rows = sum(map(dialect.is_row, lines))
    return rows > 1 and rows >= 0.9 * sum(not line.isspace() for line in lines)


def _swallows(lines: list[str], number: int, dialect: Dialect) -> bool:
    """Whether a field of several lines is really several rows, between two stray marks."""
    if dialect.trusted or not _all_rows(lines, dialect):
        return False
    strange = len(dialect.repeated) > 1 and not any(map(dialect.has_label, lines[1:]))
    if (dialect.separator != "\t" or strange) and dialect.path:
        raise NgramError(
            f"a quotation mark opens here and closes on line {number + len(lines) - 1}, yet each "
            "of these lines looks like a row.",
            Phrase(
                "Give {} if they are rows, or {} if they are one text.",
                Setting("quotes", False),
                Setting("quotes", True),
            ),
            path=dialect.path,
            line=number,
            setting="quotes",
        )
    return True


def _one_line(line: str, separator: str) -> Row:
    """A malformed line: marks that enclose a whole field still do, and the others are text."""
    mark = re.escape(separator)
    fields = re.findall(rf"(?:{ENCLOSED} *|([^{mark}]*)){mark}", line + separator)
    return [enclosed.replace('""', '"') or bare for enclosed, bare in fields]
