"""Examples for the spell checker's networks: clean text, errors planted in it, and real ones."""

import random
import re
import string
from collections import defaultdict
from functools import cache, cached_property
from itertools import compress

import numpy as np

from ngram_engine.runtime.progress import silent
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.documents.pieces import batched, cut
from ngram_engine.spell.doubts.slips import Pairs
from ngram_engine.spell.findings import in_style_of
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.lexicon.slips import SLIPS
from ngram_engine.spell.rules.fit import fit_clues
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.word_list import WordList
from tests.benchmarks.fit_typo_weights import known_misspellings
from tests.benchmarks.network_training import Examples

# How much likelier than the rest each slip is planted, in log10. Real errors then refine this.
PLANTED_SLIPS = dict.fromkeys(SLIPS, -1.0) | {
    "lost s": 0,
    "extra s": -0.2,
    "lost ed": -0.4,
    "swap": -0.5,
    "lost last": -0.6,
    "lost letter": -0.6,
}
SLIP_RATE, SET_RATE = 0.08, 0.03  # of planting
ERROR_WEIGHT = 0.01  # the rate of errors that the examples' weights stand for
REAL_WEIGHT = 3  # a project has been reviewed, so that a draft has more typos than it does
KEPT = 0.1  # the share of the easy clean examples that is kept
WORD = re.compile(r"(?<![\w'’])[A-Z]?[a-z]{3,}(?![\w'’])")


