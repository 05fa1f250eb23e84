"""Jelinek-Mercer with a fixed weight: P(w | h) = lam c(h w) / c(h) + (1 - lam) P(w | h')."""

from ngram_engine.models.smoothers import Smoothing
from ngram_engine.models.smoothers.rule import LevelCounts, Rule


def rule(level: LevelCounts, settings: Smoothing) -> Rule:
    return Rule(level.counts, weight=settings.lam)
