"""Cutting delimited text into records, without letting a stray quotation mark merge two."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from ngram_engine.datasets.table import Row
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text.files import MAX_LINE, split_lines

Records = tuple[Sequence[int], list[Row]]  # the line on which each begins, and its fields
_LONG = 1000  # lines
_ENCLOSED = r'"((?:[^"\n]++|"")*+)"'


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = True  # whether quotation marks enclose fields at all
    trusted: bool = True  # whether they are known to, so that a field may hold whole lines
    padded: bool = False  # spaces around the marks
    backslashes: bool = False  # \" for a mark inside a field
    width: int = 0
    repeated: frozenset[str] = frozenset()  # short values, such as labels, that mark a real row
    path: str = ""

    def is_row(self, line: str) -> bool:
        """Whether a line, taken alone, looks like a row of this table."""
        cells = line.split(self.separator)
        if self.separator == "\t" and len(cells) == self.width:
            return True
        return len(cells) >= self.width and not self.repeated.isdisjoint(map(str.strip, cells))


def sniff_quoting(head: str, separator: str, quotes: bool | None, path: str) -> Dialect:
    """How this file uses quotation marks. `quotes` is the user's word on it."""
    mark = re.escape(separator)
    lines = split_lines(head)
    marked = [line for line in lines if '"' in line][:2000]
    field = re.compile(rf"(?:^|(?<={mark}))( *){_ENCLOSED}( *)(?={mark}|$)")
    closing = re.compile(rf'\\"(?!{mark}|$)')
    backslashes = any(map(closing.search, marked)) and all(
        '"' not in field.sub("", line.replace('\\"', "")) for line in marked if '\\"' in line
    )
    needed = padded = enclosed = stray = 0
    for line in marked:
        fields = field.findall(line.replace('\\"', '""') if backslashes else line)
        enclosed += bool(fields)
        padded += any(before or after for before, _, after in fields)
        needed += any(separator in inside or '""' in inside for _, inside, _ in fields)
        # A line with one mark may open or close a field of several lines.
        stray += not fields and line.replace('""', "").count('"') > 1
        stray += not fields and bool(re.search(rf'[^"{mark}]"[^"{mark}]', line))
    habitual = 2 * enclosed > min(len(lines), 2000)
    if quotes is None and stray > 2 * needed and not habitual:
        quotes = False
    rows = [line.split(separator) for line in islice(_outside_quotes(lines), 2000)]
    cells = Counter(cell.strip() for line in lines[:2000] for cell in line.split(separator, 20))
    short = {cell.strip() for row in rows for cell in row if len(cell) < 40 and '"' not in cell}
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return Dialect(
        separator,
        quotes=quotes is not False,
        trusted=bool(quotes) or needed > stray or habitual,
        padded=2 * padded > len(marked),
        backslashes=backslashes
        and not re.search(rf'[^\\{mark}\n]""[^{mark}\n]', "\n".join(marked)),
        width=widths.most_common(1)[0][0] if widths else 2,
        repeated=frozenset(cell for cell in short if cell and cells[cell] > 1),
        path=path,
    )


def _outside_quotes(lines: list[str]) -> Iterator[str]:
    """The lines that cannot be the middle of a field of several, under any reading."""
    inside = False
    for line in lines:
        odd = line.count('"') % 2 == 1
        if line.strip() and (odd or not inside):
            yield line
        inside ^= odd


def first_records(head: str, dialect: Dialect, limit: int, is_all: bool) -> Records:
    """Up to `limit` records of a file's head, for a first look. Doubts are left for later."""
    lines = _with_ends(head)
    if not is_all and dialect.quotes and head.count('"') % 2:
        lines.append('"\n')  # the head ends within a field
    blocks = ("".join(lines[start : start + 200]) for start in range(0, len(lines), 200))
    numbers: list[int] = []
    rows: list[Row] = []
    for some_numbers, some_rows in read_records(blocks, replace(dialect, path="")):
        numbers += some_numbers
        rows += some_rows
        if len(rows) >= limit:
            break
    return numbers[:limit], rows[:limit]


def read_records(blocks: Iterator[str], dialect: Dialect) -> Iterator[Records]:
    """Every record of a text that comes in blocks of whole lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    if dialect.backslashes:
        blocks = (re.sub(r'\\(["\\])', _unescaped, block) for block in blocks)
    first = 1
    for block in blocks:
        if not dialect.quotes or '"' not in block:
            rows = [line.split(dialect.separator) for line in split_lines(block)]
            yield range(first, first + len(rows)), rows
            first += len(rows)
            continue
        lines = _with_ends(block)
        while lines:
            records, used = _quoted_records(lines, first, blocks, dialect)
            yield records
            first += used
            del lines[:used]


def _unescaped(found: re.Match[str]) -> str:
    return '""' if found[1] == '"' else "\\"


def _with_ends(block: str) -> list[str]:
    return io.StringIO(block).readlines()


def _quoted_records(
    lines: list[str], first: int, blocks: Iterator[str], dialect: Dialect
) -> tuple[Records, int]:
    """The records that begin in `lines`, and the lines they take. An open field extends `lines`."""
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
    """Whether a record of several lines is really several rows, between two stray marks."""
    if dialect.trusted or not _all_rows(lines, dialect):
        return False
    if dialect.separator != "\t" and dialect.path:
        raise NgramError(
            f"a quotation mark opens here and closes on line {number + len(lines) - 1}, yet each "
            "of these lines looks like a row. Add --no-quotes if they are rows, or --quotes if "
            "they are one text.",
            path=dialect.path,
            line=number,
            setting="quotes",
        )
    return True


def _one_line(line: str, separator: str) -> Row:
    """A malformed line: marks that enclose a whole field still do, and the others are text."""
    mark = re.escape(separator)
    fields = re.findall(rf"(?:{_ENCLOSED} *|([^{mark}]*)){mark}", line + separator)
    return [enclosed.replace('""', '"') or bare for enclosed, bare in fields]