class Planter:
    def __init__(self):
        self.checker = build_checker(words=WordList("/dev/null"))
        self.sets, self.typos, self.slips, *_ = self.checker.panel.doubters
        self.english = self.slips.english
        self.chance, self.numbers = random.Random(0), np.random.default_rng(0)
        slips = self.english.slips
        self._written = np.repeat(
            np.arange(len(slips.bounds) - 1, dtype=np.uint32), np.diff(slips.bounds)
        )
        self._by_meant = np.argsort(slips.meant, kind="stable")
        self._bounds = bounds_of(np.bincount(slips.meant, minlength=len(slips.bounds)))
        every = self.slips.prior_clues(Pairs(None, self._written, np.arange(len(slips.meant))))
        self._priors = 0.25 * every["rarity"] + np.array(list(PLANTED_SLIPS.values()))[slips.kinds]

    @cached_property
    def _listed_misspellings(self):
        """By the word meant: those so common that the larger lists have them."""
        wrong = [word for words in _misspellings()[1].values() for word in words]
        standings, listed = self.english.lexicon.look_up(wrong)[0], defaultdict(list)
        for word in compress(
            wrong, np.isin(standings, (Standing.RARE, Standing.OBSCURE, Standing.HEARD))
        ):
            if len(meant := _misspellings()[0][word]) > 5:
                listed[meant].append(word)
        return listed

    def surveyed(self, documents):
        """(name, text) pairs as one round: its batches, and their survey."""
        pieces = (
            piece for name, text in documents for piece in cut(name, [text], self.checker.tokenizer)
        )
        return next(self.checker.rounds(batched(pieces, None, silent)), ([], None))

    def fit_examples(self, batch, counts):
        """Each word against its alternatives, and a few of those as if they had been written."""
        sites, ids = self.slips.words(batch)
        clean = self.slips.screened(batch, counts, sites, ids)
        sizes = np.diff(self._bounds)[ids]
        rows, sites = self._by_meant[spread(self._bounds[ids], sizes)], np.repeat(sites, sizes)
        chosen = self.numbers.random(len(rows)) < SLIP_RATE * 10 ** self._priors[rows]
        rows, sites = rows[chosen], sites[chosen]
        tried = self.slips.screened(batch, counts, sites, self._written[rows])
        undone = np.isin(tried.sites << 32 | tried.rows, sites << 32 | rows)
        planted = tried.take(undone)
        for pairs, label, weight in (clean, 0, 1), (planted, 1, ERROR_WEIGHT / SLIP_RATE):
            words = map(
                self.english.lexicon.words, (pairs.written, self.english.slips.meant[pairs.rows])
            )
            choices = Choices.of_pairs(pairs.sites, pairs.sites + 1, *words)
            yield from self._examples(
                batch, counts, choices, label, weight, self._priors[pairs.rows]
            )
        yield from self._set_examples(batch, counts)

    def _set_examples(self, batch, counts):
        choices, _ = self.sets.confusables.find(batch.words, batch.hidden)
        phrases, others = np.array(choices.phrases, object)[choices.options], choices.alternatives
        sites, right = (
            choices.by_row(choices.starts)[others],
            choices.by_row(phrases[choices.bounds[:-1]])[others],
        )
        wrong = phrases[others]
        single = np.array([" " not in a + b for a, b in zip(right, wrong, strict=True)], bool)
        # Otherwise `to` and `of` would be all that mattered.
        pairs = np.unique(right + " " + wrong, return_inverse=True, return_counts=True)
        share = np.minimum(1, 3 / np.sqrt(pairs[2][pairs[1]]))
        for label, first, second, rate in (0, right, wrong, 1), (1, wrong, right, SET_RATE * 3):
            at = np.flatnonzero(single & (self.numbers.random(len(sites)) < rate * share))
            choices = Choices.of_pairs(sites[at], sites[at] + 1, first[at], second[at])
            weight = ERROR_WEIGHT / rate if label else 1
            yield from self._examples(batch, counts, choices, label, weight, np.zeros(len(at)))

    def _examples(self, batch, counts, choices, label, weight, priors):
        if cases := len(choices.starts):
            clues, classes = fit_clues(self.english, batch, counts, choices)
            gain = sum(clues[name] for name in clues if name.startswith("change in n-grams"))
            gain = 0.5 * (gain + clues["change in uses of wW"] + clues["change in uses of Ww"])
            kept = np.clip(10 ** (0.7 * (gain + priors - 1.5) + 9 * label), KEPT, 1)
            offsets = priors + np.log10(ERROR_WEIGHT)
            every = Examples(
                clues, classes.astype(np.uint8), np.full(cases, label), weight / kept, offsets
            )
            yield every.take(self.numbers.random(cases) < kept)

    def real_slip_examples(self, batch, survey, errors):
        """The screened pairs, and their priors' clues. Those that mend a known error are 1."""
        pairs = self.slips.screened(batch, survey.counts, *self.slips.words(batch))
        clues, classes = fit_clues(self.english, batch, survey.counts, self.slips.choices(pairs))
        meant = self.english.lexicon.words(self.english.slips.meant[pairs.rows])
        known = [
            errors.get((batch.pieces[place.piece].file, place.line, place.column), {}).get("right")
            for place in batch.places(pairs.sites, pairs.sites + 1)
        ]
        labels = np.array(
            [word == (right or "").lower() for word, right in zip(meant, known, strict=True)]
        )
        offsets = np.full(len(labels), survey.carelessness)
        every = Examples(
            clues | self.slips.prior_clues(pairs),
            classes.astype(np.uint8),
            labels,
            np.ones(len(labels)),
            offsets,
        )
        return every.take(labels | np.array([right is None for right in known]))

    def typo_examples(self, documents, rate, real=frozenset()):
        """The unlisted words of the documents, once typos are planted at this rate."""
        wrong, misspellings = set(real), _misspellings()[0]
        hard = self._listed_misspellings
        habits = {}  # a word that the writer cannot spell is wrong wherever it stands

        def mistype(found):
            word = found[0].lower()
            if habits.get(word, (0, 0))[1] or self.chance.random() < rate * (
                1 + 7 * (word in hard)
            ):
                typo, left = habits.get(word) or (self._typo(word, rate), 1)
                if word not in habits and self.chance.random() < 0.08:
                    left = self.chance.randint(2, 10)
                habits[word] = typo, left - 1
                if left == 1:
                    del habits[word]
                wrong.update({typo} - {word})
                return in_style_of(found[0], typo)
            return found[0]

        batches, survey = self.surveyed(
            (name, WORD.sub(mistype, text) if rate else text) for name, text in documents
        )
        for batch in batches:
            if suspects := self.typos.suspects(batch, survey):
                words = [survey.unlisted.readings.words[at] for at in suspects.which]
                labels = np.array([word in wrong or word in misspellings for word in words])
                # The benchmarks' misspellings are not learnt from.
                usable = np.array(
                    [word in wrong or misspellings.get(word, "") is not None for word in words]
                )
                weights = np.array([REAL_WEIGHT if word in real else 1 for word in words], float)
                yield Examples(
                    *self.typos.clues(batch, survey, suspects), labels, weights, 0 * weights
                ).take(usable)

    def _typo(self, word, rate):
        """A misspelling that people have made, or a slip at random; more in careless text."""
        known = self._listed_misspellings.get(word) or _misspellings()[1].get(word)
        if known and self.chance.random() < 0.7:
            typo = self.chance.choice(known)
        else:
            typo = self._slip(word)
        while len(typo) > 3 and self.chance.random() < 0.05 + 6 * rate:
            typo = self._slip(typo)
        standing = self.english.lexicon.look_up([typo])[0][0]
        return word if standing in (Standing.RIGHT, Standing.ACCEPTED) else typo

    def _slip(self, word):
        at = self.chance.randrange(1, len(word)) if self.chance.random() < 0.95 else 0
        head, old, tail = word[:at], word[at], word[at + 1 :]
        new = self.chance.choice("aeiou" if old in "aeiou" else string.ascii_lowercase)
        swapped = head + tail[:1] + old + tail[1:]
        others = (head + letters + tail for letters in ("", "", old + old, new, new + old))
        return self.chance.choice([swapped, *others])


@cache
def _misspellings():
    """Wrong -> right, or None where it is not to be learnt from; and right -> wrong ones."""
    misspellings, by_right = known_misspellings(), defaultdict(list)
    for wrong, right in misspellings.items():
        if right and wrong.isalpha() and wrong.isascii():
            by_right[right].append(wrong)
    return misspellings, by_right
