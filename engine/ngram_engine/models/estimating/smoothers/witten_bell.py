"""Witten-Bell: P(w | h) = (c(h w) + T(h) P(w | h')) / (c(h) + T(h)), where h met T(h) words."""

from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.options import Smoothing


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    return Formula(level.counts, per_type=1.0)
