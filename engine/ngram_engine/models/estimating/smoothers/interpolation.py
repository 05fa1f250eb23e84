"""Jelinek-Mercer with a fixed weight: P(w | h) = lam c(h w) / c(h) + (1 - lam) P(w | h')."""

from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.options import Smoothing


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    return Formula(level.counts, weight=settings.lam)
