"""Katz back-off (Katz 1987): Good-Turing discounts for counts up to the cut-off."""

from ngram_engine.counts.frequencies import Frequencies, frequencies_of
from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.model.count_statistics import simple_good_turing
from ngram_engine.models.options import Smoothing


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    frequencies = frequencies_of(level.counts)
    discounts, fallback = _katz(frequencies, settings.cutoff), ""
    if not discounts:
        discounts, fallback = _smoothed(frequencies, settings.cutoff), "Simple Good-Turing"
    if not discounts:
        discounts, fallback = [0.5] * settings.cutoff, "a fallback discount of 0.5"
    return Formula(level.counts, [0, *discounts, 0], unseen_only=True, fallback=fallback)


def _katz(n: Frequencies, cutoff: int) -> list[float] | None:
    """Rescaled so that the counts up to the cut-off alone give up the mass N1 / N."""
    if any(count not in n for count in range(1, cutoff + 2)):
        return None
    spared = (cutoff + 1) * n[cutoff + 1] / n[1]
    if spared >= 1:
        return None
    return _usable([(c - (c + 1) * n[c + 1] / n[c]) / (1 - spared) for c in range(1, cutoff + 1)])


def _smoothed(frequencies: Frequencies, cutoff: int) -> list[float] | None:
    if 1 not in frequencies or len(frequencies) < 2:
        return None
    adjusted = simple_good_turing(frequencies).adjusted
    return _usable([c - adjusted.get(c, c - 0.5) for c in range(1, cutoff + 1)])


def _usable(discounts: list[float]) -> list[float] | None:
    return discounts if all(0 < d < c for c, d in enumerate(discounts, 1)) else None
