"""Labelled documents in memory."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """A row of a table, by the line on which it begins."""

    file: str
    line: int


class Document(NamedTuple):
    """`label` is None for a test document whose answer is unknown or not read yet."""

    name: str
    text: str
    label: str | None
    group: str | None = None  # the author
    place: Place | None = None  # if the document is one row of a table


class Skip(NamedTuple):
    """A row that was read but not used."""

    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Dataset:
    """`gold` is the file of test labels, which stays unopened until `with_gold`."""

    train: list[Document]
    test: list[Document] = field(default_factory=list)
    gold: Path | None = None
    notes: list[str] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    encoding: str = "utf-8"
