"""Classes of words that keep the same company, and two models over them.

They speak where a model has never seen the neighbours: `_ aardvark` is still `_ NOUN`.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ngram_engine.models import LanguageModel
from ngram_engine.runtime.arrays import F32, F64, U8, U32
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.vocabulary import BOS, EOS, RESERVED

_ALONE = 120  # the commonest words, each a class by itself
_SHARED = 60  # classes for all the rest
CLASSES = _ALONE + _SHARED
_SHAPING = 6000  # the words that shape the classes; the others only join one
_ROUNDS = 8
_MOST_NGRAMS = 2_500_000
_LEAST_LOG_PROB = -20
_SPARE = 8  # counts that smoothing gives to the coarser estimate
_OWN_COMPANY = 12_000  # words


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
        sides = [
            _count([x, classes[y]], weights, (words, CLASSES + 1)) for x, y in ((a, b), (b, a))
        ]
        company = np.hstack(sides)[_ALONE:]
        damped = company[:_SHAPING] / np.sqrt(company[:_SHAPING].sum(1, keepdims=True) + 1)
        members = np.eye(_SHARED + 1, dtype="f")[classes[_ALONE:][: len(damped)] - _ALONE]
        centres = (members.T @ damped)[:_SHARED] + 20 * damped.sum(0) / damped.sum() + 1e-6
        fit = company @ np.log(centres / centres.sum(1, keepdims=True)).T
        classes[_ALONE:words] = _ALONE + fit.argmax(1)
    return np.asarray(classes[rank], np.uint8)


class ClassModel(NamedTuple):
    """P(w | u v) = P(class of w | classes of u v) P(w | class of w)."""

    classes: U8  # by word id
    emissions: F32  # log10 P(word | its class)
    transitions: np.ndarray  # log10, by three classes

    @classmethod
    def of(cls, model: LanguageModel, classes: U8, progress: Progress) -> "ClassModel":
        size = int(classes.max()) + 1
        pairs, triples = _ngrams(model, 2, progress), _ngrams(model, 3, progress)
        words = np.bincount(pairs[0][:, -1], pairs[1], len(classes)) + 0.1
        by_one = np.bincount(classes, words) + 1e-6
        probs = (by_one / by_one.sum()).astype("f")
        for rows, weights in (pairs, triples):
            counts = _count(classes[rows].T, weights, (size,) * rows.shape[1])
            spare = _SPARE * np.count_nonzero(counts, axis=-1, keepdims=True).astype("f") + 1
            probs = (counts + spare * probs) / (counts.sum(-1, keepdims=True) + spare)
        emissions = np.log10(words / by_one[classes]).astype("f")
        return cls(classes, emissions, np.log10(probs).astype(np.float16))

    def score_ids(self, ids: U32) -> F64:
        classes = self.classes[ids]
        transitions = self.transitions[np.roll(classes, 2), np.roll(classes, 1), classes]
        return np.where(ids == BOS, 0.0, self.emissions[ids] + transitions)


class Company(NamedTuple):
    """How much likelier than usual each class is, just before and just after each word."""

    classes: U8  # by word id
    rows: U32  # by word id; a rare word has its class's row
    before: np.ndarray  # log10, by row and class
    after: np.ndarray

    @classmethod
    def of(cls, model: LanguageModel, classes: U8, progress: Progress) -> "Company":
        size, common = int(classes.max()) + 1, np.argsort(-model.log_probs[0])[:_OWN_COMPANY]
        rows = classes.astype(np.uint32)
        rows[common] = size + np.arange(len(common))
        pairs, weights = _ngrams(model, 2, progress)
        sides = []
        for neighbours, words in (pairs.T, pairs.T[::-1]):
            shape = size + len(common), size
            counts = _count([rows[words], classes[neighbours]], weights, shape)
            usual = (counts.sum(0) + 1e-3) / counts.sum()
            shared = _count([classes[words], classes[neighbours]], weights, (size, size)) + usual
            shared /= shared.sum(1, keepdims=True)
            own = counts[size:] + _SPARE * shared[classes[common]]
            probs = np.vstack([shared, own / own.sum(1, keepdims=True)])
            sides.append(np.log10(probs / usual).astype(np.float16))
        return cls(classes, rows, *sides)

    def sides(self, left: U32, first: U32, last: U32, right: U32) -> tuple[F32, F32]:
        """Of phrases from `first` to `last`: for `left` before them, and for `right` after."""
        before = self.before[self.rows[first], self.classes[left]]
        return before.astype("f"), self.after[self.rows[last], self.classes[right]].astype("f")


def _ngrams(model: LanguageModel, order: int, progress: Progress) -> tuple[U32, F64]:
    """The listed n-grams, and counts in proportion to their probability. The median counts 1."""
    size = model.ngrams[order - 1] if order <= model.order else 0
    if not size:
        return np.empty((0, order), np.uint32), np.empty(0)
    nodes = np.arange(0, size, size // _MOST_NGRAMS + 1, dtype=np.uint32)

    def weigh(start: int, stop: int) -> tuple[U32, F64]:
        rows = model.trie.words(order, nodes[start:stop])
        first = model.log_probs[0][np.where(rows[:, 0] == BOS, EOS, rows[:, 0])]
        apart = np.pad(rows, ((0, 0), (1, 0)))  # an <unk> keeps each from the one before it
        later = model.score_ids(apart.ravel())[0].reshape(apart.shape)[:, 2:].sum(1)
        return rows, np.maximum(first + later, _LEAST_LOG_PROB)

    parts = map_ranges(weigh, ranges(len(nodes)), "Weighing n-grams", progress)
    rows, log_probs = map(np.concatenate, zip(*parts, strict=True))
    return rows, 10 ** (log_probs - np.median(log_probs))


def _count(columns: Iterable[np.ndarray], weights: np.ndarray, shape: tuple[int, ...]) -> F32:
    cells = np.bincount(np.ravel_multi_index(tuple(columns), shape), weights, math.prod(shape))
    return cells.astype("f").reshape(shape)
