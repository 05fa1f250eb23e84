"""Training documents as examples of a workable size, and the folds that hold some of them out."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from ngram_engine.classify.answers import number_labels
from ngram_engine.classify.texts import canonical, cut_anywhere
from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.errors import NgramError

_FOLDS = 5
_RUNS = 10  # stretches of neighbouring examples that each label is cut into
_LONG_TEXT = 250  # characters
_LEAST_LIST = 20  # lines
_ENOUGH_HELD_OUT = 1000
_MOST_HELD_OUT = 4000
_MOST_SCORES = 1 << 21  # held-out examples times labels
_SHORTEST_PIECE, _LONGEST_PIECE = 500, 1 << 15  # characters


@dataclass(frozen=True)
class Examples:
    labels: list[str]
    texts: list[str]
    targets: I64  # positions in `labels`
    groups: list[Hashable]  # examples that must not be held out from each other

    @classmethod
    def of(
        cls, texts: Sequence[str], labels: Sequence[str], authors: Sequence[str | None] | None
    ) -> "Examples":
        """Blank texts are left out. Long ones are cut, so that one file a label is enough."""
        if len(texts) != len(labels):
            raise NgramError(f"got {len(texts):,} texts and {len(labels):,} labels. Give one each.")
        if not all(isinstance(value, str) for value in chain(texts, labels)):
            raise NgramError("texts and labels must be strings. Convert them with str().")
        texts, labels = list(texts), list(map(str, labels))
        kept = [i for i, text in enumerate(texts) if text and not text.isspace()]
        names, targets = number_labels([labels[i] for i in kept])
        totals = np.bincount(targets, [len(texts[i]) for i in kept])
        sizes = (totals // _FOLDS).clip(_SHORTEST_PIECE, _LONGEST_PIECE).astype(int).tolist()
        # Where a label is one author's, as in authorship, holding authors out would hold out all.
        written = {(label, author) for label, author in zip(labels, authors or (), strict=False)}
        by_author = authors if len(written) >= _FOLDS * len(names) else None
        pieces, piece_targets, groups = [], [], list[Hashable]()
        for i, target in zip(kept, targets.tolist(), strict=True):
            for piece in _pieces(canonical(texts[i]), sizes[target]):
                pieces.append(piece)
                piece_targets.append(target)
                groups.append((by_author[i],) if by_author and by_author[i] else piece)
        return cls(names, pieces, np.array(piece_targets), groups)

    def folds(self, seed: int) -> Iterator[tuple[I64, I64]]:
        """(training, held-out) positions, until enough examples have been held out.

        Long neighbours often share a thread, a source or a day. They are held out together, since
        split at random they would make the classifier look surer than it is on new text. Short
        ones are shuffled: sorted, a run holds all of a label's texts that start in some way.
        """
        random, sizes = np.random.default_rng(seed), np.bincount(self.targets)
        places = np.arange(len(self.texts))
        if np.median([len(text) for text in self.texts]) < _LONG_TEXT:
            random.shuffle(places)
        ranks = np.argsort(np.lexsort((places, self.targets)))
        ranks -= (np.cumsum(sizes) - sizes)[self.targets]
        runs = ranks * np.minimum(sizes, _RUNS)[self.targets] // sizes[self.targets]
        folds = (runs + random.integers(_FOLDS, size=len(sizes))[self.targets]) % _FOLDS
        firsts: dict[Hashable, int] = {}
        folds = folds[[firsts.setdefault(group, i) for i, group in enumerate(self.groups)]]
        room, held_out = min(_MOST_HELD_OUT, _MOST_SCORES // len(sizes)), 0
        for fold in range(_FOLDS):
            remain = np.bincount(self.targets[folds != fold], minlength=len(sizes))
            held = (folds == fold) & (remain > 0)[self.targets]
            scored = np.sort(random.permutation(np.flatnonzero(held))[: room - held_out])
            if len(scored):
                yield np.flatnonzero(~held), scored
            if (held_out := held_out + len(scored)) >= min(_ENOUGH_HELD_OUT, room):
                return


def _pieces(text: str, size: int) -> Iterator[str]:
    """A long text in alphabetical order is a list, and each of its lines an example."""
    lines = [*filter(str.strip, text.split("\n"))] if len(text) > size else []
    rising = sum(a.casefold() < b.casefold() for a, b in pairwise(lines))
    for part in lines if rising > 0.8 * len(lines) > _LEAST_LIST else [text]:
        yield from cut_anywhere(part, size)
