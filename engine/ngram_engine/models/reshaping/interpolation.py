"""One back-off model from several, by static linear interpolation, as SRILM does it.

The mixture lists every n-gram that any model lists, with the weighted sum of the models'
probabilities, and gets new back-off weights. A model gives 0 to a word that it lacks, so its
`<unk>` mass stays with `<unk>`; in a context, it reads such a word as `<unk>`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.model.normalising import LN10, normalise, probabilities
from ngram_engine.runtime import parallel
from ngram_engine.runtime.arrays import F32, F64, I64, U8, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import kernel, wide
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.vocabulary import MISSING, UNK, Vocabulary

_NONE = np.empty(0, np.uint32)
_LAST_KNOWN, _ALL_KNOWN = 1, 2  # flags: the model has the n-gram's last word; all its words


@dataclass
class _View:
    """How one model sees one level of the mixture. The arrays are by the mixture's nodes."""

    model: LanguageModel
    nodes: U32  # the model's own, with `<unk>` for the words that it lacks; or `MISSING`
    probs: F32
    known: U8
    mixed_nodes: U32  # the other way round: by the model's nodes


def interpolate(models: Sequence[LanguageModel], weights: F64, progress: Progress) -> LanguageModel:
    vocabulary = Vocabulary()
    renumbered = [vocabulary.encode_listing(m.vocabulary.listing, add=True) for m in models]
    levels = [Level.of_words(len(vocabulary))]
    views = [
        _view_words(m, ids, len(vocabulary)) for m, ids in zip(models, renumbered, strict=True)
    ]
    probs = [_weighted_sum(views, weights)]
    for order in range(2, max(model.order for model in models) + 1):
        levels.append(_union([v for v in views if order <= v.model.order], order, progress))
        views = [_view_level(view, levels[-1], order, progress) for view in views]
        probs.append(_weighted_sum(views, weights))
    del views
    trie = Trie(levels)
    return LanguageModel(vocabulary, models[0].tokenizer, trie, *normalise(trie, probs, progress))


def _weighted_sum(views: list[_View], weights: F64) -> F32:
    total = np.zeros(len(views[0].probs), np.float32)

    def add(start: int, stop: int) -> None:
        for view, weight in zip(views, weights.tolist(), strict=True):
            total[start:stop] += weight * view.probs[start:stop]

    map_ranges(add, ranges(len(total)))
    return total


def _view_words(model: LanguageModel, mixed_ids: U32, words: int) -> _View:
    nodes = np.full(words, UNK, np.uint32)
    probs, known = np.zeros(words, np.float32), np.zeros(words, np.uint8)
    nodes[mixed_ids] = np.arange(len(mixed_ids))
    probs[mixed_ids], known[mixed_ids] = probabilities(model.log_probs[0]), _LAST_KNOWN | _ALL_KNOWN
    return _View(model, nodes, probs, known, mixed_ids)


def _union(views: list[_View], order: int, progress: Progress) -> Level:
    """The n-grams of this order that any of the models has."""
    parents = len(views[0].nodes)
    own_levels = [view.model.trie.levels[order - 1] for view in views]

    def families(first: int, last: int) -> tuple[I64, U32]:
        found = []
        for view, level in zip(views, own_levels, strict=True):
            listed = np.where(view.known[first:last] & _ALL_KNOWN, view.nodes[first:last], MISSING)
            found.append(_children(*level, listed, view.mixed_nodes))
        keys = np.sort(np.concatenate(found))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return np.bincount(keys >> 32, minlength=last - first), keys.astype(np.uint32)

    children = sum(level.size for level in own_levels)
    spans = ranges(parents, max(1, parallel.RANGE * parents // max(children, parents, 1)))
    parts = map_ranges(families, spans, f"Joining {order}-grams", progress)
    offsets = bounds_of(np.concatenate([_NONE, *(sizes for sizes, _ in parts)]))
    if offsets[-1] >= MISSING:
        raise NgramError(f"the mixture passes 2^32 {order}-grams.", "Shrink the models first.")
    suffixes = np.concatenate([_NONE, *(suffixes for _, suffixes in parts)])
    return Level(offsets.astype(np.uint32), suffixes)


def _view_level(below: _View, level: Level, order: int, progress: Progress) -> _View:
    model, has_order = below.model, order <= below.model.order
    view = _View(
        model,
        np.full(level.size, MISSING, np.uint32),
        np.empty(level.size, np.float32),
        np.empty(level.size, np.uint8),
        np.empty(model.ngrams[order - 1] if has_order else 0, np.uint32),
    )

    def look_up(first: int, last: int) -> None:
        span = slice(level.offsets[first], level.offsets[last])
        sizes, suffixes = np.diff(level.offsets[first : last + 1]), level.suffixes[span]
        view.probs[span] = below.probs.take(suffixes)
        view.known[span] = below.known.take(suffixes) & (
            below.known[first:last] | _LAST_KNOWN
        ).repeat(sizes)
        if has_order:
            contexts = below.nodes[first:last].repeat(sizes)
            model.trie.levels[order - 1].find(
                contexts, below.nodes.take(suffixes), view.nodes[span]
            )
            log_probs, backoffs = model.log_probs[order - 1], model.backoffs[order - 2]
            seen = view.nodes[span], view.known[span], view.probs[span]
            _apply_level(log_probs, backoffs, contexts, *seen, span.start, view.mixed_nodes)

    map_ranges(look_up, level.parent_ranges(), f"Mixing {order}-grams", progress)
    return view


@kernel
def _children(offsets: U32, suffixes: U32, parents: U32, mixed_nodes: U32) -> I64:
    """The children of `parents`: each is its parent's place, then its suffix in the mixture."""
    count = 0
    for parent in parents:
        if parent != MISSING:
            count += wide(offsets[parent + 1]) - wide(offsets[parent])
    keys, end = np.empty(count, np.int64), 0
    for place in range(len(parents)):
        if parents[place] != MISSING:
            for node in range(offsets[parents[place]], offsets[parents[place] + 1]):
                keys[end] = place << 32 | wide(suffixes[node])
                end += 1
    for i in range(count):
        keys[i] += wide(mixed_nodes[keys[i] & MISSING]) - (keys[i] & MISSING)
    return keys


@kernel
def _apply_level(
    log_probs: F32,
    backoffs: F32,
    contexts: U32,
    nodes: U32,
    known: U8,
    probs: Out[F32],
    first: int,
    mixed_nodes: Out[U32],
) -> None:
    """Turn the probabilities of the suffixes into those of the n-grams, which start at `first`."""
    for i in range(len(nodes)):
        if nodes[i] != MISSING and known[i] & _LAST_KNOWN:
            probs[i] = np.exp(log_probs[nodes[i]] * np.float32(LN10))
            if known[i] & _ALL_KNOWN:
                mixed_nodes[nodes[i]] = first + i
        elif contexts[i] != MISSING:
            probs[i] *= np.exp(backoffs[contexts[i]] * np.float32(LN10))
