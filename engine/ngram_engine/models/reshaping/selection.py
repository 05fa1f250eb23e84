"""Choosing the n-grams to keep, by the relative entropy that each one saves."""

from dataclasses import replace

import numpy as np

from ngram_engine.models.reshaping.approximation import Approximation, Mask, rest
from ngram_engine.runtime.arrays import F32, F64
from ngram_engine.runtime.parallel import map_long_parts
from ngram_engine.runtime.progress import Progress, Step

# A step goes this part of the way to the goal, in the logarithm of the size. It keeps at least
# this share.
_STRIDE, _LEAST_KEPT = 0.4, 0.5
_REGROWN = 0.2  # of a pruned model's size
# An n-gram far likelier than its suffix is often so by chance, and its worth is divided by this
# power of the ratio.
_DOUBT = 0.15
_NEARLY_1 = 1 - 1e-6


def pruned(
    model: Approximation, ngrams: int, progress: Progress, last_step: float = 0.98
) -> Approximation:
    """The best model with this many n-grams, words included.

    Removing some changes what the rest are worth, so it is reached in several steps. The last
    keeps at least the share `last_step`.
    """
    while model.ngrams > ngrams:
        share = ngrams / model.ngrams
        part_way = int(model.ngrams * max(share**_STRIDE, _LEAST_KEPT))
        size = ngrams if share > last_step else max(part_way, ngrams)
        model = model.restricted_to(_worth_keeping(model, size, progress), progress)
    return model


def regrown(model: Approximation, original: Approximation, progress: Progress) -> Approximation:
    """Take back the removed n-grams that would now help most, for them to compete once more."""
    kept = [np.zeros(size, bool) for size in original.trie.sizes]
    probs = [np.zeros(size, np.float32) for size in original.trie.sizes]
    for k, nodes in enumerate(model.original_nodes):
        kept[k][nodes], probs[k][nodes] = True, model.probs[k]
    gains = []
    for k, level in enumerate(original.trie.levels[1:], 1):
        progress(Step("Reconsidering n-grams", k, original.trie.order, "orders"))
        parents = level.all_parents()
        open_to_it = ~kept[k] & kept[k - 1].take(level.suffixes) & kept[k - 1].take(parents)
        candidates = np.flatnonzero(open_to_it).astype(np.uint32)
        contexts, lower = parents[candidates], probs[k - 1].take(level.suffixes)
        # The share of its context's back-off that each would take: as the model has it, and truly.
        modelled = lower[candidates] / rest(level, 1, lower * kept[k])[contexts]
        masses, context_masses = original.masses[k], original.context_masses(k)
        backed_off = rest(level, context_masses, masses * kept[k])[contexts]
        saved = backed_off * _relative_entropy(masses[candidates] / backed_off, modelled)
        gains.append(np.zeros(level.size, np.float32))
        own = masses[candidates] / context_masses[contexts]
        gains[-1][candidates] = saved * (lower[candidates] / own) ** _DOUBT
        probs[k][candidates] = rest(level, 1, probs[k])[contexts] * np.minimum(modelled, 1)
    added = _highest(gains, int(model.ngrams * _REGROWN))
    for k, gain in enumerate(gains, 1):
        kept[k] |= added[k - 1] & (gain > 0)
    return replace(original, probs=probs).restricted_to(kept, progress)


def _relative_entropy(true: F64, modelled: F64) -> F64:
    """Of one biased coin to another."""
    p, q = np.minimum(true, _NEARLY_1), np.minimum(modelled, _NEARLY_1)
    entropy: F64 = p * np.log(p / q) + (1 - p) * (np.log1p(-p) - np.log1p(-q))
    return entropy


def _worth_keeping(model: Approximation, ngrams: int, progress: Progress) -> list[Mask]:
    """Every word stays. An n-gram rests on its two parts, so they are worth at least as much."""
    levels, words = model.trie.levels, model.trie.sizes[0]
    step = Step(f"Pruning to {ngrams:,} n-grams", unit="orders")
    worths = map_long_parts(lambda k, _: _worth(model, k), range(1, len(levels)), step, progress)
    for k in reversed(range(2, len(levels))):
        progress(step)
        np.maximum.at(worths[k - 2], levels[k].suffixes, worths[k - 1])
        np.maximum.at(worths[k - 2], levels[k].all_parents(), worths[k - 1])
    return [np.ones(words, bool), *_highest(worths, ngrams - words)]


def _worth(model: Approximation, k: int) -> F32:
    """The relative entropy that removing each node alone would add (Stolcke 1998)."""
    level, own = model.trie.levels[k], model.probs[k]
    lower = model.probs[k - 1].take(level.suffixes)
    leftover, leftover_below = (level.to_children(rest(level, 1, p)) for p in (own, lower))
    new_weight = (leftover + own) / (leftover_below + lower)
    on_itself = model.predicted(k) * np.log(own / (new_weight * lower))
    on_unlisted = level.to_children(model.backed_off(k)) * np.log(
        leftover / leftover_below / new_weight
    )
    worth: F64 = (on_itself + on_unlisted) * (lower / own) ** _DOUBT
    return worth.astype(np.float32)


def _highest(by_level: list[F32], most: int) -> list[Mask]:
    """Which values are the `most` highest of all the levels. Ties go to the lower level."""
    values = np.concatenate(by_level)
    most = min(most, len(values))
    least = np.partition(values, -most)[-most] if most else np.inf
    chosen = values > least
    chosen[np.flatnonzero(values == least)[: most - np.count_nonzero(chosen)]] = True
    return np.split(chosen, np.cumsum(list(map(len, by_level)))[:-1])
