"""Whether a file that nobody named is prose, data, or neither."""

import os
import re
from enum import Enum, auto

from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import Kind, type_by_name, type_of
from ngram_engine.text.files import open_bytes, read_text

LONGEST_TEXT = 300_000  # bytes; a longer plain text is taken for a corpus
_LONGEST_SOURCE = 1_000_000  # a longer one was written by a program
_SAMPLE = 2048  # bytes that show what a text is like; a shorter one gets the benefit of the doubt
_MINIFIED_LINE = 500  # characters, on average

# Most files with no ending are for programs to read, so those for people are listed.
_FOR_PEOPLE = re.compile(r"readme|changelog|changes|contributing|faq|install|news|notes|todo")
_FOR_PROGRAMS = re.compile(
    r"(?:requirements(?:[/\\_.-][\w.-]+)?|constraints|cmake\w+|robots)\.txt$"
)
_DATA_FOLDER = re.compile(
    r"(?:^|[/\\])(?:(?:test_?)?data(?:sets?)?|corpus|corpora|fixtures|train|tests?)[/\\]"
)
_DATA_NAME = re.compile(
    r"(?<![a-z])(?:corpus|data(?:set)?|train|test|valid|dev|heldout|vocab)(?![a-z])"
)
_GENERATED = re.compile(r"@generated|DO NOT EDIT")
_DATA_KINDS = Kind.TABLE, Kind.MODEL, Kind.CLASSIFIER, Kind.ARPA


class Sort(Enum):
    MARKUP = auto()
    SOURCE = auto()
    TEXT = auto()
    CORPUS = auto()  # plain text that seems to be data
    DATA = auto()
    OTHER = auto()


def sort_of(path: str, folder: str, encoding: str) -> Sort:
    """`path` starts with `folder`, and only the names of the folders below that one count."""
    kind = type_by_name(path).kind
    if kind is Kind.MARKUP:
        return Sort.MARKUP
    if kind in _DATA_KINDS:
        return Sort.DATA
    if kind is Kind.SOURCE:
        return Sort.SOURCE if _is_written_by_hand(path, encoding) else Sort.DATA
    inside = split_compression(path[len(folder) :].lower())[0]
    stem, dot, _ = inside.rpartition(os.sep)[2].partition(".")
    is_for_people = bool(_FOR_PEOPLE.fullmatch(stem))
    if dot:
        is_text = inside.endswith((".txt", ".text")) and not _FOR_PROGRAMS.search(inside)
    else:
        is_text = (is_for_people or stem.isdecimal()) and _is_bare_text(path)
    if not is_text:
        return Sort.OTHER
    return Sort.CORPUS if not is_for_people and _DATA_FOLDER.search(inside) else Sort.TEXT


def _is_bare_text(path: str) -> bool:
    with open_bytes(path) as file:
        start = file.read(_SAMPLE)
    return b"\0" not in start and not start.startswith(b"#!")


def _is_written_by_hand(path: str, encoding: str) -> bool:
    """Pygments knows so many endings that binary and generated files have some of them."""
    try:
        with blaming(path):
            text = read_text(path, encoding) if os.path.getsize(path) <= _LONGEST_SOURCE else None
    except NgramError:
        return False
    if text is None or _GENERATED.search(text, 0, _SAMPLE // 4):
        return False
    return len(text) <= _MINIFIED_LINE * (text.count("\n") + 1)


def seems_corpus(path: str, encoding: str) -> bool:
    """Whether a plain text is long, or is named or laid out as data is."""
    stem = os.path.basename(path).lower().partition(".")[0]
    with blaming(path):
        size = os.path.getsize(path)
    if size < _SAMPLE or _FOR_PEOPLE.fullmatch(stem):
        return False
    if size > LONGEST_TEXT or _DATA_NAME.search(stem) or type_of(path).kind is not Kind.TEXT:
        return True
    with open_bytes(path) as file:
        sample = file.read(_SAMPLE).decode(encoding, "replace")
    words, lines = sample.split(), list(filter(str.strip, sample.splitlines()))
    is_list = len(words) < 2 * len(lines)
    is_numbers = 2 * sum(word[0].isdigit() for word in words) > len(words)
    is_tokenised = 2 * (words.count(".") + words.count(",")) > sample.count(".") + sample.count(",")
    return is_list or is_numbers or is_tokenised or sample.islower()
