"""Classes of words that keep the same company, and a trigram model over them.

It speaks where a model has never seen the neighbours: `_ aardvark` is still `_ NOUN`.
"""

from typing import NamedTuple

import numpy as np

from ngram_engine.models.language_model import LanguageModel
from ngram_engine.runtime.arrays import F32, F64, I64, U8, U32
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.vocabulary import BOS, RESERVED

_ALONE = 120  # the commonest words, each a class by itself
_SHARED = 60  # classes for all the rest
CLASSES = _ALONE + _SHARED
_SHAPING = 6000  # the words that shape the classes; the others only join one
_ROUNDS = 8
_MOST_NGRAMS = 2_000_000


def induce_classes(model: LanguageModel, progress: Progress) -> U8:
    """K-means, under cross-entropy, on the classes to each word's left and right."""
    pairs, triples = model.trie.levels[1:3]
    frequency = model.log_probs[0].copy()
    frequency[: len(RESERVED)] = 0
    rank = np.argsort(np.argsort(-frequency, kind="stable"))
    firsts, seconds = np.repeat(rank, np.diff(pairs.offsets)), rank[pairs.suffixes]
    # Counts are gone, but a common pair is part of many triples.
    weights = 1 + np.diff(triples.offsets) + np.bincount(triples.suffixes, minlength=pairs.size)
    every = firsts, seconds, weights**0.7
    shaping = tuple(column[np.maximum(firsts, seconds) < _SHAPING] for column in every)
    classes = np.minimum(np.arange(len(rank)), CLASSES)  # by rank; the last class is "none yet"
    for done in range(_ROUNDS):
        progress(Step("Grouping words", done, _ROUNDS, "rounds"))
        words, (a, b, weights) = (_SHAPING, shaping) if done < _ROUNDS - 1 else (len(rank), every)
        sides = [_company(x, classes[y], weights, words) for x, y in ((a, b), (b, a))]
        company = np.hstack(sides)[_ALONE:]
        damped = company[:_SHAPING] / np.sqrt(company[:_SHAPING].sum(1, keepdims=True) + 1)
        members = np.eye(_SHARED + 1, dtype="f")[classes[_ALONE:][: len(damped)] - _ALONE]
        centres = (members.T @ damped)[:_SHARED] + 20 * damped.sum(0) / damped.sum() + 1e-6
        fit = company @ np.log(centres / centres.sum(1, keepdims=True)).T
        classes[_ALONE:words] = _ALONE + fit.argmax(1)
    return np.asarray(classes[rank], np.uint8)


def _company(words: I64, neighbours: I64, weights: np.ndarray, size: int) -> F32:
    cells = np.bincount(words * (CLASSES + 1) + neighbours, weights, size * (CLASSES + 1))
    return cells.astype("f").reshape(size, -1)


class ClassModel(NamedTuple):
    """P(w | u v) = P(class of w | classes of u v) P(w | class of w)."""

    classes: U8  # by word id
    emissions: F32  # log10 P(word | its class)
    transitions: np.ndarray  # log10, by three classes

    @classmethod
    def of(cls, model: LanguageModel, classes: U8) -> "ClassModel":
        """Each n-gram that `model` lists counts once, which suits a back-off (Kneser & Ney)."""
        size = int(classes.max()) + 1
        pairs, triples = _ngrams(model, 2), _ngrams(model, 3)
        by_three, by_two = _count(classes[triples], size), _count(classes[pairs], size)
        words = np.bincount(np.append(pairs[:, -1], triples[:, -1]), minlength=len(classes)) + 0.5
        by_one = np.bincount(classes, words) + 1e-6
        probs = (by_one / by_one.sum()).astype("f")
        for counts in (by_two + by_three.sum(0), by_three):
            spare = 2 * np.count_nonzero(counts, axis=-1, keepdims=True).astype("f") + 1
            probs = (counts + spare * probs) / (counts.sum(-1, keepdims=True) + spare)
        emissions = np.log10(words / by_one[classes]).astype("f")
        return cls(classes, emissions, np.log10(probs).astype(np.float16))

    def score_ids(self, ids: U32) -> F64:
        classes = self.classes[ids]
        transitions = self.transitions[np.roll(classes, 2), np.roll(classes, 1), classes]
        return np.where(ids == BOS, 0.0, self.emissions[ids] + transitions)


def _ngrams(model: LanguageModel, order: int) -> U32:
    if order > model.order:
        return np.empty((0, order), np.uint32)
    size = model.ngrams[order - 1]
    return model.trie.words(order, np.arange(0, size, size // _MOST_NGRAMS + 1, dtype=np.uint32))


def _count(rows: U8, size: int) -> F32:
    shape = (size,) * rows.shape[1]
    cells = np.bincount(np.ravel_multi_index(tuple(rows.T), shape), minlength=size ** len(shape))
    return cells.astype("f").reshape(shape)
