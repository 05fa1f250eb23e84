"""The words of a document that no dictionary vouches for, with their candidates."""

import re
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64, U8
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.documents.batch import ACRONYM, LOWER, OPENING, SHOUTED, Batch
from ngram_engine.spell.documents.words import without_ending
from ngram_engine.spell.doubts.doubter import Doubts
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.lexicon.compounds import PREFIXES
from ngram_engine.spell.lexicon.dictionary import Dictionary, Readings
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.lexicon.letters import LONGEST
from ngram_engine.spell.rules.own_model import OwnModel
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import LogScores, Verdicts
from ngram_engine.spell.scoring.windows import Windows
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.vocabulary import RESERVED, UNK

_ENGLISH = re.compile(r"[a-z]+(?:'[a-z]+)?(?:-[a-z]+(?:'[a-z]+)?)*")
_ANY_LANGUAGE = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_ROMAN = re.compile(r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_SHORTEST = 3
_LONGEST_ACRONYM = 5
_LONGEST_ABBREVIATION = 4
_PROBABLY_RIGHT = 0.9
_CHECKED_SHAPES = LOWER, OPENING, SHOUTED, ACRONYM


class Suspects(NamedTuple):
    choices: Choices
    readings: Readings
    which: I64  # by site: its word in `readings`
    shapes: U8  # by site
    parts: list[int]  # by site: which of the parts between hyphens is doubted


@dataclass(frozen=True)
class TypoFinder:
    dictionary: Dictionary
    personal: WordList
    english: English | None
    own: OwnModel | None

    def doubts(self, batch: Batch, threshold: float) -> Doubts | None:
        if not (suspects := self.suspects(batch)):
            return None
        choices = suspects.choices
        verdicts = Verdicts(choices, self.weigh(suspects, self.context(batch, choices)))
        flagged = (verdicts.log_odds > threshold) & (np.diff(choices.bounds) > 1)
        if self.dictionary.english and threshold <= 0:
            flagged |= _unvouched(batch, suspects, verdicts)
        parts = list(compress(suspects.parts, flagged))
        return Doubts("typo", verdicts.take(np.flatnonzero(flagged)), parts)

    def context(self, batch: Batch, choices: Choices) -> LogScores:
        """How much likelier its neighbours make each candidate than it is anywhere."""
        evidence, share = {}, 1.0
        if own := self.own:
            tokens = own.counts.sum()
            own_share = 0.5 * tokens / (tokens + 200_000) if self.english else 1.0
            evidence["your text"] = own_share * Windows(own.speller, batch, choices).fit()
            share -= own_share
        if english := self.english:
            # The model has met common misspellings in fitting places, which is no proof of them.
            unlisted = english.lexicon.look_up(choices.phrases)[0] == Standing.HEARD
            phrases = np.where(unlisted, RESERVED[UNK], np.array(choices.phrases, object)).tolist()
            windows = Windows(english.speller, batch, replace(choices, phrases=phrases))
            evidence["English"] = share * windows.fit()
        return evidence

    def suspects(self, batch: Batch) -> Suspects | None:
        spellings, types = batch.words.spellings, batch.words.types
        doubts = _doubtful_parts(spellings, self.dictionary, self.personal)
        sizes = np.zeros(len(spellings), int)
        sizes[list(doubts)] = [len(part) for part, _ in doubts.values()]
        sites = np.flatnonzero((sizes[types] > 0) & ~batch.hidden)
        shapes = batch.shapes[sites]
        checked = np.isin(shapes, _CHECKED_SHAPES) & ~batch.is_clipped(sites)
        checked &= ~np.isin(shapes, (ACRONYM, SHOUTED)) | (sizes[types[sites]] > _LONGEST_ACRONYM)
        sites, shapes = sites[checked], shapes[checked]
        if not len(sites):
            return None
        by_site = [doubts[type_] for type_ in types[sites].tolist()]
        numbers: dict[str, int] = {}
        which = np.array([numbers.setdefault(part, len(numbers)) for part, _ in by_site])
        readings = self.dictionary.read(list(numbers))
        # The phrases are the written words, and then all their candidates.
        bounds = bounds_of(np.bincount(readings.candidates.asked, minlength=len(numbers)))
        counts = np.diff(bounds)[which] + 1
        options = spread(len(numbers) + bounds[which] - 1, counts)
        options[bounds_of(counts)[:-1]] = which
        phrases = [*numbers, *readings.candidates.words]
        choices = Choices(sites, sites + 1, bounds_of(counts), options, phrases)
        return Suspects(choices, readings, which, shapes, [number for _, number in by_site])

    def weigh(self, suspects: Suspects, context: LogScores) -> LogScores:
        """Each row's log10 score, by source of evidence."""
        choices, readings, _, shapes, _ = suspects
        dictionary, weights = self.dictionary, self.dictionary.weights
        frequency, typing, names = dictionary.for_candidates(readings.words, readings.candidates)
        frequency = np.append(dictionary.for_written(readings), frequency)[choices.options]
        typing, names = (
            np.pad(each, (len(readings.words), 0))[choices.options] for each in (typing, names)
        )
        frequency[choices.bounds[:-1]] += weights.capital * (shapes != LOWER)
        typing += weights.name * names * choices.by_row(shapes == LOWER)
        fits = {source: weights.context * fit for source, fit in context.items()}
        return {"frequency": frequency, "typing": typing, **fits}


def _unvouched(batch: Batch, suspects: Suspects, verdicts: Verdicts) -> NDArray[np.bool_]:
    """A word in no dictionary is reported even if no candidate is likelier.

    One that may be a coinage, a quoted term, an identifier, an abbreviation or a name that has lost
    its capital must at least be near a word.
    """
    choices, readings, which, shapes, _ = suspects
    standings, cased = readings.standings[which], ~batch.caseless(choices.starts)
    short = np.fromiter(map(len, readings.words), int)[which] <= _LONGEST_ABBREVIATION
    excused = short | ~cased | batch.is_set_off(choices.starts)
    excused |= batch.is_in_code(choices.starts, (readings.words[at] for at in which.tolist()))
    near = verdicts.probabilities[choices.bounds[:-1]] < _PROBABLY_RIGHT
    doubted = np.where(standings == Standing.UNLISTED, near | ~excused, near & cased)
    return np.asarray(doubted & (standings >= Standing.HEARD) & (shapes == LOWER))


def _doubtful_parts(
    spellings: list[str], dictionary: Dictionary, personal: WordList
) -> dict[int, tuple[str, int]]:
    """By type: its first doubtful part, between hyphens and before `'s`, and that part's number."""
    is_word = (_ENGLISH if dictionary.english else _ANY_LANGUAGE).fullmatch
    parts = []
    for type_ in np.flatnonzero(dictionary.look_up(spellings)[0] != Standing.RIGHT).tolist():
        word = spellings[type_]
        if is_word(word) and word not in personal:
            for number, part in enumerate(without_ending(word).split("-")):
                sized = _SHORTEST <= len(part) <= LONGEST
                if sized and part not in PREFIXES and not _ROMAN.fullmatch(part):
                    parts.append((type_, (part, number)))
    standings, _ = dictionary.look_up([part for _, (part, _) in parts])
    doubted = reversed(np.flatnonzero(standings != Standing.RIGHT).tolist())
    return dict(parts[at] for at in doubted if parts[at][1][0] not in personal)
