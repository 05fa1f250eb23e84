"""`label text` lines, and posts with an author and a gender set off by spaces."""

from collections.abc import Iterator
from itertools import islice

from ngram_engine.datasets.columns.headings import is_heading
from ngram_engine.datasets.columns.values import GENDERS, Profile
from ngram_engine.datasets.tables.source import Source
from ngram_engine.datasets.tables.table import SAMPLE_ROWS, Batch, Roles, Row, Table, batch_of
from ngram_engine.text.files import split_lines

NAMES: tuple[str, ...] = ("lines",)
_REACH = 3  # words from either end of a line that may be fields


def recognises(source: Source) -> bool:
    """The last resort for any text."""
    return True


def read(source: Source) -> Table:
    filled = ((n, line) for n, line in enumerate(split_lines(source.head), 1) if line.strip())
    numbered = list(islice(filled, SAMPLE_ROWS))
    header = _header(numbered[0][1], source.options.header) if numbered else None
    first_line = numbered.pop(0)[0] + 1 if header else 1
    before, after = _shape([line for _, line in numbered[:1000]])
    if header and len(header) != before + after + 1:
        before, after = len(header) - 1, 0

    sample = [_fields(line, before, after) for _, line in numbered]
    if not (source.options.label or source.options.format) and _is_prose(sample):
        raise source.error(
            "this looks like plain text: it has no separator, and its lines do not begin with "
            "labels. Give a table, or add --label 1 if they do.",
            setting="label",
        )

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
    )


def _header(line: str, expected: bool | None) -> Row | None:
    words = line.split()
    named = len(words) <= 2 * _REACH and all(map(is_heading, words)) and len(words) > 1
    return words if expected or (expected is None and named) else None


def _is_prose(sample: list[Row]) -> bool:
    """Sentences also begin with a few common words, but new ones keep coming, from the text."""
    if len(sample) < 10 or len(sample[0]) > 2:
        return False
    first = Profile([row[0] for row in sample])
    words = {word for row in sample for word in row[1][:1000].lower().split()}
    ordinary = sum(cell.lower() in words for cell in first.cells) / len(sample)
    return first.novelty > 0.02 + 2 / len(sample) and ordinary > 0.5


def _shape(lines: list[str]) -> tuple[int, int]:
    """How many one-word fields come before the text, and how many after it."""
    words = [line.split() for line in lines]

    def column(place: int) -> Profile:
        return Profile([row[place] if -len(row) <= place < len(row) else "" for row in words])

    places = {place: column(place) for place in range(-_REACH, _REACH)}
    genders = [
        place
        for place in sorted(places, key=abs)
        if sum(cell.lower() in GENDERS for cell in places[place].cells) >= 0.9 * len(lines)
    ]
    if not lines or not genders:
        return 1, 0
    gender = places[genders[0]]

    def is_field(place: int) -> bool:
        """An id, or a name: there are more of them than genders, and each has its gender."""
        profile = places[place]
        named = gender.distinct < profile.distinct < profile.filled and profile.determines(gender)
        return place == genders[0] or named

    before = max((place + 1 for place in range(_REACH) if is_field(place)), default=0)
    after = max((place for place in range(1, _REACH + 1) if is_field(-place)), default=0)
    shortest = min(map(len, words))
    if before + after >= shortest:  # short lines, counted from both ends
        return (min(before, max(shortest - 1, 1)), 0) if genders[0] >= 0 else (0, -genders[0])
    return before, after


def _fields(line: str, before: int, after: int) -> Row:
    row = line.split(None, before)
    if len(row) <= before:
        row += [""] * (before + 1 - len(row))
    if after:
        ending = row.pop().rsplit(None, after)
        row += [""] * (after + 1 - len(ending)) + ending
    return row
