"""Measuring a checker on clean text: each confusable word as written, and swapped."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import batched, cut_files
from ngram_engine.text.passages import Source

if TYPE_CHECKING:
    from ngram_engine.spell.doubts.survey import Survey


class Rates(NamedTuple):
    occurrences: int
    accuracy: float  # the written word scores strictly highest, before the prior
    recall: float  # swapped for an alternative, it is flagged and put right
    false_alarm_rate: float  # as written, it is flagged

    @classmethod
    def of(cls, tallies: F64) -> "Rates":
        seen, right, alarms, swapped, caught = tallies.tolist()
        return cls(int(seen), right / seen, caught / max(swapped, 1), alarms / seen)


@dataclass(frozen=True)
class Measurement:
    overall: Rates
    sets: dict[str, Rates]  # of the sets that occur; a word in two counts in both


def measure_checker(
    checker: Checker, clean_text: Source, *, encoding: str = "utf-8", progress: Progress = silent
) -> Measurement:
    """Try each confusable word of a text without errors, as written and swapped."""
    groups = batched(*cut_files(clean_text, encoding, checker.tokenizer), progress)
    confusables = checker.confusions.confusables
    phrases = confusables.phrases
    tallies = np.zeros((len(phrases), 5))
    for batches, survey in checker.rounds(groups, progress=progress):
        for done, tally in enumerate(map_parts(partial(_tally, checker, survey), batches)):
            progress(Step("Measuring", done, len(batches), "batches"))
            tallies += tally
    if not tallies.any():
        remedy = Phrase("Give more text, or other {}.", Setting("confusions"))
        raise NgramError("the text has no word of the confusion sets.", remedy, setting="text")
    by_word = dict(zip(phrases, tallies, strict=True))
    sets = {s.name: np.sum([by_word[w] for w in s.doubted], 0) for s in confusables.sets}
    occurring = {name: Rates.of(tally) for name, tally in sets.items() if tally[0]}
    return Measurement(Rates.of(tallies.sum(0)), occurring)


def _tally(checker: Checker, survey: "Survey | None", batch: TextBatch) -> F64:
    """For each member: occurrences, right, false alarms, swapped, caught."""
    finder = checker.confusions
    choices, priors = finder.confusables.find(batch.words, batch.hidden)
    sites, written = len(choices.starts), choices.options[choices.bounds[:-1]]
    tallies = np.zeros((len(choices.phrases), 5))
    if not sites:
        return tallies
    verdicts = finder.weigh(batch, survey, choices, priors)
    alarms = verdicts.log_odds > checker.threshold
    scores = np.sum([each for name, each in verdicts.evidence.items() if name != "prior"], 0)
    right = scores[choices.best_alternative(scores)] < 0
    rows, swaps, priors = finder.confusables.swapped(choices)
    origins = choices.by_row(np.arange(sites))[rows]
    tried, caught = np.bincount(origins, minlength=sites), np.zeros(sites)
    if len(rows):
        verdicts = finder.weigh(batch, survey, swaps, priors)
        flagged = verdicts.log_odds > checker.threshold
        repaired = flagged & (swaps.options[verdicts.best] == written[origins])
        caught = np.bincount(origins, repaired, sites) / np.maximum(tried, 1)
    np.add.at(tallies, written, np.column_stack([np.ones(sites), right, alarms, tried > 0, caught]))
    return tallies
