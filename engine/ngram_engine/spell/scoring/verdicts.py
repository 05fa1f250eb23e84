"""From the evidence on every candidate to the likeliest one."""

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.spell.scoring.choices import Choices

LogScores = dict[str, F64]  # by name: a log10 score for each row of some `Choices`


class Verdicts:
    """Each site's best alternative, and the chance that it is what was meant."""

    def __init__(self, choices: Choices, evidence: LogScores) -> None:
        self.choices = choices
        self.evidence = {name: choices.against_written(each) for name, each in evidence.items()}
        log_odds = np.sum(list(self.evidence.values()), axis=0)
        self.best = choices.best_alternative(log_odds)
        self.log_odds = log_odds[self.best]  # 0 where there is no alternative
        self.probabilities = choices.probabilities(log_odds)

    def take(self, sites: I64) -> "Verdicts":
        choices, rows = self.choices.take(sites)
        return Verdicts(choices, {name: each[rows] for name, each in self.evidence.items()})
