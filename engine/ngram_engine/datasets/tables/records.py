"""Whole rows with their own values, as they pass from a reader to a writer."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ngram_engine.datasets.documents import Skip

_REPEAT = "\0"  # between a heading and its number, where several columns have that heading


class Content(Protocol):
    """Rows in the form that their format gave them, so that the same format gets them back."""

    def columns(self) -> dict[str, list[Any]]:
        """Every column, as Python values."""

    def take(self, rows: Sequence[int]) -> "Content": ...

    def with_cells(self, name: str, cells: dict[int, Any]) -> "Content":
        """A copy with other values in some rows of a column."""


@dataclass(frozen=True)
class ColumnValues:
    values: dict[str, list[Any]]

    def columns(self) -> dict[str, list[Any]]:
        return self.values

    def take(self, rows: Sequence[int]) -> "ColumnValues":
        return ColumnValues({name: [own[r] for r in rows] for name, own in self.values.items()})

    def with_cells(self, name: str, cells: dict[int, Any]) -> "ColumnValues":
        column = [cells.get(row, cell) for row, cell in enumerate(self.values[name])]
        return ColumnValues(self.values | {name: column})


@dataclass(frozen=True)
class JsonObjects:
    objects: list[dict[str, Any]]
    sources: list[str]  # each as it was written, if it had a line of its own; or else empty

    def columns(self) -> dict[str, list[Any]]:
        names = dict.fromkeys(name for own in self.objects for name in own)
        return {name: [own.get(name) for own in self.objects] for name in names}

    def take(self, rows: Sequence[int]) -> "JsonObjects":
        return JsonObjects([self.objects[r] for r in rows], [self.sources[r] for r in rows])

    def with_cells(self, name: str, cells: dict[int, Any]) -> "JsonObjects":
        objects, sources = list(self.objects), list(self.sources)
        for row, cell in cells.items():
            objects[row], sources[row] = objects[row] | {name: cell}, ""
        return JsonObjects(objects, sources)


@dataclass(frozen=True)
class JsonLines:
    """Objects that are valid and not empty, and are parsed only if a writer needs their values."""

    lines: list[bytes]
    keys: set[str]  # no object has another

    def parsed(self) -> JsonObjects:
        sources = [line.decode(errors="replace") for line in self.lines]
        return JsonObjects(list(map(json.loads, sources)), sources)

    def columns(self) -> dict[str, list[Any]]:
        return self.parsed().columns()

    def take(self, rows: Sequence[int]) -> "JsonLines":
        return JsonLines([self.lines[row] for row in rows], self.keys)

    def with_cells(self, name: str, cells: dict[int, Any]) -> JsonObjects:
        return self.parsed().with_cells(name, cells)


@dataclass(frozen=True)
class Records:
    """Consecutive rows of one file. `labels` is filled only if a label column was asked for."""

    lines: Sequence[int]
    texts: list[str]
    content: Content
    labels: list[str] = field(default_factory=list)
    left_out: list[Skip] = field(default_factory=list)  # what could not be read as a row
    mended: list[Skip] = field(default_factory=list)  # rows that are here, but did not fit
    file: str = ""

    def take(self, rows: Sequence[int]) -> "Records":
        if len(rows) == len(self.texts):
            return self
        lines, texts = [self.lines[r] for r in rows], [self.texts[r] for r in rows]
        return Records(lines, texts, self.content.take(rows), file=self.file)


def column_keys(header: Sequence[str] | None, width: int) -> list[str]:
    """A distinct key for each column, from which `heading_of` gives its heading back."""
    seen: Counter[str] = Counter()
    keys = []
    for name in header or [f"column{number}" for number in range(1, width + 1)]:
        seen[name] += 1
        keys.append(name if seen[name] == 1 else f"{name}{_REPEAT}{seen[name]}")
    return keys


def heading_of(key: str) -> str:
    return key.partition(_REPEAT)[0]


def field_name(key: str) -> str:
    """For formats in which no two columns may have one name."""
    return key.replace(_REPEAT, ".")
