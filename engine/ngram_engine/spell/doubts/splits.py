"""A word split in two."""

from dataclasses import dataclass

import numpy as np

from ngram_engine.spell.documents.batch import LOWER, OPENING, TextBatch
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.patterns import PATTERNS
from ngram_engine.spell.scoring.verdicts import Verdicts
from ngram_engine.spell.scoring.windows import Windows

_PAIR = [PATTERNS.index("Ww")]
_MOST_OTHER_USES = 1  # of the two words side by side
_RAREST = -6.5  # log10 probability of the whole
_PRIOR = -3.3  # log10 odds of a stray space
_BY_NGRAMS, _BY_USES, _BY_HALF = 0.6, 0.4, 1.5  # the last is for each half that is no word


@dataclass(frozen=True)
class SplitFinder:
    english: English

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        spellings, types = np.array(batch.words.spellings, object), batch.words.types
        plain = np.fromiter(map(str.isalpha, spellings), bool)[types] & ~batch.hidden
        cased = (batch.shapes[:-1] <= OPENING) & (batch.shapes[1:] == LOWER)
        sites = np.flatnonzero(plain[:-1] & plain[1:] & cased)
        uses = survey.counts.elsewhere(batch, sites, survey.counts.marks_at(batch, sites), _PAIR)
        sites = sites[uses[:, 0] <= _MOST_OTHER_USES]
        wholes = spellings[types[sites]] + spellings[types[sites + 1]]
        standings, log_probs = self.english.lexicon.look_up(wholes)
        joins = (standings == Standing.RIGHT) & (log_probs > _RAREST)
        if not joins.any():
            return None
        sites, wholes = sites[joins], wholes[joins].tolist()
        halves = spellings[types[sites]], spellings[types[sites + 1]]
        choices = Choices.of_pairs(sites, sites + 2, (halves[0] + " " + halves[1]).tolist(), wholes)
        strays = np.add(*(self._is_stray(survey, half.tolist()) for half in halves))
        evidence = {
            "English": _BY_NGRAMS * Windows(self.english.speller, batch, choices).in_context(),
            "this text": choices.spread_over(_BY_USES * np.log10(1 + survey.counts.uses(wholes))),
            "prior": choices.spread_over(_PRIOR + _BY_HALF * strays + survey.carelessness),
        }
        return Doubts("typo", Grounds.SPACING, Verdicts(choices, evidence))

    def _is_stray(self, survey: Survey, words: list[str]) -> np.ndarray:
        """Which are neither English nor terms of the text."""
        standings, log_probs = self.english.lexicon.look_up(words)
        letter = np.array([len(word) <= 2 for word in words]) & (log_probs < -4)
        return np.asarray(
            ((standings != Standing.RIGHT) | letter) & (survey.counts.uses(words) <= 2), int
        )
