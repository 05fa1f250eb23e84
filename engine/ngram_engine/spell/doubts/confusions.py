"""Members of confusion sets that stand where another member belongs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.batch import ACRONYM, MIXED, NAME, TextBatch
from ngram_engine.spell.documents.words import CLITICS
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import LogScores, Verdicts

if TYPE_CHECKING:
    from ngram_engine.spell.doubts.survey import Survey
    from ngram_engine.spell.scoring.patterns import PatternCounts

_NAME_ODDS = 2.5  # log10, that a confusable word with unexplained capitals is a name
_VERB_ODDS = 3.5  # log10, that a sentence has a verb
_SHORT_SENTENCE = 4  # words and marks


class SpellingRule(Protocol):
    def weigh(
        self, batch: TextBatch, choices: Choices, counts: "PatternCounts | None"
    ) -> LogScores:
        """The evidence, by its source."""


@dataclass(frozen=True)
class ConfusionFinder:
    confusables: Confusables
    rule: SpellingRule
    built_in: bool = False  # a user's own sets keep their prior, however careful the text is

    def doubts(self, batch: TextBatch, survey: "Survey | None") -> Doubts | None:
        choices, priors = self.confusables.find(batch.words, batch.hidden)
        if not len(priors):
            return None
        return Doubts("confusion", Grounds.CONFUSED, self.weigh(batch, survey, choices, priors))

    def weigh(
        self, batch: TextBatch, survey: "Survey | None", choices: Choices, priors: F64
    ) -> Verdicts:
        """The textbook rules have no survey and no prior: the likelier word wins."""
        if survey is None:
            return Verdicts(choices, self.rule.weigh(batch, choices, None))
        named = np.isin(batch.shapes[choices.starts], (NAME, ACRONYM, MIXED))
        priors = priors.copy()
        priors[choices.bounds[:-1]] += _NAME_ODDS * named + _VERB_ODDS * _has_only_verb(
            batch, choices
        )
        if self.built_in:
            priors[choices.alternatives] += survey.carelessness
        return Verdicts(choices, self.rule.weigh(batch, choices, survey.counts) | {"prior": priors})


def _has_only_verb(batch: TextBatch, choices: Choices) -> NDArray[np.bool_]:
    """Which sites are the contraction that opens a short sentence, such as `They're numbers.`"""
    contracted = np.array([phrase.endswith(CLITICS) for phrase in choices.phrases])
    ends = batch.words.sentence_ends()
    closing = np.searchsorted(ends, choices.starts)
    opens = choices.starts == ends[closing - 1] + 2
    short = ends[closing] - choices.starts <= _SHORT_SENTENCE
    return np.asarray(opens & short & contracted[choices.options[choices.bounds[:-1]]])
