"""What would make a test score too good or meaningless: shared texts, authors and odd labels."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection
from ngram_engine.datasets.infer.labels import are_withheld, respelling_notes, respellings
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.runtime.wording import Phrase, Setting, count, joined, shorten, some

_EXAMPLES = 20


class SharedText(NamedTuple):
    """A test row whose text is also in training."""

    file: str
    line: int
    text: str


def settle_authors(collection: Collection, *, keep_conflicts: bool) -> dict[str, dict[str, int]]:
    """Leave each author on one side, with one label. Gives those with several: rows by label."""
    entries, sides = collection.entries, collection.sides
    if not collection.grouped:
        train, test = ({entries[d].author for d in collection.on(side)} for side in (TRAIN, TEST))
        if both := sorted(train & test - {""}):
            collection.warnings.append(
                Phrase(
                    "Authors on both sides of the given split: {}. {} separates them.",
                    some(both),
                    Setting("group"),
                )
            )
        return {}
    documents = defaultdict(list)
    for document, entry in enumerate(entries):
        documents[entry.author].append(document)
    several = {author: own for author, own in documents.items() if len(own) > 1}
    rows = collection.row_counts() if several else []
    conflicts, both = {}, []
    reasons: dict[int, str] = {}
    for author, own in several.items():
        labels: Counter[str] = Counter()
        for document in own:
            labels[entries[document].label] += rows[document]
        if len(labels.keys() - {""}) > 1:
            conflicts[author] = dict(labels.most_common())
        kept = [document for document in own if sides[document] == TRAIN] or own
        if len(kept) < len(own):
            both.append(author)
            reasons |= dict.fromkeys(set(own) - set(kept), f"author '{author}' is also in training")
        if not keep_conflicts:
            main = max(kept, key=rows.__getitem__)
            reason = f"author '{author}' is otherwise labelled '{entries[main].label}'"
            reasons |= dict.fromkeys(set(kept) - {main}, reason)
    collection.drop(reasons)
    if both:
        collection.warnings.append(
            f"Authors on both sides, whose test rows are skipped: {some(both)}."
        )
    if conflicts:
        outcome = (
            "Each has a document for every label."
            if keep_conflicts
            else Phrase(
                "Each keeps the rows of their commonest label; {} keeps them all.",
                Setting("keep_conflicts", True),
            )
        )
        collection.warnings.append(
            joined(f"Authors with conflicting labels: {some(conflicts)}.", outcome)
        )
    return conflicts


def shared_texts(collection: Collection) -> tuple[int, list[SharedText]]:
    """How many test rows have their text in training too, and the first of them."""
    sides = np.frombuffer(bytes(collection.sides), np.uint8)
    total = 0
    first: list[tuple[int, int, int]] = []
    for rows in collection.ledger.parts():
        side = sides[rows["document"]]
        train, test = np.sort(rows["hash"][side == TRAIN]), rows[side == TEST]
        if len(train):
            nearest = train.take(np.searchsorted(train, test["hash"]), mode="clip")
            shared = test[nearest == test["hash"]]
            total += len(shared)
            first += shared[:_EXAMPLES][["line", "document", "hash"]].tolist()
    examples = []
    for line, document, wanted in sorted(first)[:_EXAMPLES]:
        text = shorten(_text_of(collection, document, wanted), 80)
        examples.append(SharedText(collection.entries[document].file, line, text))
    if total:
        collection.warnings.append(
            f"Texts on both sides: {count(total, 'test row')} also in training, such as "
            f"'{examples[0].text}' ({examples[0].file}, line {examples[0].line})."
        )
    return total, examples


def _text_of(collection: Collection, document: int, wanted: int) -> str:
    """The row of a document that has this hash."""
    pieces = (piece.decode() for piece in collection.spool.pieces(document))
    if collection.grouped:
        parts = (Cells.of(piece.split("\n")) for piece in pieces)
        pieces = (post for posts in parts for post in posts[posts.hashes() == wanted])
    return next(pieces)


def settle_labels(collection: Collection) -> None:
    """Give each value one spelling, and see whether the test documents have labels at all."""
    entries = collection.entries
    tested = collection.on(TEST)
    train, test = ({entries[d].label for d in side} for side in (collection.on(TRAIN), tested))
    if are_withheld(test, train):
        for document in tested:
            entries[document] = entries[document]._replace(label="")
        test = set()
    else:
        collection.drop({d: "no label" for d in tested if not entries[d].label})
    if changes := respellings(train, test):
        entries[:] = [e._replace(label=changes.get(e.label, e.label)) for e in entries]
        collection.notes += respelling_notes(changes)


def split_warnings(train: dict[str, int], test: dict[str, int]) -> list[str]:
    """What a classifier will not be able to do with these documents by label."""
    warnings = []
    if len(train) == 1:
        warnings.append(f"There is only one label, {some(train)}; a classifier needs two.")
    lone = [label for label, total in train.items() if total == 1 and label not in test]
    if len(train) > 20 and 2 * len(train) > sum(train.values()):
        warnings.append(
            Phrase("Most labels have a single document. Check the {} column.", Setting("label"))
        )
    elif lone and max(train.values()) > 2:
        warnings.append(f"Labels with a single document, which is for training: {some(lone)}.")
    if unseen := [label for label in test if label and label not in train]:
        documents = count(sum(test[label] for label in unseen), "document")
        warnings.append(f"Test labels that are not in training ({documents}): {some(unseen)}.")
    if "" in test:
        warnings.append("The test data has no labels, so it can be predicted but not scored.")
    return warnings
