"""Maximum likelihood: P(w | h) = c(h w) / c(h)."""

from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.options import Smoothing


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    return Formula(level.counts)
