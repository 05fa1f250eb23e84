"""Location files, with lines like `5620:66,73,`, and how well two of them agree."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import write_text
from ngram_engine.text.files import StrPath, read_lines

Location = tuple[int, int]  # sentence from 0; token, where `<s>` is 0

_SEPARATORS = re.compile(r"[\s:,;\"]+")
_NUMBER = re.compile(r"([0-9]{1,18})(?:\.0+)?")
# A line like this is a damaged row, and no heading.
_ROW = re.compile(r"^[\s\"]*[-\d.]++[ \"]*(?:[:,;\t]|[-\d]|$)|[:,;\t]\"?\d++[,;\"]*+$")
_MOST_HEADINGS = 3


def read_locations(path: StrPath, encoding: str = "utf-8") -> set[Location]:
    """Any usual separator will do. Comments, and headings above the first row, are skipped."""
    locations: set[Location] = set()
    headings: list[int] = []
    rows, columns = 0, ""
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = [field for field in _SEPARATORS.split(line.partition("#")[0]) if field]
        numbers = [int(found[1]) for found in map(_NUMBER.fullmatch, fields) if found]
        if numbers and len(numbers) == len(fields):
            if len(numbers) == 1 and ":" not in line:
                raise _malformed(path, number)
            sentence, *tokens = reversed(numbers) if columns == "token sentence" else numbers
            locations.update((sentence, token) for token in tokens)
            rows += 1
        elif fields:
            if rows or _ROW.search(line) or len(headings) == _MOST_HEADINGS:
                raise _malformed(path, number)
            headings.append(number)
            columns = " ".join(re.findall("token|sentence", line.lower()))
    if headings and not rows and columns != "sentence token":
        raise _malformed(path, headings[0])
    return locations


def _malformed(path: StrPath, line: int) -> NgramError:
    remedy = "Write a sentence's number and its tokens', as in 5620:66,73,"
    return NgramError("this is not a location.", remedy, path=path, line=line)


def location_lines(locations: Iterable[Location]) -> Iterable[str]:
    """The lines of a location file, from locations in text order."""
    for sentence, group in groupby(locations, itemgetter(0)):
        yield f"{sentence}:{''.join(f'{token},' for _, token in group)}\n"


def write_locations(path: StrPath, locations: Iterable[Location]) -> None:
    write_text(path, location_lines(sorted(set(locations))))


@dataclass(frozen=True)
class Agreement:
    """A ratio with nothing to divide by is 0."""

    hits: list[Location]
    false_alarms: list[Location]
    misses: list[Location]

    @property
    def precision(self) -> float:
        return len(self.hits) / max(len(self.hits) + len(self.false_alarms), 1)

    @property
    def recall(self) -> float:
        return len(self.hits) / max(len(self.hits) + len(self.misses), 1)

    @property
    def f1(self) -> float:
        return 2 * self.f1_course

    @property
    def f1_course(self) -> float:
        """PR / (P + R), as the assignment has it: half the usual F1."""
        return self.precision * self.recall / (self.precision + self.recall) if self.hits else 0.0


def evaluate_locations(
    truth: StrPath | Set[Location], predictions: StrPath | Set[Location], encoding: str = "utf-8"
) -> Agreement:
    """Compare two location files, or sets of locations."""
    if truth == predictions == "-":
        raise NgramError("standard input can be read only once.", "Give a file for the other.")
    actual, found = (
        given if isinstance(given, Set) else read_locations(given, encoding)
        for given in (truth, predictions)
    )
    return Agreement(sorted(actual & found), sorted(found - actual), sorted(actual - found))
