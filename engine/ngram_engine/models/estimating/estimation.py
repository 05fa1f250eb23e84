"""Applying a smoother's formula to each level: counts to probabilities and back-off weights."""

from collections import defaultdict
from functools import partial
from itertools import starmap
from typing import NamedTuple

import numpy as np

from ngram_engine.counts.counting import Counts
from ngram_engine.counts.trie import Level
from ngram_engine.models.estimating.smoothers import (
    good_turing,
    interpolation,
    kneser_ney,
    laplace,
    mle,
    witten_bell,
)
from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.model.normalising import take_logs
from ngram_engine.models.options import Smoothing
from ngram_engine.runtime.arrays import F32, F64, U32, Out
from ngram_engine.runtime.kernels import kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.vocabulary import BOS

_FORMULAS = {
    "kneser-ney": kneser_ney.formula,
    "interpolation": interpolation.formula,
    "good-turing": good_turing.formula,
    "laplace": laplace.formula,
    "witten-bell": witten_bell.formula,
    "mle": mle.formula,
}
# Katz divides by the lower order's mass on unseen words. Below this, rounding would show.
_LEAST_UNSEEN_MASS = 1e-3


class Estimate(NamedTuple):
    log_probs: list[F32]  # log10, by level
    backoffs: list[F32]  # log10, for every level but the highest
    notes: list[str]


def estimate(
    counts: Counts,
    smoothing: Smoothing,
    min_counts: list[int] | None = None,
    workspace: Workspace = IN_MEMORY,
    progress: Progress = silent,
    *,
    consume: bool = False,
) -> Estimate:
    """An n-gram under its order's `min_counts` gets just what backing off would give it.

    `consume` frees each level of `counts` once it is used.
    """
    trie = counts.trie
    lower = np.array([1 / (trie.sizes[0] - 1)], np.float32)  # uniform over all but <s>
    probs, weights, fallbacks = [], [], defaultdict(list)
    for order, level in enumerate(trie.levels, 1):
        raw = counts.by_level[order - 1]
        if consume:
            counts.by_level[order - 1] = np.empty(0, np.uint32)
        if order == 1:
            raw = raw.copy()
            raw[BOS] = 0
        formula = _FORMULAS[smoothing.name](
            LevelCounts(trie, order, raw, workspace, progress), smoothing
        )
        if formula.fallback and level.size:
            fallbacks[formula.fallback].append(str(order))
        min_count = min_counts[order - 1] if min_counts and order > 1 else 0
        lower, weight = _apply(formula, level, raw, min_count, lower, order, workspace, progress)
        probs.append(lower)
        weights.append(weight)
        del formula
    probs[0][BOS] = 0
    for array in probs + weights[1:]:
        take_logs(array, progress)
    return Estimate(probs, weights[1:], list(starmap(_fallback_note, fallbacks.items())))


def _fallback_note(fallback: str, orders: list[str]) -> str:
    noun = "orders" if len(orders) > 1 else "order"
    return f"Too few or too uneven counts at {noun} {', '.join(orders)}: used {fallback}."


def _apply(
    formula: Formula,
    level: Level,
    raw: U32,
    min_count: int,
    lower: F32,
    order: int,
    workspace: Workspace,
    progress: Progress,
) -> tuple[F32, F32]:
    probs = workspace.zeros(level.size, np.float32)
    weights = workspace.zeros(len(lower), np.float32)
    discounts = np.array(formula.discounts, np.float64)
    terms = discounts, formula.weight, formula.per_type, formula.extra, formula.unseen_only
    inputs = *level, formula.counts, raw, min_count, *terms, lower
    share = partial(_share, *inputs, probs, weights)
    map_ranges(share, level.parent_ranges(), f"Estimating {order}-grams", progress)
    return probs, weights


@kernel
def _share(
    offsets: U32,
    suffixes: U32,
    counts: U32,
    raw: U32,
    min_count: int,
    discounts: F64,
    weight: float,
    per_type: float,
    extra: float,
    unseen_only: bool,
    lower: F32,
    probs: Out[F32],
    weights: Out[F32],
    first: int,
    last: int,
) -> None:
    """The formula of `Formula`, for a range of contexts."""
    top = len(discounts) - 1
    for context in range(first, last):
        start, stop = wide(offsets[context]), wide(offsets[context + 1])
        total, kept, unseen_mass = extra, 0.0, 1.0
        for node in range(start, stop):
            prefetch(lower, suffixes[min(node + 32, len(suffixes) - 1)])
            count = wide(counts[node])
            total += count + per_type * (count > 0)
            if raw[node] >= min_count:
                kept += count - discounts[min(count, top)]
                if unseen_only:
                    unseen_mass -= lower[suffixes[node]]
        if total == 0 or (unseen_only and kept == total):
            total += 1  # nothing was discounted, and unseen words still need a share
        leftover = (total - weight * kept) / total
        backs_off = unseen_only and unseen_mass >= _LEAST_UNSEEN_MASS
        if backs_off:
            leftover /= unseen_mass
        weights[context] = leftover
        scale = weight / total
        for node in range(start, stop):
            count = wide(counts[node])
            shared = leftover * lower[suffixes[node]]
            own = scale * (count - discounts[min(count, top)])
            if raw[node] < min_count:
                probs[node] = shared
            else:
                probs[node] = own if backs_off else own + shared
