"""Add-k: P(w | h) = (c(h w) + k) / (c(h) + k V)."""

import numpy as np

from ngram_engine.models.smoothers import Smoothing
from ngram_engine.models.smoothers.rule import LevelCounts, Rule


def rule(level: LevelCounts, settings: Smoothing) -> Rule:
    # Add-k is interpolation with the uniform distribution. So the lower orders count nothing and
    # stay uniform, which makes it an exact back-off model.
    counts = level.counts
    if not level.is_highest:
        counts = level.keep_sentence_starts(level.workspace.zeros(len(counts), np.uint32))
    return Rule(counts, extra=settings.k * (level.trie.sizes[0] - 1))
