"""Making a classifier fit a file of a given size, and calibrating what is left."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ngram_engine.classify.fit.blend import Component, fit_blend
from ngram_engine.classify.fit.components import Learner
from ngram_engine.classify.fit.pruning import Pruner, compacted
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.model.classifier_file import saved_size
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.runtime.arrays import F32, I64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_long_parts
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.runtime.wording import Phrase, Setting

_BYTES_A_WEIGHT = 2  # a first guess
_CLOSE_ENOUGH = 0.97  # of the size
_MOST_TRIES = 8
_STEP = Step("Shrinking")


def shrink(
    classifier: Classifier,
    size: int,
    learner: Learner,
    folds: Sequence[tuple[Classifier, I64]],
    progress: Progress,
) -> Classifier:
    """`folds` has classifiers like this one, each with examples that it did not learn from."""
    counted, targets = learner.units, learner.examples.targets
    everyone = np.arange(len(targets))
    seen = map_long_parts(lambda unit, check: unit.count(everyone, check), counted, _STEP, progress)
    pruners = list(map(Pruner, classifier.units, seen))

    def at(least: float) -> Classifier:
        def prune(k: int, _: Progress) -> UnitWeights:
            features, (found, counts, _examples) = counted[k].features, seen[k]
            words = np.bincount(found, counts, features.size)[: len(features.vocabulary)]
            # Skipping repeats must still tell all the characters apart.
            return compacted(pruners[k].pruned(least), None if features.skips_repeats else words)

        units = map_long_parts(prune, range(len(pruners)), _STEP, progress)
        return replace(classifier, units=units, packed=True)

    importances = np.concatenate([table.importances for p in pruners for table in p.tables])
    least, small = _largest_that_fits(at, np.sort(importances[importances > 0])[::-1], size)

    # Pruning takes more from some units than from others, so weigh them again.
    scores = [np.empty((len(counted) + 1, 0, len(small.labels)))]
    for fold, held in folds:
        scores.append(np.zeros((len(counted) + 1, len(held), len(small.labels))))
        for k, unit in enumerate(fold.units):
            pruned = Pruner(unit, seen[k]).pruned(least)
            pruned.add_scores(counted[k].longest.take(held), scores[-1][k])
            progress(_STEP)
        scores[-1][-1] = fold.bias
        if fold.encoder and learner.embedded:
            scores[-1][-1] += fold.encoder.scores(learner.embedded.vectors[held])
    truth = np.concatenate([targets[:0], *(targets[held] for _, held in folds)])
    parts = [Component("", usual=1, spread=0.3, least=0.01)] * (len(counted) + 1)
    *by_unit, rest = fit_blend(parts, np.concatenate(scores, axis=1), truth, progress).tolist()
    units = list(map(UnitWeights.scaled, small.units, by_unit))
    encoder = small.encoder.scaled(rest) if small.encoder else None
    return replace(small, units=units, bias=small.bias * np.float32(rest), encoder=encoder)


def _largest_that_fits(
    at: Callable[[float], Classifier], importances: F32, size: int
) -> tuple[float, Classifier]:
    """Search for how many of the weights, from the most important down, the size allows."""
    best, fits, too_many = None, 0, len(importances) + 1
    count = size // _BYTES_A_WEIGHT
    for tries in itertools.count(1):
        if too_many - fits < 2 or (best and tries > _MOST_TRIES):
            break
        count = min(max(count, fits + 1), too_many - 1)
        least = float(importances[count - 1])
        found = saved_size(small := at(least))
        if found > size:
            too_many = count
        elif found >= _CLOSE_ENOUGH * size:
            return least, small
        else:
            best, fits = (least, small), count
        count = int(count * (1 + _CLOSE_ENOUGH) / 2 * size / found)
        if tries > _MOST_TRIES // 2:  # size is far from proportional: bisect
            count = (fits + too_many) // 2
    if best:
        return best
    raise NgramError(
        f"no classifier of these labels fits in {size:,} bytes.",
        Phrase("Give {} more than {:,} bytes.", Setting("max_size"), saved_size(at(math.inf))),
        setting="max_size",
    )
