"""Training documents as examples of a workable size, and the folds that hold some of them out."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ngram_engine.classify.answers import number_labels
from ngram_engine.classify.texts import as_texts, canonical, cut_anywhere
from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.errors import NgramError

_FOLDS = 5
_RUNS = 10  # stretches of neighbouring examples that each label is cut into
_LONG_TEXT = 250  # characters
_LEAST_LIST = 20  # lines
_SORTED = 0.8  # the share of a list's lines that follow the one before in the alphabet
_MOST_OF_LABEL = 0.75  # a document with more of its label's text cannot be held out whole
_ENOUGH_HELD_OUT = 1000
_MOST_HELD_OUT = 4000
_MOST_SCORES = 1 << 21  # held-out examples times labels
_SHORTEST_PIECE, _LONGEST_PIECE = 500, 1 << 15  # characters


@dataclass(frozen=True)
class Examples:
    labels: list[str]
    texts: list[str]
    targets: I64  # positions in `labels`
    leaders: I64  # the first of the examples that each must be held out with
    siblings: np.ndarray  # whether each is held out from the rest of its own document

    @classmethod
    def of(
        cls, texts: Iterable[str], labels: Iterable[str], authors: Iterable[str | None] | None
    ) -> "Examples":
        """Blank texts are left out. Long ones are cut, so that one file a label is enough."""
        texts, labels = as_texts(texts), list(labels)
        authors = [""] * len(texts) if authors is None else as_texts(authors)
        _check(texts, labels, authors)
        kept = [i for i, text in enumerate(texts) if text and not text.isspace()]
        names, targets = number_labels([str(labels[i]) for i in kept])
        # Where a label is one author's, as in authorship, holding authors out would hold out all.
        by_author = len(set(zip(labels, authors, strict=True))) >= _FOLDS * len(names)
        totals = np.bincount(targets, [len(texts[i]) for i in kept])
        sizes = (totals // _FOLDS).clip(_SHORTEST_PIECE, _LONGEST_PIECE).astype(int).tolist()
        pieces: list[str] = []
        piece_targets, leaders, siblings = [], [], []
        firsts: dict[Hashable, int] = {}
        for i, target in zip(kept, targets.tolist(), strict=True):
            for document in _documents(canonical(texts[i]), sizes[target]):
                parts = list(cut_anywhere(document, sizes[target]))
                divided = len(parts) > 1 and len(document) > _MOST_OF_LABEL * totals[target]
                for part in parts:
                    group: Hashable = part if divided else document
                    if by_author and authors[i]:
                        group = (authors[i],)
                    leaders.append(firsts.setdefault(group, len(pieces)))
                    pieces.append(part)
                    piece_targets.append(target)
                    siblings.append(divided)
        return cls(names, pieces, np.array(piece_targets), np.array(leaders), np.array(siblings))

    def folds(self, seed: int) -> Iterator[tuple[I64, I64]]:
        """(training, held-out) positions, until enough examples have been held out."""
        random, labels = np.random.default_rng(seed), len(self.labels)
        folds = self._deal(random)
        room, held_out = min(_MOST_HELD_OUT, _MOST_SCORES // labels), 0
        for fold in range(_FOLDS):
            remain = np.bincount(self.targets[folds != fold], minlength=labels)
            held = (folds == fold) & (remain > 0)[self.targets]
            scored = np.sort(random.permutation(np.flatnonzero(held))[: room - held_out])
            if len(scored):
                yield np.flatnonzero(~held), scored
            if (held_out := held_out + len(scored)) >= min(_ENOUGH_HELD_OUT, room):
                return

    def _deal(self, random: np.random.Generator) -> I64:
        """Each example's fold.

        Long neighbours often share a thread, a source or a day. They are held out together, since
        split at random they would make the classifier look surer than it is on new text. Short
        ones are shuffled: sorted, a run holds all of a label's texts that start in some way.
        """
        leaders, followed = np.unique(self.leaders, return_inverse=True)
        targets, places = self.targets[leaders], np.arange(len(leaders))
        if np.median([len(text) for text in self.texts]) < _LONG_TEXT:
            random.shuffle(places)
        sizes = np.bincount(targets)
        ranks = np.argsort(np.lexsort((places, targets))) - (np.cumsum(sizes) - sizes)[targets]
        runs = ranks * np.minimum(sizes, _RUNS)[targets] // sizes[targets]
        # With fewer examples than folds, only the held-out label would be short of one.
        count = int(np.clip(np.median(sizes), 2, _FOLDS))
        folds: I64 = (runs + random.integers(count, size=len(sizes))[targets]) % count
        return folds[followed]


def _check(texts: list[str], labels: list[str], authors: list[str]) -> None:
    for noun, values in (("labels", labels), ("authors", authors)):
        if len(values) != len(texts):
            raise NgramError(
                f"got {len(texts):,} texts and {len(values):,} {noun}.", "Give one each."
            )
    for at, label in enumerate(labels):
        if not isinstance(label, str):
            raise NgramError(
                f"labels must be strings, and labels[{at}] is {label!r}.",
                "Leave out the texts that have none, and convert the others with str().",
            )


def _documents(text: str, size: int) -> list[str]:
    """A long text in alphabetical order is a list, and each of its lines a document."""
    if len(text) <= size:
        return [text]
    lines = [line for line in text.split("\n") if line.strip()]
    rising = sum(a.casefold() < b.casefold() for a, b in pairwise(lines))
    return lines if rising > _SORTED * len(lines) > _LEAST_LIST else [text]
