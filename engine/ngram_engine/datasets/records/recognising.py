"""Whether a file that may be any text is a table. Prose is never to be taken for one."""

import re
from contextlib import suppress
from pathlib import Path

from ngram_engine.datasets.infer.headings import WEAK, meaning
from ngram_engine.datasets.options import TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, binary_type, is_fasttext, is_json, type_by_name
from ngram_engine.text.files import first_bytes

_HEAD_BYTES = 1 << 13
_FEWEST_ROWS = 5
_JSON_OBJECTS = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_HEADING = re.compile(r'"?(?:[\w.-]+(?: [\w.-]+){0,2})?"?')


def is_table(path: str | Path, options: TableOptions) -> bool:
    """By the options, its name or its content. A stream is looked into, but not read."""
    if options.format:
        return options.format.lower() != "text"
    if type_by_name(path).kind is Kind.TABLE or options.text or options.separator:
        return True
    head = _head(str(path))
    if found := binary_type(head, path):
        return found.kind is Kind.TABLE
    start = head.decode("utf-8-sig", "replace")
    if _JSON_OBJECTS.match(start) or ("__label__" in start and is_fasttext(start)):
        return True
    lines = list(filter(str.strip, start.split("\n", 50)[:-1]))  # the last may be cut
    return len(lines) > 1 and (_has_a_header(lines) or _are_tabbed_rows(lines))


def starts_as_json(path: str) -> bool:
    return is_json(_head(path).decode("utf-8-sig", "replace"))


def _head(path: str) -> bytes:
    with suppress(NgramError):  # reading it will say what is wrong
        return first_bytes(path, _HEAD_BYTES)
    return b""


def _has_a_header(lines: list[str]) -> bool:
    """Names with no space after their separators, one of them a text column's."""
    for separator in ",\t;|":
        names = lines[0].rstrip("\r").split(separator)
        if 1 < len(names) <= lines[1].count(separator) + 1 and all(map(_HEADING.fullmatch, names)):
            return any(m.role == "text" and m.rank < WEAK for m in map(meaning, names))
    return False


def _are_tabbed_rows(lines: list[str]) -> bool:
    """The same tabs on every line, which set off a label or an id from some words."""
    rows = [line.strip().split("\t") for line in lines]
    if len(rows) < _FEWEST_ROWS or len(set(map(len, rows))) > 1:
        return False
    has_spaces = [any(" " in cell for cell in column) for column in zip(*rows, strict=True)]
    return has_spaces.count(True) == 1 < len(has_spaces)
