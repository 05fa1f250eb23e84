"""Applying a smoother's rule to each level: counts to probabilities and back-off weights."""

from collections import defaultdict
from functools import partial
from importlib import import_module
from typing import NamedTuple

import numpy as np

from ngram_engine.counts.counting import Counts
from ngram_engine.counts.trie import Level
from ngram_engine.models.smoothers import Smoothing
from ngram_engine.models.smoothers.rule import LevelCounts, Rule
from ngram_engine.runtime.arrays import F32, F64, U32, Out
from ngram_engine.runtime.kernels import kernel, prefetch, wide
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.vocabulary import BOS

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
    smoother = import_module(f"{__package__}.smoothers.{smoothing.name.replace('-', '_')}")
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
        rule: Rule = smoother.rule(LevelCounts(trie, order, raw, workspace, progress), smoothing)
        if rule.fallback and level.size:
            fallbacks[rule.fallback].append(str(order))
        min_count = min_counts[order - 1] if min_counts and order > 1 else 0
        lower, weight = _apply(rule, level, raw, min_count, lower, order, workspace, progress)
        probs.append(lower)
        weights.append(weight)
        del rule
    probs[0][BOS] = 0
    for array in probs + weights[1:]:
        _take_logs(array, progress)
    notes = [
        f"Too few or too uneven counts at order{'s' * (len(orders) > 1)} {', '.join(orders)}: "
        f"used {fallback}."
        for fallback, orders in fallbacks.items()
    ]
    return Estimate(probs, weights[1:], notes)


def _apply(
    rule: Rule,
    level: Level,
    raw: U32,
    min_count: int,
    lower: F32,
    order: int,
    workspace: Workspace,
    progress: Progress,
) -> tuple[F32, F32]:
    probs, weights = (
        workspace.zeros(level.size, np.float32),
        workspace.zeros(len(lower), np.float32),
    )
    discounts = np.array(rule.discounts, np.float64)
    formula = discounts, rule.weight, rule.per_type, rule.extra, rule.unseen_only
    inputs = *level, rule.counts, raw, min_count, *formula, lower
    share = partial(_share, *inputs, probs, weights)
    map_ranges(share, level.parent_ranges(), f"Estimating {order}-grams", progress)
    return probs, weights


def _take_logs(array: F32, progress: Progress) -> None:
    def convert(start: int, stop: int) -> None:
        with np.errstate(divide="ignore"):
            np.log10(array[start:stop], out=array[start:stop])

    map_ranges(convert, ranges(len(array)), "Taking logarithms", progress)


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
    """The formula of `Rule`, for a range of contexts."""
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
