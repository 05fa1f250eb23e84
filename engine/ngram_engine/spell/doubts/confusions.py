"""Members of confusion sets that stand where another member belongs."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ngram_engine.runtime.arrays import F64
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.batch import ACRONYM, MIXED, NAME, Batch
from ngram_engine.spell.doubts.doubter import Doubts
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import LogScores, Verdicts

_NAME_ODDS = 2.5  # log10, that a confusable word with unexplained capitals is a name


class SpellingRule(Protocol):
    has_prior: bool  # whether it allows for writers being usually right

    def weigh(self, batch: Batch, choices: Choices) -> LogScores:
        """The evidence, by its source."""


@dataclass(frozen=True)
class ConfusionFinder:
    confusables: Confusables
    rule: SpellingRule

    def doubts(self, batch: Batch, threshold: float) -> Doubts | None:
        choices, priors = self.confusables.find(batch.words, batch.hidden)
        if not len(priors):
            return None
        verdicts = self.weigh(batch, choices, priors)
        return Doubts("confusion", verdicts.take(np.flatnonzero(verdicts.log_odds > threshold)))

    def weigh(self, batch: Batch, choices: Choices, priors: F64) -> Verdicts:
        evidence = self.rule.weigh(batch, choices)
        if self.rule.has_prior:
            named = np.isin(batch.shapes[choices.starts], (NAME, ACRONYM, MIXED))
            evidence["prior"] = priors.copy()
            evidence["prior"][choices.bounds[:-1][named]] += _NAME_ODDS
        return Verdicts(choices, evidence)
