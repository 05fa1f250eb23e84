"""fastText's lines: `__label__x text`."""

import re
from collections.abc import Iterator

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.names import unescape
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import SAMPLE_ROWS, Batch, Roles, Row, Table, batch_of
from ngram_engine.text.files import split_lines

NAMES: tuple[str, ...] = ("fasttext",)
PREFIX = "__label__"
UNSAFE = re.compile(r"[\s%]")  # a label ends at white space, so an exported one has it escaped
_LABEL = re.compile(rf"(?<!\S){PREFIX}(\S*)\s*")
_WITH_COMMA = re.compile(rf"^{PREFIX}[^\s,;|]*[,;|](?!\s)", re.MULTILINE)
_SET_OFF = re.compile(rf"^({PREFIX}[^\s,]*) ?,\s", re.MULTILINE)  # `__label__x, text`


def recognises(source: OpenedInput) -> bool:
    lines = [line for line in source.head.split("\n", 50)[:50] if line.strip()]
    labelled = sum(_LABEL.search(line) is not None for line in lines)
    is_table = len(_WITH_COMMA.findall("\n".join(lines))) >= labelled
    return not source.options.separator and not is_table and 2 * labelled >= len(lines)


def read(source: OpenedInput) -> Table:
    has_commas = len(_SET_OFF.findall(source.head)) == source.head.count(PREFIX)

    def lines_of(block: str) -> list[str]:
        return [_SET_OFF.sub(r"\1 ", line) if has_commas else line for line in split_lines(block)]

    def batches(roles: Roles) -> Iterator[Batch]:
        first = 1
        for block in source.blocks():
            lines = lines_of(block)
            numbers, rows, skips = _parse(lines, first)
            yield batch_of(numbers, rows, roles, skips)
            first += len(lines)

    numbers, rows, _ = _parse(lines_of(source.head)[:SAMPLE_ROWS], 1)
    if not rows and source.head.strip():
        raise source.error(f"no line has exactly one {PREFIX}.", "Give each line one label.")
    complete = source.head_is_all and len(rows) < SAMPLE_ROWS
    return Table("fastText", 2, ["label", "text"], rows, numbers, batches, complete, Roles((1,), 0))


def _parse(lines: list[str], first: int) -> tuple[list[int], list[Row], list[Skip]]:
    numbers, rows, skips = [], [], []
    for number, line in enumerate(lines, first):
        if line.startswith(PREFIX) and line.count(PREFIX) == 1:  # the usual line, sooner
            label, *text = line.split(None, 1)
            labels = [label[len(PREFIX) :]]
        elif line.strip():
            parts = _LABEL.split(line)
            labels, text = list(dict.fromkeys(parts[1::2])) or [""], parts[::2]
        else:
            continue
        if len(labels) > 1:
            skips.append(Skip("", number, "has several labels"))
        else:
            numbers.append(number)
            rows.append([unescape(labels[0], UNSAFE), "".join(text)])
    return numbers, rows, skips
