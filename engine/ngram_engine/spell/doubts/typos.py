"""Words that no dictionary vouches for: which known word was meant, and is it an error at all?"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.documents.batch import LOWER, NAME, OPENING, TextBatch
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.lexicon.dictionary import NEVER_MET, Dictionary
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.lexicon.resemblance import (
    has_same_letters,
    may_be_variant,
    spells_same_word,
)
from ngram_engine.spell.rules.own_model import OwnModel
from ngram_engine.spell.scoring import network
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.marks import CLASS, hashes
from ngram_engine.spell.scoring.network import Clues, load_network
from ngram_engine.spell.scoring.patterns import PATTERNS, log_counts
from ngram_engine.spell.scoring.verdicts import LogScores, Verdicts
from ngram_engine.spell.scoring.windows import Windows
from ngram_engine.text.vocabulary import RESERVED, UNK

_BESIDE = [PATTERNS.index(pattern) for pattern in ("wW", "Ww", "wWw")]
_BY_PATTERN = 0.3  # the weight of a candidate's log10 count in each of those
_UNNAMED = -2.0  # log10 odds that a word which is not among the candidates was meant
_LONGEST_ABBREVIATION = 5
_LEEWAY = 1.0  # log10
_OVERWHELMING = 6.0  # log10 odds
_NEAR, _FAR = 2, 8  # words on each side


class Suspects(NamedTuple):
    """A batch's unlisted words, weighed against their candidates."""

    verdicts: Verdicts
    which: I64  # by site: its word in the survey's readings
    rows: I64  # by row: its candidate there, or -1 for the word as written


@dataclass(frozen=True)
class TypoFinder:
    dictionary: Dictionary
    english: English | None
    own: OwnModel | None

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        if not (suspects := self.suspects(batch, survey)):
            return None
        verdicts = suspects.verdicts
        shapes = batch.shapes[verdicts.choices.starts]
        if self.dictionary.english:
            fitted = load_network(network.WEIGHTS / "typos.npz")
            clues, classes = self.clues(batch, survey, suspects)
            odds = fitted.log_odds(clues, classes) + min(survey.carelessness, 0) / 2
            # Anything may be a name, so a capitalised word must be near a known one.
            plain = (shapes == LOWER) & ~clues["in a text without capitals"]
            of_names = np.minimum(odds, verdicts.log_odds + _LEEWAY)
            odds = np.where(plain, np.maximum(odds, _least_odds(survey, clues)), of_names)
        else:  # nothing says what the language's names look like
            odds = np.where(shapes == NAME, -_OVERWHELMING, verdicts.log_odds)
        verdicts = verdicts.with_odds(odds)
        return Doubts("typo", Grounds.UNLISTED, verdicts, survey.unlisted.in_batch(batch).parts)

    def suspects(self, batch: TextBatch, survey: Survey) -> Suspects | None:
        sites, which, _ = survey.unlisted.in_batch(batch)
        if not len(sites):
            return None
        readings, weights = survey.unlisted.readings, self.dictionary.weights
        sizes = np.diff(readings.bounds)[which] + 1
        bounds, rows = bounds_of(sizes), spread(readings.bounds[which] - 1, sizes)
        rows[bounds[:-1]] = -1
        # The written words are numbered below 0, so that one array has them and the candidates.
        numbers, options = np.unique(
            np.where(rows < 0, np.repeat(~which, sizes), rows), return_inverse=True
        )
        shown = readings.candidates.words
        phrases = [shown[at] if at >= 0 else readings.words[~at] for at in numbers.tolist()]
        choices = Choices(sites, sites + 1, bounds, options, phrases)

        others, lower = choices.alternatives, batch.shapes[sites] == LOWER
        frequency, typing = np.zeros((2, len(rows)))
        frequency[bounds[:-1]] = readings.as_written[which] + weights.capital * ~lower
        frequency[others] = weights.frequency * readings.candidates.log_probs[rows[others]]
        lost_capital = readings.names[rows[others]] & choices.by_row(lower)[others]
        typing[others] = weights.name * lost_capital - readings.costs[rows[others]]
        fits = {name: weights.context * fit for name, fit in self._fits(batch, choices).items()}
        evidence = {"frequency": frequency, "typing": typing, **fits}
        evidence["this text"] = _same_places(batch, survey, choices)
        return Suspects(Verdicts(choices, evidence, np.full(len(sites), _UNNAMED)), which, rows)

    def _fits(self, batch: TextBatch, choices: Choices) -> LogScores:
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

    def clues(self, batch: TextBatch, survey: Survey, suspects: Suspects) -> tuple[Clues, I64]:
        """What tells a typo from a term, a name or a foreign word."""
        sites = suspects.verdicts.choices.starts
        clues = _of_word(survey, suspects.which) | _of_best_candidate(survey, suspects)
        clues |= _of_place(batch, survey, sites)
        share, rate = survey.other_typos(suspects.which)
        clues |= {"share of typos": np.log10(share), "rate of typos": np.log10(rate)}
        clues["size of the text"] = np.full(len(sites), np.log10(survey.counts.size))
        return clues, survey.counts.around(batch, sites)[:, 1:3, CLASS].astype(int)


