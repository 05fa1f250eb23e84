"""Which likely findings may be applied unseen: those where what is written cannot well be meant.

Confidence weighs the written word against the known ones. It cannot weigh a reading that no model
has: a term, a name, another language, or a sentence that goes on in a way that n-grams miss.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.spell.documents.batch import LOWER, NAME, OPENING, SHOUTED, Batch
from ngram_engine.spell.judging.foreign import among_foreign
from ngram_engine.spell.judging.reporting import Found
from ngram_engine.spell.lexicon.compounds import could_be_coined
from ngram_engine.spell.lexicon.dictionary import Dictionary
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.usage import Usage
from ngram_engine.spell.scoring.windows import Speller, Windows
from ngram_engine.text.tokenizer import Tokenizer

_RULED_OUT = 0.7  # log10 odds against a real word, from the words before it alone
_TERM_USES = 6  # in different sentences
_MOST_SLIPS = 0.02  # of a word's uses; a spelling that is commoner than this is a habit
_EVERYDAY = -3.3  # log10 probability of words such as `their`, in whose places no term stands
_SHORT, _LONG = 5, 8  # letters; the shorter a term, the likelier it is near a word by chance
_SILENT = re.compile(r"(.)(?=\1)|e(?=(?:ing|ly|ment)$)")  # a doubled letter, or a kept e
_MEANINGFUL_DOUBLE = re.compile(r"^(.)\1|ees?$|(?:ll|ss|tt)(?:ed|ing|ers?)$")  # pprint, biassed
_LITTLE_WORD = re.compile(r"^(\w\w?) ")
_normalise = Tokenizer().normalise


class Sureness(NamedTuple):
    dictionary: Dictionary
    speller: Speller  # of the model that knows the language best

    def confirm(self, likely: Sequence[Found], batch: Batch, usage: Usage) -> None:
        """Leave `sure` set only on those of these findings that deserve it."""
        sites, stops = np.array([(found.start, found.stop) for found in likely]).T
        written = [_normalise(found.finding.word) for found in likely]
        meant = [_normalise(found.finding.suggestion) for found in likely]
        is_typo = np.array([found.finding.kind == "typo" for found in likely])
        may_be_name = (batch.shapes[sites] != LOWER) | batch.caseless(sites)
        slips = self._plain_slips(written, meant, may_be_name) & ~_is_term(written, meant, usage)
        ruled_out = self._ruled_out(Choices.of_pairs(sites, stops, written, meant), batch)
        sure = np.where(is_typo, slips, ruled_out) & ~_is_label(batch, sites)
        if self.dictionary.english:
            sure &= ~among_foreign(self.dictionary, batch, sites, excused=sites[sure])
        for found, verdict in zip(likely, sure.tolist(), strict=True):
            found.finding.sure &= verdict

    def _ruled_out(self, pairs: Choices, batch: Batch) -> NDArray[np.bool_]:
        """Nearly anything can follow a sound beginning, as `numbers` can follow `They're`."""
        scores = Windows(self.speller, batch, pairs).in_context(onwards=False)
        return np.asarray(scores[1::2] - scores[::2] > _RULED_OUT)

    def _plain_slips(
        self, written: list[str], meant: list[str], may_be_name: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Which of these words are unlikely to be right ones that the dictionary lacks."""
        look_up = self.dictionary.look_up
        standings, lengths = look_up(written)[0], np.array(list(map(len, written)))
        misspelt = np.array(list(map(_spells_same_word, written, meant)))
        jumbled = np.array(list(map(_has_same_letters, written, meant)))
        variant = np.array(list(map(_may_be_variant, written, meant)))
        everyday = look_up(meant)[1] > _EVERYDAY

        heard = standings == Standing.HEARD
        attested = (standings < Standing.HEARD) | (heard & may_be_name)
        coined = variant | could_be_coined(written, look_up)
        near_by_chance = (lengths < _LONG) & (may_be_name | heard) & ~jumbled
        near_by_chance |= lengths <= _SHORT
        plain = misspelt | (jumbled & everyday) | ~(coined | near_by_chance)
        return np.asarray(plain & ~attested)


def _is_term(written: list[str], meant: list[str], usage: Usage) -> NDArray[np.bool_]:
    uses = usage.uses(written)
    return np.asarray((uses >= _TERM_USES) & (uses > _MOST_SLIPS * usage.uses(meant)))


def _is_label(batch: Batch, sites: np.ndarray) -> NDArray[np.bool_]:
    """Capitals that the sentence does not explain, or a chain of hyphens, make a name."""
    shapes, words = batch.shapes[sites], batch.words
    opens_name = (shapes == OPENING) & (batch.shapes[sites + 1] == NAME)
    chained = np.array([words.spellings[type_].count("-") > 1 for type_ in words.types[sites]])
    return np.asarray(~np.isin(shapes, (LOWER, OPENING, SHOUTED)) | opens_name | chained)


def _spells_same_word(written: str, meant: str) -> bool:
    """`occured`, `truely`, `dont` and `alot` can be read as no word but the one meant."""
    if meant.replace("'", "") == written or _LITTLE_WORD.sub(r"\1", meant) == written:
        return True
    long_enough = len(written) > _SHORT and not _MEANINGFUL_DOUBLE.search(written)
    return long_enough and _SILENT.sub("", written) == _SILENT.sub("", meant)


def _has_same_letters(written: str, meant: str) -> bool:
    return sorted(_SILENT.sub("", written)) == sorted(_SILENT.sub("", meant))


def _may_be_variant(written: str, meant: str) -> bool:
    """Dialect, old spellings and other languages elide letters, join words or end otherwise."""
    ours, theirs = written.removesuffix("s"), meant.removesuffix("s")
    other_ending = theirs.startswith(ours[:-1]) or ours.startswith(theirs)
    return other_ending or " " in meant or ("'" in written and "'" not in meant)
