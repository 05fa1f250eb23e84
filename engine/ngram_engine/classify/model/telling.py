"""The n-grams that speak most for each label."""

import numpy as np

from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import U16
from ngram_engine.runtime.arrays import F32, I64, Matrix, Out
from ngram_engine.runtime.kernels import kernel, wide
from ngram_engine.text.vocabulary import RESERVED


def telling_ngrams(unit: UnitWeights, top: int) -> list[list[tuple[str, float]]]:
    """By label: the n-grams whose weight for it is furthest above that for any other label."""
    features, shape = unit.features, (len(unit.per_token), top)
    best, leads = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    if top:
        _keep_best(*unit.each_time.plus(unit.once), len(RESERVED), best, leads)

    def spelled(feature: int) -> str:
        order = int(np.searchsorted(features.firsts, feature, "right"))
        (ids,) = features.trie.words(
            order, np.array([feature - features.firsts[order - 1]], np.uint32)
        )
        return features.tokenizer.join([features.vocabulary.word(word) for word in ids])

    return [
        [(spelled(feature), lead) for feature, lead in zip(*own, strict=True) if lead > 0]
        for own in zip(best.tolist(), leads.tolist(), strict=True)
    ]


@kernel
def _keep_best(
    bounds: I64,
    labels: U16,
    values: F32,
    first: int,
    best: Out[Matrix[I64]],
    leads: Out[Matrix[F32]],
) -> None:
    """Keep each label's rows of `best` and `leads` sorted, from the greatest lead down."""
    width, top = leads.shape
    for feature in range(first, len(bounds) - 1):
        start, stop = bounds[feature], bounds[feature + 1]
        highest = second = -np.inf if stop - start == width else 0.0  # a label left out has 0
        label = -1
        for entry in range(start, stop):
            second = max(second, min(highest, values[entry]))
            if values[entry] > highest:
                highest, label = values[entry], wide(labels[entry])
        place = top
        while label >= 0 and place and highest - second > leads[label, place - 1]:
            place -= 1
            if place + 1 < top:
                best[label, place + 1], leads[label, place + 1] = (
                    best[label, place],
                    leads[label, place],
                )
            best[label, place], leads[label, place] = feature, highest - second
