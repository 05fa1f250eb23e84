"""`label text` lines, and posts with an author and a gender set off by spaces."""

import re
from collections.abc import Iterator

from ngram_engine.datasets.infer.headings import is_heading, meaning
from ngram_engine.datasets.infer.profiles import GENDERS, Profile
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import SAMPLE_ROWS, Batch, Roles, Row, Table, batch_of
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.files import split_lines

NAMES: tuple[str, ...] = ("lines",)
_REACH = 3  # words from either end of a line that may be fields
_UNUSUAL_MARKS = "@#~^:=$%*§¦\x1f\x01"
_LABEL = re.compile(r"[\w-]+(?: [\w-]+){0,2}")
_SEARCHED = 4  # lines that may be the header, or a title above it


def recognises(source: OpenedInput) -> bool:
    """The last resort for any text."""
    return True


def read(source: OpenedInput) -> Table:
    numbered = [(n, line) for n, line in enumerate(split_lines(source.head), 1) if line.strip()]
    header, start = _header([line for _, line in numbered[:_SEARCHED]], source.options.header)
    first_line = numbered[start - 1][0] + 1 if header else 1
    del numbered[:start]
    before, after = _named_shape(header) if header else _shape([line for _, line in numbered])
    numbered = numbered[:SAMPLE_ROWS]

    sample = [_fields(line, before, after) for _, line in numbered]
    if not (header or source.options.label or source.options.format):
        _refuse_unlabelled(source, [line.strip() for _, line in numbered], sample)

    def batches(roles: Roles) -> Iterator[Batch]:
        first = 1
        for block in source.blocks():
            lines = split_lines(block)
            above = max(first_line - first, 0)
            rows = [_fields(line, before, after) for line in lines[above:]]
            yield batch_of(range(first + above, first + len(lines)), rows, roles)
            first += len(lines)

    return Table(
        "space-separated lines",
        before + after + 1,
        header,
        sample,
        [number for number, _ in numbered],
        batches,
        source.head_is_all and len(numbered) < SAMPLE_ROWS,
        is_guess=not (header or source.options.format),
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


def _refuse_unlabelled(source: OpenedInput, lines: list[str], sample: list[Row]) -> None:
    """Stop unless the lines' first words can be taken for their labels."""
    if sample and len(sample[0]) == 2 and (mark := _unusual_separator(lines, sample)):
        raise NgramError(
            f"each line seems to have a label that is set off by '{mark}'.",
            Phrase(
                "Give {} if so, or {} if the first word is the label.",
                Setting("separator", mark),
                Setting("format", "lines"),
            ),
            path=source.path,
            setting="separator",
        )
    if _is_prose(sample):
        raise NgramError(
            "this looks like plain text: it has no separator, and its lines do not begin with "
            "labels.",
            Phrase("Give a table, or {} if they do.", Setting("label", "1")),
            path=source.path,
            setting="label",
        )


def _unusual_separator(lines: list[str], sample: list[Row]) -> str | None:
    """A mark that sets off a better label than the first word is, as in `text@label`."""
    first_words = Profile([row[0] for row in sample])
    in_every_line = (m for m in _UNUSUAL_MARKS if all(m in line for line in lines))
    for mark in in_every_line:
        heads = [line.partition(mark)[0] for line in lines]
        tails = [line.rpartition(mark)[2] for line in lines]
        # In `LOC:city Where...` the mark is within the label.
        ends = [tails] if first_words.is_categorical or mark == ":" else [tails, heads]
        for end in map(Profile, ends):
            is_label = end.is_categorical and all(map(_LABEL.fullmatch, end.cells))
            if is_label and (end.distinct > 1 or not first_words.is_categorical):
                return mark
    return None


def _is_prose(sample: list[Row]) -> bool:
    """Sentences also begin with a few common words, but new ones keep coming, from the text."""
    if len(sample) < 10 or len(sample[0]) > 2:
        return False
    first = Profile([row[0] for row in sample])
    words = {word for row in sample for word in row[1][:1000].lower().split()}
    ordinary = sum(cell.lower() in words for cell in first.cells) / len(sample)
    return first.novelty > 0.02 + 2 / len(sample) and ordinary > 0.5


def _named_shape(header: Row) -> tuple[int, int]:
    """How many one-word fields come before the text, and how many after it."""
    texts = [column for column, name in enumerate(header) if meaning(name)[0] == "text"]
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