def _least_odds(survey: Survey, clues: Clues) -> F64:
    """A short or careless text gets no benefit of the doubt, where a long and clean one does."""
    unexplained = clues["unlisted word"] & (clues["length"] > np.log10(_LONGEST_ABBREVIATION))
    nearness = np.where(unexplained, 0, np.minimum(clues["odds"] + _LEEWAY, 0))
    vouched = 2 * clues["uses"] + clues["in code"] + (clues["length"] < np.log10(3))
    return np.asarray(nearness + 1.5 * survey.carelessness - _LEEWAY - vouched)


def _same_places(batch: TextBatch, survey: Survey, choices: Choices) -> F64:
    """For each candidate, the evidence of its other uses beside the same words."""
    words = hashes([phrase.lower() for phrase in choices.phrases])[choices.options]
    marks = np.column_stack([words, np.zeros_like(words)])
    uses = survey.counts.elsewhere(batch, choices.by_row(choices.starts), marks, _BESIDE)
    uses[choices.bounds[:-1]] = 0  # a typo that recurs does so in the same places
    return np.asarray(_BY_PATTERN * log_counts(uses).sum(1), float)


def _of_word(survey: Survey, which: I64) -> Clues:
    unlisted, readings = survey.unlisted, survey.unlisted.readings
    words = [readings.words[at] for at in which.tolist()]
    lengths = np.fromiter(map(len, words), float)
    relatives = [word[:-1] if word.endswith("s") else word + "s" for word in words]
    return {
        "length": np.log10(lengths),
        "letters": readings.spellings[which] / (lengths + 1),
        "listed": np.maximum(readings.log_probs[which] - NEVER_MET, 0),
        **{each.name.lower() + " word": readings.standings[which] == each for each in Standing},
        "could be coined": readings.coined[which],
        "uses": np.log10(unlisted.uses[which]),
        "uses of its plural or singular": log_counts(survey.counts.uses(relatives)),
        "share as a name": unlisted.named[which],
        "share in lower case": unlisted.lower[which],
        "in code": np.array([word in survey.code_words for word in words]),
    }


def _of_best_candidate(survey: Survey, suspects: Suspects) -> Clues:
    verdicts, which, rows = suspects
    readings, choices, best = survey.unlisted.readings, verdicts.choices, verdicts.best
    written = [readings.words[at] for at in which.tolist()]
    meant = [choices.phrases[option].lower() for option in choices.options[best].tolist()]
    near, evidence = rows[best] >= 0, verdicts.evidence

    def of_rows(values: np.ndarray, otherwise: float) -> F64:
        return np.append(values, otherwise)[rows[best]]

    return {
        "odds": np.minimum(verdicts.log_odds, _OVERWHELMING),
        "has a candidate": near,
        "its frequency": of_rows(readings.candidates.log_probs, NEVER_MET),
        "its typing cost": of_rows(readings.costs, _OVERWHELMING),
        "it is one edit away": of_rows(readings.candidates.edits == 1, 0),
        "it is a name": of_rows(readings.names, 0),
        "its fit": sum(
            evidence[name][best] for name in ("English", "your text") if name in evidence
        ),
        "its uses in such places": evidence["this text"][best],
        "its uses": log_counts(survey.counts.uses(meant) * near),
        "it is two words": np.array([" " in word for word in meant]),
        "it is spelled alike": near & np.array(list(map(spells_same_word, written, meant))),
        "it has the same letters": near & np.array(list(map(has_same_letters, written, meant))),
        "it is a variant": near & np.array(list(map(may_be_variant, written, meant))),
    }


def _of_place(batch: TextBatch, survey: Survey, sites: I64) -> Clues:
    shapes, strangers = batch.shapes, survey.strangers[batch]
    spellings = (batch.words.spellings[type_] for type_ in batch.words.types[sites].tolist())
    return {
        "opens a sentence": shapes[sites] == OPENING,
        "capitalised": shapes[sites] == NAME,
        "in capitals": shapes[sites] > NAME,
        "after a name": shapes[sites - 1] == NAME,
        "before a name": shapes[sites + 1] == NAME,
        "capitals in its sentence": batch.share_of_capitals(sites),
        "hyphens": np.array([min(word.count("-"), 2) for word in spellings]),
        "set off": batch.is_set_off(sites),
        "in a text without capitals": batch.caseless(sites),
        "strangers near": strangers.share(sites, _NEAR),
        "strangers far": strangers.share(sites, _FAR),
    }
