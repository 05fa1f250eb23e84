"""A word written twice."""

import re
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

# Grammar doubles the first few, and emphasis or a noise the others.
_MEANT = re.compile(
    "had|that|do|her|very|really|so|no|yes|yeah|many|much|far|long|big|little|well|now|there|hear"
    "|bye|ha|ho|oh|blah|night|knock|tut|tsk|boo|yum|[b-hj-z]"
)
_NEVER_MEANT = re.compile("the|an?|of|and|with|from|than|are|be|been|we|they|should|would|has|have")
_CERTAIN, _LIKELY, _POSSIBLE = 2.0, 0.9, 0.2  # log10 odds: for those, common words, and others
_COMMON = -3.5  # log10 probability
_HABIT = 50  # a word is doubled on purpose in a text that doubles it once in so many uses
_WORD_AND_PAIR = [PATTERNS.index("W"), PATTERNS.index("Ww")]


@dataclass(frozen=True)
class DoublingFinder:
    english: English

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        types, shapes, prose = batch.words.types, batch.shapes, ~batch.hidden
        twice = (types[:-1] == types[1:]) & prose[:-1] & prose[1:]
        thrice = np.roll(twice, 1) | np.roll(twice, -1)
        second_is_plain = (shapes[1:] == LOWER) | batch.words.places_of("i")[1:]
        first_is_plain = (shapes[:-1] <= OPENING) | batch.words.places_of("i")[1:]
        sites = np.flatnonzero(twice & ~thrice & first_is_plain & second_is_plain)
        words = [batch.words.spellings[type_] for type_ in types[sites].tolist()]
        standings, log_probs = self.english.lexicon.look_up(words)
        doubted = (standings == Standing.RIGHT) & np.array(
            [not _MEANT.fullmatch(word) for word in words], bool
        )
        if not doubted.any():
            return None
        sites, words = sites[doubted], np.array(words, object)[doubted].tolist()
        never = np.array([bool(_NEVER_MEANT.fullmatch(word)) for word in words])
        odds = np.select([never, log_probs[doubted] > _COMMON], [_CERTAIN, _LIKELY], _POSSIBLE)
        marks = self.english.marker.marks(words)
        uses, doubles = survey.counts.elsewhere(batch, sites, marks, _WORD_AND_PAIR).T
        habit = np.where(never, 0, np.log10(1 + _HABIT * doubles**2 / (uses + _HABIT)))
        choices = Choices.of_pairs(sites, sites + 2, [f"{word} {word}" for word in words], words)
        evidence = {"English": choices.spread_over(odds), "this text": choices.spread_over(-habit)}
        return Doubts("doubled", Grounds.RULE, Verdicts(choices, evidence))
