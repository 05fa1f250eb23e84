"""fastText's lines: `__label__x text`."""

import re
from collections.abc import Iterator

from ngram_engine.datasets.names import unescape
from ngram_engine.datasets.read.opened import OpenedInput, filled_lines
from ngram_engine.datasets.tables.table import Batch, NumberedRow, Roles, Table, batch_of_rows

PREFIX = "__label__"
UNSAFE = re.compile(r"[\s%]")  # a label ends at white space, so an exported one has it escaped
_LABEL = re.compile(rf"(?<!\S){PREFIX}(\S*)\s*")
_SET_OFF = re.compile(rf"^({PREFIX}[^\s,]*) ?,\s", re.MULTILINE)  # `__label__x, text`


def read(source: OpenedInput) -> Table:
    has_commas = len(_SET_OFF.findall(source.head)) == source.head.count(PREFIX)

    def rows(lines: list[tuple[int, str]]) -> list[NumberedRow]:
        return [
            (n, _fields(_SET_OFF.sub(r"\1 ", line) if has_commas else line)) for n, line in lines
        ]

    def batches(roles: Roles) -> Iterator[Batch]:
        return (batch_of_rows(rows(lines), roles) for lines in filled_lines(source.blocks()))

    first, roles = rows(source.first_lines()), Roles(text=(1,), label=0)
    return Table("fastText", ["label", "text"], first, batches, source.is_short, roles)


def _fields(line: str) -> tuple[str | list[str], str]:
    """The label, or a list of several, and the text."""
    if line.startswith(PREFIX) and line.count(PREFIX) == 1:  # the usual line, sooner
        label, *text = line.split(None, 1)
        return unescape(label.removeprefix(PREFIX), UNSAFE), "".join(text)
    parts = _LABEL.split(line)
    return [unescape(label, UNSAFE) for label in dict.fromkeys(parts[1::2])], "".join(parts[::2])
