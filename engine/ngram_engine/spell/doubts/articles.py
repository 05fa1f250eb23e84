"""`a` before the sound of a vowel, and `an` before that of a consonant."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64
from ngram_engine.spell.documents.batch import ACRONYM, LOWER, OPENING, SHOUTED, TextBatch
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.english.openings import Opening, opening_of
from ngram_engine.spell.rules.fit import fit_odds
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import Verdicts

_PHRASES = ["a", "an", "as", "and"]
_A, _AN, _AS, _AND = range(4)
# Before these, `a` is a letter or a variable.
_BEGINS_NO_NOUN = re.compile(
    "a[nst]?|and|are|after|also|against|equals|exists|i[fnst]?|isn't|into|instead|o[fnr]|onto|over"
    "|unless|until|under|etc"
)
_BEFORE_LISTED, _BEFORE_OTHERS = 1.7, 0.7  # log10 odds of an error, by the word that follows
_OTHER_WORD = -1.5  # log10 odds that `as` or `and` was meant, and not the other article
_MOST_FOR_OTHER_WORD = 0.7  # since `in` or `any` may have been meant just as well
_FIRST_PART = re.compile(r"[^\W\d_]+|\d+|.")


@dataclass(frozen=True)
class ArticleFinder:
    english: English

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        words = batch.words
        is_an = words.places_of("an")
        articles = (words.places_of("a") | is_an) & ~batch.hidden & (batch.shapes <= OPENING)
        sites = np.flatnonzero(articles)
        spoken = np.flatnonzero(~words.places_of('"', "“", "`", "``"))
        nexts = spoken[np.searchsorted(spoken, sites + 1)]
        openings, listed = self._openings(batch, nexts)
        wrong = openings & np.where(is_an[sites], Opening.VOWEL, Opening.CONSONANT) == 0
        if not wrong.any():
            return None
        sites, nexts = sites[wrong], nexts[wrong]
        plain = listed[wrong] & (batch.shapes[nexts] == LOWER) & ~batch.hidden[nexts]
        rows = np.where(is_an[sites, None], [_AN, _A, _AND], [_A, _AN, _AS])
        mended = _choices(sites, rows[:, 1:])
        other_word = fit_odds(self.english, batch, survey.counts, mended)[1::2] + _OTHER_WORD
        other_word = np.minimum(other_word, _MOST_FOR_OTHER_WORD)
        shares = np.zeros(rows.shape)
        shares[:, 1] = -np.log10(1 + 10**other_word)
        shares[:, 2] = shares[:, 1] + other_word
        choices = _choices(sites, rows)
        by_sound = choices.spread_over(np.where(plain, _BEFORE_LISTED, _BEFORE_OTHERS))
        verdicts = Verdicts(choices, {"sound": by_sound, "context": shares.ravel()})
        return Doubts("confusion", Grounds.RULE, verdicts)

    def _openings(self, batch: TextBatch, sites: I64) -> tuple[I64, NDArray[np.bool_]]:
        """How the word at each site opens, and whether the pronouncing dictionary has it."""
        capitals = np.isin(batch.shapes[sites], (ACRONYM, SHOUTED))
        cases, which = np.unique(2 * batch.words.types[sites] + capitals, return_inverse=True)
        wholes = [batch.words.spellings[case // 2] for case in cases.tolist()]
        words = [_FIRST_PART.findall(whole)[0] for whole in wholes]
        listed = self.english.openings[self.english.lexicon.ids(words)]
        openings = np.full(len(cases), Opening.EITHER)
        for at, word in enumerate(words):
            if not _BEGINS_NO_NOUN.fullmatch(wholes[at]):
                initials = bool(cases[at] % 2) or len(word) == 1
                openings[at] = opening_of(word, int(listed[at]), may_be_initials=initials)
        spoken = (listed > 0) & (np.fromiter(map(len, words), int) > 2)
        # Code is read aloud in many ways, unless it starts with a word.
        unknown = batch.hidden[sites] & ~spoken[which]
        return np.where(unknown, Opening.EITHER, openings[which]), spoken[which]


def _choices(sites: I64, rows: I64) -> Choices:
    bounds = rows.shape[1] * np.arange(len(sites) + 1)
    return Choices(sites, sites + 1, bounds, rows.ravel(), _PHRASES)
