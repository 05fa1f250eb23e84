"""Labels that a person has changed, and documents that they have dropped."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ngram_engine.datasets import DEFAULTS, Document, TableOptions, write_corrected, write_csv
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent

Change = tuple[Document, str | None]  # a document's new label, or None to drop it


@dataclass(frozen=True)
class Corrections:
    """The changes in the order that they were made. A document's last one counts."""

    changes: tuple[Change, ...] = ()

    def relabel(self, document: Document, label: str) -> "Corrections":
        return Corrections((*self.changes, (document, label)))

    def drop(self, document: Document) -> "Corrections":
        return Corrections((*self.changes, (document, None)))

    def undo(self) -> "Corrections":
        return Corrections(self.changes[:-1])

    def __len__(self) -> int:
        return len(self._latest)

    def label_of(self, document: Document) -> str | None:
        """Its label now, which is None if it is dropped."""
        return self._latest.get(identity(document), (document, document.label))[1]

    def __contains__(self, document: Document) -> bool:
        return identity(document) in self._latest

    def apply(self, documents: Iterable[Document]) -> list[Document]:
        if not self.changes:
            return list(documents)
        labelled = ((d, self.label_of(d)) for d in documents)
        return [d._replace(label=label) for d, label in labelled if label or d not in self]

    @property
    def are_rows(self) -> bool:
        """Whether all the documents are rows of one table, of which `write` can make a copy."""
        files = {document.place and document.place.file for document, _ in self.changes}
        return len(files) == 1 and None not in files

    def write(
        self, path: str | Path, options: TableOptions = DEFAULTS, progress: Progress = silent
    ) -> list[str]:
        """Copy the table with these changes and all its other columns. Gives any notes."""
        rows = {
            document.place: label for document, label in self._latest.values() if document.place
        }
        if not self.are_rows:
            raise NgramError("the changes are not to rows of one table.", "Save them as a list.")
        return write_corrected(next(iter(rows)).file, path, rows, options, progress)

    def write_list(self, path: str | Path) -> None:
        """A CSV of each changed document and its new label, which is empty if it is dropped."""
        rows = ((document.name, label) for document, label in self._latest.values())
        write_csv(path, rows, ["document", "label"])

    @cached_property
    def _latest(self) -> dict[Hashable, Change]:
        return {identity(change[0]): change for change in self.changes}


def identity(document: Document) -> Hashable:
    """What a document keeps when its label changes."""
    return document.name, document.place, document.text


NO_CORRECTIONS = Corrections()
