"""The documents that posts add up to, and the account of every row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ngram_engine.datasets.collect.posts import Posts
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.labels import (
    are_withheld,
    plain_number,
    respelling_notes,
    respellings,
)
from ngram_engine.datasets.tables.cells import Cells, Integers
from ngram_engine.datasets.tables.numbering import Memo
from ngram_engine.runtime.wording import Phrase, Setting, some

TRAIN, TEST, DROPPED = range(3)


class TextStore(Protocol):
    """Where the rows' texts wait: in memory to be classified, or on disk to be written."""

    def add(self, documents: Integers, texts: Cells, lines: Integers) -> None: ...

    def rows(self) -> Iterator[NDArray[Any]]:
        """The `document` and `line` of every row, some at a time."""


class DocumentFacts(NamedTuple):
    """All but a document's text. `name` is its author's or its file's, or empty for a row."""

    label: str
    author: str
    name: str
    file: str
    line: int


class Collection:
    """Documents are numbered in the order of their first rows."""

    def __init__(self, store: TextStore, *, grouped: bool) -> None:
        self.grouped = grouped
        self.facts: list[DocumentFacts] = []
        self.sides = bytearray()
        self.rows_read = 0
        self.has_test_rows = False  # even if they were dropped later
        self.skipped: list[Skip] = []
        self.conflicts: dict[str, dict[str, int]] = {}  # author -> rows by label
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._store = store
        self._grouped: dict[tuple[bool, str, str], int] = {}  # side, label, author -> document
        self._memos = Memo(), Memo()  # the same for each side, by the numbers of label and author

    def add(self, posts: Posts) -> None:
        if not len(posts.texts):
            return
        before = len(self.facts)
        if self.grouped:
            key = (posts.authors.numbers << 32 | posts.labels.numbers).view(np.uint64)
            documents = self._memos[posts.in_test]([key], lambda rows: self._find(posts, rows))
        else:
            columns = posts.labels.names(), posts.authors.names(), posts.names, posts.files
            self.facts += map(DocumentFacts, *columns, posts.lines.tolist())
            documents = np.arange(before, len(self.facts))
        self.sides += bytes([TEST if posts.in_test else TRAIN]) * (len(self.facts) - before)
        self.has_test_rows |= posts.in_test
        self.rows_read += len(documents)
        self._store.add(documents, posts.texts, posts.lines)

    def _find(self, posts: Posts, rows: Integers) -> Iterator[int]:
        """The documents of these rows' authors, made on first sight."""
        labels, authors = posts.labels[rows].names(), posts.authors[rows].names()
        for label, author in zip(labels, authors, strict=True):
            key = posts.in_test, plain_number(label), author
            if self._grouped.setdefault(key, len(self.facts)) == len(self.facts):
                self.facts.append(DocumentFacts(label, author, author, posts.files[0], 0))
            yield self._grouped[key]

    def on(self, side: int) -> list[int]:
        return [document for document, its in enumerate(self.sides) if its == side]

    def labels(self) -> set[str]:
        return {facts.label for facts in self.facts}

    def label_counts(self, side: int) -> dict[str, int]:
        return dict(sorted(Counter(self.facts[d].label for d in self.on(side)).items()))

    def drop(self, reasons: dict[int, str]) -> None:
        """Leave documents out, and account for each of their rows."""
        reasons = {d: reason for d, reason in reasons.items() if self.sides[d] != DROPPED}
        for document in reasons:
            self.sides[document] = DROPPED
        is_dropped = np.zeros(len(self.facts), bool)
        is_dropped[list(reasons)] = True
        for rows in self._store.rows() if reasons else ():
            dropped = rows[is_dropped[rows["document"]]]
            for document, line in dropped[["document", "line"]].tolist():
                self.skipped.append(Skip(self.facts[document].file, line, reasons[document]))

    def settle_labels(self) -> None:
        """Give each value one spelling, and see whether the test documents have labels at all."""
        train, test = set(self.label_counts(TRAIN)), set(self.label_counts(TEST))
        if are_withheld(test, train):
            changes = respellings(train, set())
            withheld = dict.fromkeys(test, "")
        else:
            changes, withheld = respellings(train, test), {}
            self.drop({d: "no label" for d in self.on(TEST) if not self.facts[d].label})
        self.notes += respelling_notes(changes)
        if changes := changes | withheld:
            self.facts = [f._replace(label=changes.get(f.label, f.label)) for f in self.facts]

    def settle_authors(self, *, keep_conflicts: bool) -> None:
        """Where an author's rows are joined, leave each author on one side, with one label."""
        train, test = ({self.facts[d].author for d in self.on(side)} for side in (TRAIN, TEST))
        both = sorted(train & test - {""})
        if not self.grouped:
            if both:
                template = "Authors on both sides of the given split: {}. {} separates them."
                self.warnings.append(Phrase(template, some(both), Setting("group")))
            return
        self._drop_rival_documents(keep_conflicts)
        if both:
            self.warnings.append(
                f"Authors on both sides, whose test rows are skipped: {some(both)}."
            )
        if self.conflicts:
            template = "Each keeps the rows of their commonest label; {} keeps them all."
            outcome: str = Phrase(template, Setting("keep_conflicts", True))
            if keep_conflicts:
                outcome = "Each has a document for every label."
            template = "Authors with conflicting labels: {}. {}"
            self.warnings.append(Phrase(template, some(self.conflicts), outcome))

    def _drop_rival_documents(self, keep_conflicts: bool) -> None:
        documents = defaultdict(list)
        for document, facts in enumerate(self.facts):
            if self.sides[document] != DROPPED:
                documents[facts.author].append(document)
        several = {author: own for author, own in documents.items() if len(own) > 1}
        sizes = np.zeros(len(self.facts), np.int64)
        for rows in self._store.rows() if several else ():
            np.add.at(sizes, rows["document"], 1)
        reasons: dict[int, str] = {}
        for author, own in several.items():
            labels: Counter[str] = Counter()
            for document in own:
                labels[self.facts[document].label] += int(sizes[document])
            if len(labels.keys() - {""}) > 1:
                self.conflicts[author] = dict(labels.most_common())
            kept = [document for document in own if self.sides[document] == TRAIN] or own
            reasons |= dict.fromkeys(set(own) - set(kept), f"author '{author}' is also in training")
            if not keep_conflicts:
                main = max(kept, key=sizes.__getitem__)
                reason = f"author '{author}' is otherwise labelled '{self.facts[main].label}'"
                reasons |= dict.fromkeys(set(kept) - {main}, reason)
        self.drop(reasons)
