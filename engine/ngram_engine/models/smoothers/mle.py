"""Maximum likelihood: P(w | h) = c(h w) / c(h)."""

from ngram_engine.models.smoothers import Smoothing
from ngram_engine.models.smoothers.rule import LevelCounts, Rule


def rule(level: LevelCounts, settings: Smoothing) -> Rule:
    return Rule(level.counts)
