"""The context rule: how well each candidate fits the words on both sides of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.progress import Progress
from ngram_engine.runtime.runs import bounds_of, sum_between
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.words import CLITICS, is_punctuation
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.rules.cues import Cues
from ngram_engine.spell.rules.fit import fit_odds
from ngram_engine.spell.rules.own_model import OwnModel
from ngram_engine.spell.rules.tone import tones
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.patterns import PatternCounts
from ngram_engine.spell.scoring.verdicts import LogScores
from ngram_engine.spell.scoring.windows import FLOOR, Speller, Windows
from ngram_engine.spell.scoring.word_classes import CLASSES, ClassModel
from ngram_engine.text.vocabulary import RESERVED


class Mix(NamedTuple):
    """The weight of each log10 score, fitted by logistic regression on held-out text."""

    ngrams: float = 0  # English, in context
    classes: float = 0
    company: float = 0
    spoken: float = 0  # out of context, by the same model: it leans to speech, so this is taken off
    written: float = 0  # out of context, by the lexicon
    contraction: float = 0
    tone: float = 0  # for a contraction, by how conversational its sentence is
    own_ngrams: float = 0
    own_classes: float = 0
    own_alone: float = 0
    own_cues: float = 0


# From tests/benchmarks/fit_context_weights.py.
_ENGLISH_ONLY = Mix(
    ngrams=0.61, classes=0.18, company=0.1, spoken=-0.38, written=0.32, contraction=-0.56, tone=2.42
)
_MODEL_ONLY = Mix(own_ngrams=0.79, own_alone=0.03)
_CORPUS_ONLY = Mix(own_ngrams=0.34, own_alone=-0.06, own_cues=0.59)
_WITH_MODEL = Mix(
    ngrams=0.48, classes=0.11, company=0.06, spoken=-0.5, written=0.11, contraction=0.21, tone=2.18
)._replace(own_ngrams=0.32, own_classes=0.13, own_alone=0.14)
_WITH_CORPUS = Mix(
    ngrams=0.46, classes=0.08, company=0.07, spoken=-0.47, written=0.05, contraction=0.27, tone=1.16
)._replace(own_ngrams=0.1, own_alone=0.14, own_cues=0.5)
_HALF_TRUST = 15  # occurrences of a set in the user's corpus, at which it has half its full say
_SETTLED = -1.0  # log10 odds of the best alternative
_NETWORK_SHARE = 0.6
_MOST_MARKS = 24  # punctuation marks and clitics that get a class each


class ContextRule:
    def __init__(
        self,
        english: English | None,
        own: OwnModel | None,
        confusables: Confusables,
        progress: Progress,
    ) -> None:
        self._english, self._own = english, own
        self._cues = self._own_classes = None
        # The user's text has its say on the sets that it has met. On others, `fallback` holds.
        self._mix = self.fallback = _ENGLISH_ONLY if english else _MODEL_ONLY
        if own and (corpus := own.corpus()):
            self._cues = Cues(corpus, confusables, _classifier(english, own.speller), progress)
            self._mix = _WITH_CORPUS if english else _CORPUS_ONLY
        elif own and english:
            classes = np.array(list(map(_classifier(english, own.speller), own.speller.words)))
            self._own_classes = ClassModel.of(own.speller.model, classes.astype(np.uint8), progress)
            self._mix = _WITH_MODEL
        self._met = np.zeros(len(confusables.phrases))
        if own and confusables.phrases:
            ids, bounds = own.speller.spell_all(confusables.phrases)
            self._met[:] = [min(c, default=0) for c in np.split(own.counts[ids], bounds[1:-1])]
        self._several = np.array([" " in phrase for phrase in confusables.phrases], int)
        self._written = _written_log_probs(english, confusables.phrases)
        self._contracted = np.array([word.endswith(CLITICS) for word in confusables.phrases], float)

    def weigh(self, batch: TextBatch, choices: Choices, counts: PatternCounts | None) -> LogScores:
        """The evidence on members of confusion sets."""
        scores, trust = self.scores(batch, choices), self.trust(choices)
        evidence: LogScores = {}
        for name, score in scores.items():
            weight = trust * getattr(self._mix, name) + (1 - trust) * getattr(self.fallback, name)
            source = "your text" if name.startswith("own") else "English"
            evidence[source] = evidence.get(source, 0) + weight * score
        if self._english and counts and not self._own:
            evidence["context"] = self._second_look(
                self._english, batch, counts, choices, evidence["English"]
            )
        return evidence

    def _second_look(
        self,
        english: English,
        batch: TextBatch,
        counts: PatternCounts,
        choices: Choices,
        scores: F64,
    ) -> F64:
        """What the network adds, where the first look leaves room for doubt."""
        odds = choices.against_written(scores)
        one_word = np.add.reduceat(self._several[choices.options], choices.bounds[:-1]) == 0
        open_sites = one_word & (odds[choices.best_alternative(odds)] > _SETTLED)
        doubted, rows = choices.take(np.flatnonzero(open_sites))
        added = np.zeros(len(odds))
        added[rows] = _NETWORK_SHARE * (fit_odds(english, batch, counts, doubted) - odds[rows])
        return added

    def trust(self, choices: Choices) -> F64:
        """For each row, from 0 to 1: how well the user's text knows the words of its site."""
        met = np.add.reduceat(self._met[choices.options], choices.bounds[:-1])
        return choices.by_row(met / (met + _HALF_TRUST))

    def scores(self, batch: TextBatch, choices: Choices) -> LogScores:
        """Unweighted, by the names in `Mix`."""
        scores = {}
        if english := self._english:
            windows = Windows(english.speller, batch, choices)
            scores["ngrams"], scores["spoken"] = windows.in_context(), windows.alone()
            scores["classes"] = windows.score(english.classes.score_ids)
            scores["company"] = np.add(*english.company.sides(*windows.edges()))
            scores["written"] = self._written[choices.options]
            scores["contraction"] = contracted = self._contracted[choices.options]
            scores["tone"] = contracted * choices.by_row(tones(english, batch, choices))
        if self._own:
            windows = Windows(self._own.speller, batch, choices)
            scores["own_ngrams"], scores["own_alone"] = windows.in_context(), windows.alone()
            if self._own_classes:
                scores["own_classes"] = windows.score(self._own_classes.score_ids)
            if self._cues:
                scores["own_cues"] = self._cues.score(batch.words, choices)
        return scores


def _written_log_probs(english: English | None, phrases: list[str]) -> F64:
    """A phrase's words count one by one, as they do in the score that this replaces."""
    if english is None:
        return np.zeros(len(phrases))
    words = [phrase.split() for phrase in phrases]
    log_probs = np.maximum(english.lexicon.look_up(w for each in words for w in each)[1], FLOOR)
    return sum_between(log_probs, bounds_of(list(map(len, words))))


def _classifier(english: English | None, own: Speller) -> Callable[[str], int]:
    """A word's class. The user's punctuation, which the English model lacks, gets its own."""
    common = [own.words[id_] for id_ in np.argsort(-own.model.log_probs[0])[: CLASSES * 2].tolist()]
    marks = [word for word in common if is_punctuation(word) or word in CLITICS][:_MOST_MARKS]
    special = [*RESERVED, *marks] if english else [*RESERVED, *common]
    numbers = {word: CLASSES + number for number, word in enumerate(special)}

    def class_of(word: str) -> int:
        if word in numbers or english is None:
            return numbers.get(word, 0)
        ids = english.speller.spell(word)
        return int(english.classes.classes[ids[-1]]) if ids and ids[-1] else CLASSES

    return class_of
