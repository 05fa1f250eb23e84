"""`label text` lines, and posts with an author and a gender set off by spaces."""

import re
from collections.abc import Iterator

from ngram_engine.datasets.infer.headings import is_heading, meaning
from ngram_engine.datasets.infer.profiles import GENDERS, Profile, is_most
from ngram_engine.datasets.read.opened import OpenedInput, filled_lines
from ngram_engine.datasets.tables.table import (
    SAMPLE_ROWS,
    Batch,
    NumberedRow,
    Roles,
    Row,
    Table,
    batch_of_rows,
)
from ngram_engine.runtime.wording import Phrase, Setting

_REACH = 3  # words from either end of a line that may be fields
_UNUSUAL_MARKS = "@#~^:=$%*§¦\x1f\x01"
_LABEL = re.compile(r"[\w-]+(?: [\w-]+){0,2}")
_SEARCHED = 4  # lines that may be the header, or a title above it


def read(source: OpenedInput) -> Table:
    numbered = next(filled_lines([source.head]))
    header, start = _header([line for _, line in numbered[:_SEARCHED]], source.options.header)
    header_line = numbered[start - 1][0] if header else 0
    lines = [line.strip() for _, line in numbered[start:]]
    before, after = _named_shape(header) if header else _shape(lines)
    is_guess = not (header or source.options.format)
    if is_guess and not source.options.label and (before, after) == (1, 0):
        _refuse_unlabelled(source, lines[:SAMPLE_ROWS])

    def rows(lines: list[tuple[int, str]]) -> list[NumberedRow]:
        return [(n, _fields(line, before, after)) for n, line in lines if n > header_line]

    def batches(roles: Roles) -> Iterator[Batch]:
        return (batch_of_rows(rows(lines), roles) for lines in filled_lines(source.blocks()))

    first = rows(source.first_lines())
    return Table(
        "space-separated lines", header, first, batches, source.is_short, is_guess=is_guess
    )


def _header(lines: list[str], expected: bool | None) -> tuple[Row | None, int]:
    """The header, and how many lines it ends."""
    if expected is False or not lines:
        return None, 0
    for index, words in enumerate(map(str.split, lines)):
        named = 1 < len(words) <= 2 * _REACH and all(map(is_heading, words))
        # Lower down, a short row such as `spam email` must not pass for it.
        if named and (not index or _has_sure_names(words)):
            return words, index + 1
    return (lines[0].split(), 1) if expected else (None, 0)


def _has_sure_names(words: Row) -> bool:
    return any(meaning(word) in (("label", 0), ("text", 0)) for word in words)


def _refuse_unlabelled(source: OpenedInput, lines: list[str]) -> None:
    """Stop unless the lines' first words can be taken for their labels."""
    first_words = Profile([line.split(None, 1)[0] for line in lines])
    if lines and (mark := _unusual_separator(lines, first_words)):
        cause = f"each line seems to have a label that is set off by '{mark}'."
        template = "Give {} if so, or {} if the first word is the label."
        remedy = Phrase(template, Setting("separator", mark), Setting("format", "lines"))
        raise source.error(cause, remedy, setting="separator")
    if _is_prose(lines, first_words):
        cause = "this looks like plain text: it has no separator, and no labels begin its lines."
        remedy = Phrase("Give a table, or {} if they do.", Setting("label", "1"))
        raise source.error(cause, remedy, setting="label")


def _unusual_separator(lines: list[str], first_words: Profile) -> str | None:
    """A mark that sets off a better label than the first word is, as in `text@label`."""
    for mark in _UNUSUAL_MARKS:
        if not all(mark in line for line in lines):
            continue
        ends = [Profile([line.rpartition(mark)[2] for line in lines])]
        if mark != ":" and not first_words.is_categorical:  # `LOC:city` is one label
            ends.append(Profile([line.partition(mark)[0] for line in lines]))
        for end in ends:
            is_label = end.is_categorical and all(map(_LABEL.fullmatch, end.cells))
            if is_label and (end.distinct > 1 or not first_words.is_categorical):
                return mark
    return None


def _is_prose(lines: list[str], first_words: Profile) -> bool:
    """Sentences also begin with a few common words, but new ones keep coming, from the text."""
    if len(lines) < 10:
        return False
    later_words = {word for line in lines for word in line[:1000].lower().split()[1:]}
    are_ordinary = is_most(word.lower() in later_words for word in first_words.cells)
    return are_ordinary and first_words.novelty > 0.02 + 2 / len(lines)


def _named_shape(header: Row) -> tuple[int, int]:
    """How many one-word fields come before the text, and how many after it."""
    texts = [column for column, name in enumerate(header) if meaning(name).role == "text"]
    before = texts[-1] if texts else len(header) - 1
    return before, len(header) - 1 - before


def _shape(lines: list[str]) -> tuple[int, int]:
    """The same without a header. Only beside a gender is an author looked for."""
    # Runs of lines, so that authors repeat, from all over, since the file may be sorted.
    spread = [line for n, line in enumerate(lines) if n // 20 % (len(lines) // 1000 + 1) == 0]
    words = [line.split() for line in spread]
    places = {
        place: Profile([row[place] if -len(row) <= place < len(row) else "" for row in words])
        for place in sorted(range(-_REACH, _REACH), key=abs)
    }
    genders = [
        place
        for place, profile in places.items()
        if sum(cell.lower() in GENDERS for cell in profile.cells) > 0.9 * len(words)
    ]
    if not genders:
        return 1, 0
    gender = places[genders[0]]
    # An author repeats more steadily than a word of the text does, and always with one gender.
    authors = [
        place
        for place, profile in places.items()
        if place not in genders
        and max(gender.distinct, 2) <= profile.distinct < profile.filled
        and profile.determines(gender)
    ]
    fields = genders[:1] + sorted(authors, key=lambda place: places[place].novelty)[:1]
    before, after = max(0, max(fields) + 1), max(0, -min(fields))
    shortest = min(map(len, words))
    if before + after >= shortest and len(set(map(len, words))) == 1:  # counted from both ends
        return (shortest - 1, 0) if genders[0] >= 0 else (0, shortest - 1)
    return before, after


def _fields(line: str, before: int, after: int) -> Row:
    row = line.split(None, before)
    if len(row) <= before:
        row += [""] * (before + 1 - len(row))
    if after:
        ending = row.pop().rsplit(None, after)
        row += [""] * (after + 1 - len(ending)) + ending
    return row
