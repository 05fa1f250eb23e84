"""Places in a batch, each with the words that might stand there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.runs import bounds_of, spread


@dataclass(frozen=True)
class Choices:
    """Site i is the words `starts[i]:stops[i]`, and has the rows `bounds[i]:bounds[i + 1]`.

    A row is one candidate. A site's first row is what was written.
    """

    starts: I64
    stops: I64
    bounds: I64
    options: I64  # of each row, as an index in `phrases`
    phrases: list[str]

    @classmethod
    def of_pairs(
        cls, starts: I64, stops: I64, written: Sequence[str], others: Sequence[str]
    ) -> "Choices":
        """Sites with one alternative each."""
        phrases = [phrase for pair in zip(written, others, strict=True) for phrase in pair]
        return cls(starts, stops, 2 * np.arange(len(starts) + 1), np.arange(len(phrases)), phrases)

    @cached_property
    def alternatives(self) -> I64:
        """The rows that are not what was written."""
        return np.delete(np.arange(len(self.options)), self.bounds[:-1])

    def spread_over(self, by_site: np.ndarray) -> F64:
        """Each site's value for its alternatives, and 0 for what was written."""
        values = self.by_row(by_site).astype(float)
        values[self.bounds[:-1]] = 0
        return values

    def by_row(self, by_site: np.ndarray) -> np.ndarray:
        return np.repeat(by_site, np.diff(self.bounds))

    def take(self, sites: I64) -> tuple["Choices", I64]:
        """Some of the sites, and which rows they have here."""
        sizes = np.diff(self.bounds)[sites]
        rows = spread(self.bounds[sites], sizes)
        spans = self.starts[sites], self.stops[sites]
        return Choices(*spans, bounds_of(sizes), self.options[rows], self.phrases), rows

    def against_written(self, scores: F64) -> F64:
        return np.asarray(scores - self.by_row(scores[self.bounds[:-1]]))

    def best(self, scores: F64) -> I64:
        """Each site's first row with its highest score."""
        peaks = self.by_row(np.maximum.reduceat(scores, self.bounds[:-1]))
        rows = np.flatnonzero(scores == peaks)
        return rows[np.searchsorted(rows, self.bounds[:-1])]

    def best_alternative(self, scores: F64) -> I64:
        """`best` without the written row, unless a site has no other."""
        others = scores.copy()
        others[self.bounds[:-1]] = -np.inf
        return self.best(others)
