"""What every finder of errors does."""

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ngram_engine.runtime.arrays import I64
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.scoring.verdicts import Verdicts

if TYPE_CHECKING:
    from ngram_engine.spell.doubts.survey import Survey


class Grounds(Enum):
    """Why words are doubted. Of two doubts that overlap, the one listed first stands."""

    SPACING = auto()  # they are the halves of one word
    RULE = auto()  # they break a rule of English
    UNLISTED = auto()  # no dictionary has the word
    CONFUSED = auto()  # it is often confused with one that fits better
    SLIP = auto()  # a word one slip away fits better


class Doubts(NamedTuple):
    """Sites that are to be reported."""

    kind: str  # as a finding has it
    grounds: Grounds
    verdicts: Verdicts
    parts: I64 | None = None  # by site: which of its parts between hyphens is doubted

    def past(self, threshold: float) -> "Doubts":
        """Those whose log10 odds of an error pass the threshold."""
        sites = np.flatnonzero(self.verdicts.log_odds > threshold)
        parts = None if self.parts is None else self.parts[sites]
        return self._replace(verdicts=self.verdicts.take(sites), parts=parts)


class Doubter(Protocol):
    def doubts(self, batch: TextBatch, survey: "Survey") -> Doubts | None:
        """The sites that may be errors, if there are any."""
