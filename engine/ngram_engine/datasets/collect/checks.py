"""What would make a test score too good or meaningless: shared texts and odd labels."""

from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.collect.collection import TEST, TRAIN, Collection
from ngram_engine.datasets.collect.spool import Spool
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.runtime.wording import Phrase, Setting, count, shorten, some

_EXAMPLES = 20


class SharedText(NamedTuple):
    """A test row whose text is also in training."""

    file: str
    line: int
    text: str


def shared_texts(collection: Collection, spool: Spool) -> tuple[int, list[SharedText]]:
    """How many test rows have their text in training too, and the first of them."""
    sides = np.frombuffer(bytes(collection.sides), np.uint8)
    total = 0
    first: list[tuple[int, int, int]] = []
    for rows in spool.rows():
        side = sides[rows["document"]]
        train, test = np.sort(rows["hash"][side == TRAIN]), rows[side == TEST]
        if len(train):
            nearest = train.take(np.searchsorted(train, test["hash"]), mode="clip")
            shared = test[nearest == test["hash"]]
            total += len(shared)
            first += shared[:_EXAMPLES][["line", "document", "hash"]].tolist()
    examples = []
    for line, document, wanted in sorted(first)[:_EXAMPLES]:
        text = _post_of(spool, document, wanted) if collection.grouped else spool.text(document)
        examples.append(SharedText(collection.facts[document].file, line, shorten(text, 80)))
    if total:
        collection.warnings.append(
            f"Texts on both sides: {count(total, 'test row')} also in training, such as "
            f"'{examples[0].text}' ({examples[0].file}, line {examples[0].line})."
        )
    return total, examples


def _post_of(spool: Spool, document: int, wanted: int) -> str:
    """The row of a document that has this hash."""
    parts = (Cells.of(piece.decode().split("\n")) for piece in spool.pieces(document))
    return next(post for posts in parts for post in posts[posts.hashes() == wanted])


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
