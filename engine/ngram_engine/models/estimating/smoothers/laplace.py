"""Add-k: P(w | h) = (c(h w) + k) / (c(h) + k V)."""

import numpy as np

from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.options import Smoothing


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    # Add-k is interpolation with the uniform distribution. So the lower orders count nothing and
    # stay uniform, which makes it an exact back-off model.
    counts = level.counts
    if not level.is_highest:
        counts = level.keep_sentence_starts(level.workspace.zeros(len(counts), np.uint32))
    return Formula(counts, extra=settings.k * (level.trie.sizes[0] - 1))
