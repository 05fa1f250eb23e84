"""Which examples each label is trained against, so that time does not grow with the labels."""

from collections.abc import Callable

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress

_LIKELIEST = 5  # wrong labels that each example is shown to; one more is picked at random
_BLOCK = 256  # examples scored at once


def by_label(examples: I64, labels: I64, size: int) -> list[I64]:
    """Sort examples into a list for each of `size` labels."""
    cuts = np.cumsum(np.bincount(labels, minlength=size))[:-1]
    return np.split(examples[np.argsort(labels, kind="stable")], cuts)


def needs_scores(labels: int) -> bool:
    return labels > _LIKELIEST + 2


def every_label(examples: int, labels: int) -> I64:
    return np.tile(np.arange(labels), (examples, 1))


def likeliest_labels(
    score: Callable[[int, int], F64], targets: I64, seed: int, progress: Progress
) -> I64:
    """By example, the wrong labels that it most resembles. `score` takes a range of examples."""

    def pick(start: int, stop: int) -> I64:
        scores, rows = score(start, stop), np.arange(stop - start)
        random = np.random.default_rng([seed, start])
        scores[rows, random.integers(scores.shape[1], size=len(rows))] = np.inf
        scores[rows, targets[start:stop]] = -np.inf
        return np.argpartition(-scores, _LIKELIEST)[:, : _LIKELIEST + 1].copy()

    spans = ranges(len(targets), _BLOCK)
    return np.concatenate(map_ranges(pick, spans, "Finding similar labels", progress))


def rivals_by_label(shown_to: I64, examples: I64, targets: I64, size: int) -> list[I64]:
    """For each label, those of `examples` that are shown to it and are not its own."""
    labels = shown_to[examples]
    wrong = labels != targets[examples, None]
    found = by_label(examples[np.nonzero(wrong)[0]], labels[wrong], size)
    return [
        rivals if len(rivals) else examples[targets[examples] != label]
        for label, rivals in enumerate(found)
    ]
