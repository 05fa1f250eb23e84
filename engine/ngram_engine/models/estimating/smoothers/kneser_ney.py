"""Interpolated modified Kneser-Ney (Chen & Goodman 1998), as KenLM estimates it."""

from ngram_engine.counts.counting import count_values
from ngram_engine.counts.frequencies import Frequencies, frequencies_of
from ngram_engine.models.estimating.smoothers.formula import Formula, LevelCounts
from ngram_engine.models.options import Smoothing

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


def formula(level: LevelCounts, settings: Smoothing) -> Formula:
    counts = level.counts
    if not level.is_highest:
        # Below the top, an n-gram counts once for each distinct word that precedes it.
        longer = level.trie.levels[level.order].suffixes
        stage = f"Adjusting {level.order}-gram counts"
        continuations = count_values(longer, len(counts), level.workspace, stage, level.progress)
        counts = level.keep_sentence_starts(continuations)
    if found := discounts(frequencies_of(counts)):
        return Formula(counts, found)
    return Formula(counts, FALLBACK_DISCOUNTS, fallback="fallback discounts (0.5, 1, 1.5)")


def discounts(frequencies: Frequencies) -> tuple[float, ...] | None:
    """D_c = c - (c + 1) Y N_(c+1) / N_c, from c = 0 to 3; None if the counts cannot give them."""
    n = [frequencies.get(count, 0) for count in range(5)]
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    found = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
    return (0.0, *found) if min(found) > 0 else None
