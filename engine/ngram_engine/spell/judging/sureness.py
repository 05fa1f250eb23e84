"""Which likely findings may be applied unseen: those where what is written cannot well be meant.

Confidence weighs the written word against the known ones. It cannot weigh a reading that no model
has: a term, a name, another language, or a sentence that goes on in a way that n-grams miss.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.spell.documents.batch import LOWER, NAME, OPENING, SHOUTED, TextBatch
from ngram_engine.spell.doubts.doubter import Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.judging.reporting import Found
from ngram_engine.spell.lexicon.compounds import could_be_coined
from ngram_engine.spell.lexicon.dictionary import Dictionary
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.lexicon.resemblance import (
    has_same_letters,
    may_be_variant,
    spells_same_word,
)
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.windows import Speller, Windows
from ngram_engine.text.tokenizer import Tokenizer

_RULED_OUT = 0.7  # log10 odds against a real word, from the words before it alone
_TERM_USES = 6  # in different sentences
_MOST_SLIPS = 0.02  # of a word's uses; a spelling that is commoner than this is a habit
_EVERYDAY = -3.3  # log10 probability of words such as `their`, in whose places no term stands
_SHORT, _LONG = 5, 8  # letters; the shorter a term, the likelier it is near a word by chance
_normalise = Tokenizer().normalise


class Sureness(NamedTuple):
    dictionary: Dictionary
    speller: Speller  # of the model that knows the language best

    def confirm(self, likely: Sequence[Found], batch: TextBatch, survey: Survey) -> None:
        """Leave `sure` set only on those of these findings that deserve it."""
        sites, stops = np.array([(found.start, found.stop) for found in likely]).T
        written = [_normalise(found.finding.word) for found in likely]
        meant = [_normalise(found.finding.suggestion) for found in likely]
        grounds = np.array([found.grounds for found in likely])
        may_be_name = (batch.shapes[sites] != LOWER) | batch.caseless(sites)
        slips = self._plain_slips(written, meant, may_be_name) & ~_is_term(written, meant, survey)
        ruled_out = self._ruled_out(Choices.of_pairs(sites, stops, written, meant), batch)
        cases = [grounds == each for each in (Grounds.RULE, Grounds.UNLISTED, Grounds.CONFUSED)]
        sure = np.select(cases, [True, slips, ruled_out], False) & ~_is_label(batch, sites)
        if self.dictionary.english:
            sure &= ~survey.strangers[batch].surround(sites, excused=sites[sure])
        for found, verdict in zip(likely, sure.tolist(), strict=True):
            found.finding.sure &= verdict

    def _ruled_out(self, pairs: Choices, batch: TextBatch) -> NDArray[np.bool_]:
        """Nearly anything can follow a sound beginning, as `numbers` can follow `They're`.

        So the words before must rule the word out, and those after must not speak for it.
        """
        windows = Windows(self.speller, batch, pairs)
        before, whole = (
            pairs.against_written(windows.in_context(onwards=both))[1::2] for both in (False, True)
        )
        return np.asarray((before > _RULED_OUT) & (whole >= before))

    def _plain_slips(
        self, written: list[str], meant: list[str], may_be_name: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Which of these words are unlikely to be right ones that the dictionary lacks."""
        look_up = self.dictionary.look_up
        standings, lengths = look_up(written)[0], np.array(list(map(len, written)))
        misspelt = np.array(list(map(spells_same_word, written, meant)))
        jumbled = np.array(list(map(has_same_letters, written, meant)))
        variant = np.array(list(map(may_be_variant, written, meant)))
        everyday = look_up(meant)[1] > _EVERYDAY

        heard = standings == Standing.HEARD
        attested = (standings < Standing.HEARD) | (heard & may_be_name)
        coined = variant | could_be_coined(written, look_up)
        near_by_chance = (lengths < _LONG) & (may_be_name | heard) & ~jumbled
        near_by_chance |= lengths <= _SHORT
        plain = misspelt | (jumbled & everyday) | ~(coined | near_by_chance)
        return np.asarray(plain & ~attested)


def _is_term(written: list[str], meant: list[str], survey: Survey) -> NDArray[np.bool_]:
    """A habit of the text, or a word that recurs in its prose and is in its code too."""
    uses = survey.counts.uses(written)
    habit = (uses >= _TERM_USES) & (uses > _MOST_SLIPS * survey.counts.uses(meant))
    coded = [
        ours in survey.code_words and not has_same_letters(ours, theirs)
        for ours, theirs in zip(written, meant, strict=True)
    ]
    return np.asarray(habit | ((uses > 1) & np.array(coded)))


def _is_label(batch: TextBatch, sites: np.ndarray) -> NDArray[np.bool_]:
    """Capitals that the sentence does not explain, or a chain of hyphens, make a name."""
    shapes, words = batch.shapes[sites], batch.words
    opens_name = (shapes == OPENING) & (batch.shapes[sites + 1] == NAME)
    chained = np.array([words.spellings[type_].count("-") > 1 for type_ in words.types[sites]])
    return np.asarray(~np.isin(shapes, (LOWER, OPENING, SHOUTED)) | opens_name | chained)
