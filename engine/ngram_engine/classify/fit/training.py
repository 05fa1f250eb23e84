"""Training: count once, fit on everything, and fit on folds to choose the blend."""

from collections.abc import Iterable

import numpy as np

from ngram_engine.classify.fit import rivals
from ngram_engine.classify.fit.blend import choose_blend
from ngram_engine.classify.fit.components import Components
from ngram_engine.classify.fit.counted import Counted
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.recipes import LINEAR, PRIOR, recipes
from ngram_engine.classify.methods import DEFAULT, Blend, CrossEntropy
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.memory import available_memory
from ngram_engine.runtime.progress import Progress, silent

_BYTES_A_CHARACTER = 26  # at the least, at the peak of training


def train_classifier(
    texts: Iterable[str],
    labels: Iterable[str],
    method: Blend | CrossEntropy = DEFAULT,
    *,
    authors: Iterable[str | None] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Classifier:
    """Learn to label texts. An author's texts are held out together when the blend is chosen."""
    if not isinstance(method, Blend | CrossEntropy):
        raise NgramError("the textbook rule makes no such classifier.", "Use evaluate_classifier.")
    examples = Examples.of(texts, labels, authors)
    _check_size(sum(map(len, examples.texts)))
    units = [Counted.of(examples, recipe, progress) for recipe in recipes(method)]
    size, targets = len(examples.labels), examples.targets
    components = [component for unit in units for component in unit.recipe.orders.values()]
    everyone = rivals.by_label(np.arange(len(targets)), targets, size)
    whole, shown_to = Components.of_languages(units, everyone, progress), None
    if isinstance(method, Blend):
        components += [LINEAR, PRIOR]
        shown_to = whole.rival_labels(targets, seed, progress)
        whole.add_linear(shown_to, targets, progress)

    scores, held_out = [np.empty((len(components), 0, size))], [targets[:0]]
    for kept, held in examples.folds(seed):
        fold = Components.of_languages(units, rivals.by_label(kept, targets[kept], size), progress)
        if shown_to is not None:
            fold.add_linear(shown_to, targets, progress)
        scores.append(fold.scores(held, progress))
        held_out.append(held)
        del fold
    held = np.concatenate(held_out)
    weights = choose_blend(components, np.concatenate(scores, 1), held, examples, progress)
    blend = {part.name: weight for part, weight in zip(components, weights.tolist(), strict=True)}
    return Classifier(examples.labels, *whole.blended(blend, progress), blend)


def _check_size(characters: int) -> None:
    most = available_memory() // _BYTES_A_CHARACTER
    if characters > most:
        raise NgramError(
            f"the training documents hold {characters:,} characters, and the free memory is "
            f"enough for {most:,}.",
            "Train on a sample of them. The classifier can then label any amount.",
        )
