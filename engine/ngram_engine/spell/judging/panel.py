"""All the finders of errors together: which of their doubts stand, and which are sure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.doubts.doubter import Doubter, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.doubts.variety import VarietyFinder
from ngram_engine.spell.judging.reporting import SURE, Found, report
from ngram_engine.spell.judging.sureness import Sureness

_FOREIGN_REACH, _FOREIGN_SHARE = 8, 0.4  # words on each side, and the strangers among them
_LIKELY_SLIP = 0.5
_BY_CONTEXT = Grounds.CONFUSED, Grounds.SLIP


@dataclass(frozen=True)
class Panel:
    survey: Callable[[Sequence[TextBatch]], Survey]
    doubters: list[Doubter]
    sureness: Sureness
    variety: VarietyFinder | None = None

    def findings(self, batch: TextBatch, survey: Survey, threshold: float) -> list[Found]:
        """In text order."""
        found: list[Found] = []
        for doubter in filter(None, (*self.doubters, self.variety)):
            if doubts := doubter.doubts(batch, survey):
                doubts = doubts.past(threshold)
                found += report(batch, self.variety.respell(doubts) if self.variety else doubts)
        if found and self.sureness.dictionary.english:
            sites = np.array([each.start for each in found])
            foreign = survey.strangers[batch].share(sites, _FOREIGN_REACH) > _FOREIGN_SHARE
            unlisted = np.array(
                [each.grounds in (Grounds.UNLISTED, Grounds.SPACING) for each in found]
            )
            found = list(compress(found, unlisted | ~foreign))
        found = _without_rivals(found)
        if likely := [each for each in found if each.finding.confidence >= SURE]:
            self.sureness.confirm(likely, batch, survey)
        return found


def _without_rivals(found: list[Found]) -> list[Found]:
    """One finding for a word. An error also makes the words beside it fit badly."""

    def precedence(each: Found) -> tuple[int, float]:
        if each.finding.kind == "doubled" and each.finding.confidence < SURE:
            return Grounds.CONFUSED.value, -_LIKELY_SLIP  # `it it` is often meant as `it is`
        grounds = Grounds.CONFUSED if each.grounds in _BY_CONTEXT else each.grounds
        return grounds.value, -each.finding.confidence

    taken: set[int] = set()
    kept = []
    for each in sorted(found, key=precedence):
        margin = 1 if each.grounds is Grounds.SLIP else 0
        if taken.isdisjoint(range(each.start - margin, each.stop + margin)):
            taken.update(range(each.start, each.stop))
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)
