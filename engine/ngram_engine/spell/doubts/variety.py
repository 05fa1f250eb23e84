"""American spellings in a text that is to be British, or the other way round."""

from dataclasses import dataclass, replace

import numpy as np

from ngram_engine.spell.documents.batch import NAME, TextBatch
from ngram_engine.spell.documents.words import without_ending
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import Verdicts
from ngram_engine.spell.word_list import WordList

_ODDS = 2.0  # log10
_HEADING = 0.7  # the share of capitals in a sentence from which they make no name


@dataclass(frozen=True)
class VarietyFinder:
    spellings: dict[str, str]  # for each word of the other variety, the one that is wanted
    personal: WordList

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        wrong = {
            type_: (part, number)
            for type_, word in enumerate(batch.words.spellings)
            for number, part in enumerate(without_ending(word).split("-"))
            if part in self.spellings and part not in self.personal
        }
        sites = np.flatnonzero(np.isin(batch.words.types, list(wrong)) & ~batch.hidden)
        # Pearl Harbor and the Labour Party keep their spelling.
        sites = sites[(batch.shapes[sites] != NAME) | (batch.share_of_capitals(sites) > _HEADING)]
        if not len(sites):
            return None
        words, parts = zip(*map(wrong.__getitem__, batch.words.types[sites].tolist()), strict=True)
        choices = Choices.of_pairs(
            sites, sites + 1, words, [self.spellings[word] for word in words]
        )
        verdicts = Verdicts(choices, {"variety": choices.spread_over(np.full(len(sites), _ODDS))})
        return Doubts("typo", Grounds.RULE, verdicts, np.array(parts))

    def respell(self, doubts: Doubts) -> Doubts:
        """With suggestions in the wanted variety."""
        choices = doubts.verdicts.choices
        phrases = [self.spellings.get(phrase, phrase) for phrase in choices.phrases]
        doubts.verdicts.choices = replace(choices, phrases=phrases)
        return doubts
