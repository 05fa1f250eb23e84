"""Training: count once, fit on everything, and fit on folds to choose the blend."""

from collections.abc import Iterable

import numpy as np

from ngram_engine.classify.fit.blend import choose_blend
from ngram_engine.classify.fit.components import Learner
from ngram_engine.classify.fit.counted import Counted
from ngram_engine.classify.fit.embedded import Embedded
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.pruning import compacted, weighted_features
from ngram_engine.classify.fit.recipes import recipes
from ngram_engine.classify.fit.shrinking import shrink
from ngram_engine.classify.methods import DEFAULT, Blend, CrossEntropy
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.model.classifier_file import saved_size
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.memory import available_memory, parse_size
from ngram_engine.runtime.parallel import map_long_parts
from ngram_engine.runtime.progress import Progress, Step, silent

_BYTES_A_CHARACTER = 26  # at the least, at the peak of training
_WORTH_COMPACTING = 0.6  # of the n-grams have weights


def train_classifier(
    texts: Iterable[str],
    labels: Iterable[str],
    method: Blend | CrossEntropy = DEFAULT,
    *,
    authors: Iterable[str | None] | None = None,
    seed: int = 0,
    max_size: int | str | None = None,
    progress: Progress = silent,
) -> Classifier:
    """Learn to label texts. An author's texts are held out together when the blend is chosen.

    `max_size` bounds the classifier's file, in bytes or as in `2M`.
    """
    if not isinstance(method, Blend | CrossEntropy):
        raise NgramError("the textbook rule makes no such classifier.", "Use evaluate_classifier.")
    size = None if max_size is None else parse_size(max_size, "max_size")
    examples = Examples.of(texts, labels, authors)
    _check_size(sum(map(len, examples.texts)))
    embedded = None
    if isinstance(method, Blend) and method.encoder:
        embedded = Embedded.of(examples, method.encoder, progress)
    units = [Counted.of(examples, recipe, progress) for recipe in recipes(method)]
    learner = Learner(examples, units, embedded, isinstance(method, Blend), seed)
    whole = learner.fit(np.arange(len(examples.texts)), progress)

    scores = [np.empty((len(learner.components), 0, len(examples.labels)))]
    held_out, kept_folds = [examples.targets[:0]], []
    for kept, held in examples.folds(seed):
        fold = learner.fit(kept, progress)
        scores.append(fold.scores(held, progress))
        held_out.append(held)
        if size:
            kept_folds.append((fold, held))
        del fold
    held, components = np.concatenate(held_out), learner.components
    weights = choose_blend(components, np.concatenate(scores, 1), held, examples, progress)
    blend = {part.name: weight for part, weight in zip(components, weights.tolist(), strict=True)}

    classifier = whole.blended(blend, progress)
    del whole
    if size and saved_size(classifier) > size:
        folds = [(fold.blended(blend, progress), held) for fold, held in kept_folds]
        return shrink(classifier, size, learner, folds, progress)
    classifier.units = map_long_parts(_tidied, classifier.units, Step("Blending"), progress)
    return classifier


def _tidied(unit: UnitWeights, _: Progress) -> UnitWeights:
    """Where the blend has no use for the language models, most n-grams are left with no weight."""
    return compacted(unit) if weighted_features(unit).mean() < _WORTH_COMPACTING else unit


def _check_size(characters: int) -> None:
    most = available_memory() // _BYTES_A_CHARACTER
    if characters > most:
        raise NgramError(
            f"the training documents hold {characters:,} characters, and the free memory is "
            f"enough for {most:,}.",
            "Train on a sample of them. The classifier can then label any amount.",
        )
