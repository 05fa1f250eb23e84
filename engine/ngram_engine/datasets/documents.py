"""Labelled documents in memory."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Document(NamedTuple):
    """`label` is None for a test document whose answer is unknown or not read yet."""

    name: str
    text: str
    label: str | None
    group: str | None = None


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
