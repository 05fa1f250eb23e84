"""From the evidence on every candidate to the likeliest one."""

from functools import cached_property

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.spell.scoring.choices import Choices

LogScores = dict[str, F64]  # by name: a log10 score for each row of some `Choices`
_NEVER = -99.0  # log10 odds


class Verdicts:
    """Each site's best alternative, and the chance that it is what was meant.

    `unnamed` is each site's log10 odds that a word which is not among its rows was meant.
    """

    def __init__(self, choices: Choices, evidence: LogScores, unnamed: F64 | None = None) -> None:
        self.choices, self.unnamed = choices, unnamed
        self.evidence = {name: choices.against_written(each) for name, each in evidence.items()}
        self._by_row = np.sum(list(self.evidence.values()), axis=0)
        self.best = choices.best_alternative(self._by_row)
        # The odds of an error. With a closed set of words, they are those of the best alternative.
        self.log_odds = np.where(self.best == choices.bounds[:-1], _NEVER, self._by_row[self.best])
        if unnamed is not None:
            self.log_odds = np.log10(self._others_odds())

    @cached_property
    def probabilities(self) -> F64:
        """By row."""
        return np.asarray(self._odds() / self.choices.by_row(1 + self._others_odds()))

    def take(self, sites: I64) -> "Verdicts":
        choices, rows = self.choices.take(sites)
        evidence = {name: each[rows] for name, each in self.evidence.items()}
        return Verdicts(choices, evidence, None if self.unnamed is None else self.unnamed[sites])

    def with_odds(self, log_odds: F64) -> "Verdicts":
        """With the prior that gives each site these odds of an error."""
        shifts = log_odds - self.log_odds
        evidence = self.evidence | {"prior": self.choices.spread_over(shifts)}
        return Verdicts(
            self.choices, evidence, None if self.unnamed is None else self.unnamed + shifts
        )

    def _odds(self) -> F64:
        return np.asarray(10 ** np.clip(self._by_row, _NEVER, -_NEVER))

    def _others_odds(self) -> F64:
        odds = self._odds()
        odds[self.choices.bounds[:-1]] = 0 if self.unnamed is None else 10**self.unnamed
        return np.asarray(np.add.reduceat(odds, self.choices.bounds[:-1]))
