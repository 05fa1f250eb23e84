"""Witten-Bell: P(w | h) = (c(h w) + T(h) P(w | h')) / (c(h) + T(h)), where h met T(h) words."""

from ngram_engine.models.smoothers import Smoothing
from ngram_engine.models.smoothers.rule import LevelCounts, Rule


def rule(level: LevelCounts, settings: Smoothing) -> Rule:
    return Rule(level.counts, per_type=1.0)
