"""What frequencies of frequencies say: unseen mass, adjusted counts and the log-log line."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import correlation, linear_regression
from typing import NamedTuple

from ngram_engine.models.options import CUTOFF

_SWITCH = 1.65  # standard deviations, as in Gale & Sampson (1995)


class FittedLine(NamedTuple):
    """ln N_C = a + b ln C, by least squares."""

    a: float
    b: float
    r_squared: float


def fit_line(frequencies: dict[int, int] | dict[int, float]) -> FittedLine | None:
    """None where there are fewer than two points."""
    if len(frequencies) < 2:
        return None
    x, y = list(map(math.log, frequencies)), list(map(math.log, frequencies.values()))
    b, a = linear_regression(x, y)
    return FittedLine(a, b, correlation(x, y) ** 2 if len(set(y)) > 1 else 1.0)


class SimpleGoodTuring(NamedTuple):
    adjusted: dict[int, float]  # C -> C*, scaled so that the seen items keep the mass 1 - N1 / N
    unseen_mass: float
    slope: float


def simple_good_turing(frequencies: dict[int, int]) -> SimpleGoodTuring:
    """Gale & Sampson: Turing's estimate while it differs from a fitted line's, then that."""
    counts = sorted(frequencies)
    if len(counts) < 2:
        raise ValueError("Simple Good-Turing needs two distinct counts")
    around = [0, *counts, 2 * counts[-1] - counts[-2]]
    spread = {c: 2 * frequencies[c] / (around[i + 2] - around[i]) for i, c in enumerate(counts)}
    line = fit_line(spread)
    assert line
    adjusted, on_line = {}, False
    for c in counts:
        smooth = (c + 1) * ((c + 1) / c) ** line.b
        ratio = frequencies.get(c + 1, 0) / frequencies[c]
        deviation = (c + 1) * math.sqrt(ratio / frequencies[c] * (1 + ratio))
        on_line = on_line or not ratio or abs((c + 1) * ratio - smooth) <= _SWITCH * deviation
        adjusted[c] = smooth if on_line else (c + 1) * ratio
    total = sum(c * n for c, n in frequencies.items())
    singletons = frequencies.get(1, 0)
    scale = (total - singletons) / sum(adjusted[c] * frequencies[c] for c in counts)
    scaled = {c: scale * value for c, value in adjusted.items()}
    return SimpleGoodTuring(scaled, singletons / total, line.b)


@dataclass(frozen=True)
class CountStatistics:
    """The spelling assignment's data exploration, for the n-grams of one order."""

    order: int
    vocabulary: int  # distinct tokens seen, with the two sentence markers
    frequencies: dict[int, int]  # C -> N_C
    cutoff: int = 5

    def __post_init__(self) -> None:
        CUTOFF.check(self.cutoff)

    @cached_property
    def total(self) -> int:
        """N, the n-grams in the text."""
        return sum(c * n for c, n in self.frequencies.items())

    @property
    def seen(self) -> int:
        return sum(self.frequencies.values())

    @property
    def possible(self) -> int:
        return int(self.vocabulary**self.order)

    @property
    def unseen(self) -> int:
        """N0."""
        return self.possible - self.seen

    @property
    def laplace_mass(self) -> float:
        return self.unseen / (self.total + self.possible)

    @property
    def good_turing_mass(self) -> float:
        """N1 / N."""
        return self.frequencies.get(1, 0) / self.total if self.total else 0.0

    @property
    def line(self) -> FittedLine | None:
        return fit_line(self.frequencies)

    def laplace_count(self, count: int) -> float:
        """C* = (C + 1) N / (N + V^n)."""
        return (count + 1) * self.total / (self.total + self.possible)

    def good_turing_count(self, count: int) -> float:
        """C* = (C + 1) N_(C+1) / N_C below the cut-off. C itself from there on, and at a gap."""
        here = self.frequencies.get(count, 0) if count else self.unseen
        above = self.frequencies.get(count + 1, 0)
        if count >= self.cutoff or not here or not above:
            return float(count)
        return (count + 1) * above / here

    def table(self) -> list[tuple[int, int, float, float]]:
        """(C, N_C, Good-Turing C*, Laplace C*), from C = 0."""
        rows = [(0, self.unseen), *self.frequencies.items()]
        return [(c, n, self.good_turing_count(c), self.laplace_count(c)) for c, n in rows]
