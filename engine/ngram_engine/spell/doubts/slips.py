"""Right words in the wrong place: every word is doubted for the known words one slip away."""

import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, I64, U32
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import LOWER, OPENING, TextBatch
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.doubts.survey import Survey
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.lexicon.slips import SLIPS
from ngram_engine.spell.rules.fit import fit_odds
from ngram_engine.spell.scoring import network
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.network import Clues
from ngram_engine.spell.scoring.patterns import PATTERNS, PatternCounts, log_counts
from ngram_engine.spell.scoring.verdicts import Verdicts
from ngram_engine.spell.word_list import WordList

# A quick score screens out most pairs, so that the network sees few. These are its weights.
_BY_PATTERN = {"W": 0.42, "wW": 0.55, "Ww": 0.46, "cWc": 0.22, "wWw": 0.38}
_BY_FREQUENCY, _BY_COMPANY, _BY_RARITY = 0.1, 0.33, 0.25
_LOG_SIZES, _LEAST_SCORES = (3.5, 6.0), (-0.3, 0.6)  # a short text can afford to screen less
_QUICK = [PATTERNS.index(pattern) for pattern in _BY_PATTERN]
_VOUCHED = 2  # other uses between the same two words, at which a word is not doubted
_RAREST = -7.0  # log10 probability
_LONGEST_SLIP = 5.0  # log10 cost; an ending is one slip however many letters it has


class Pairs(NamedTuple):
    """Words, each with one that may have been meant."""

    sites: I64  # rising
    written: U32  # lexicon ids
    rows: I64  # of `Slips`

    def take(self, some: np.ndarray) -> "Pairs":
        return Pairs(self.sites[some], self.written[some], self.rows[some])


@dataclass(frozen=True)
class SlipFinder:
    english: English
    personal: WordList

    def doubts(self, batch: TextBatch, survey: Survey) -> Doubts | None:
        pairs = self.screened(batch, survey.counts, *self.words(batch))
        if not len(pairs.sites):
            return None
        choices = self.choices(pairs)
        weights = json.loads((network.WEIGHTS / "slips.json").read_text("utf-8"))
        priors = np.zeros(len(choices.options))
        priors[choices.alternatives] = survey.carelessness + sum(
            weights[name] * clue for name, clue in self.prior_clues(pairs).items()
        )
        fits = weights["fit"] * fit_odds(self.english, batch, survey.counts, choices)
        verdicts = Verdicts(choices, {"context": fits, "prior": priors})
        return Doubts("confusion", Grounds.SLIP, verdicts)

    def words(self, batch: TextBatch) -> tuple[I64, U32]:
        """The places of the words that may be doubted, and their lexicon ids."""
        lexicon = self.english.lexicon
        ids = lexicon.ids(batch.words.spellings)
        ids[np.isin(ids, lexicon.ids(self.personal))] = 0
        ids = ids[batch.words.types]
        plain = np.isin(batch.shapes, (LOWER, OPENING)) & ~batch.hidden
        sites = np.flatnonzero(plain & (ids > 0))
        return sites, ids[sites]

    def screened(self, batch: TextBatch, counts: PatternCounts, sites: I64, ids: U32) -> Pairs:
        """The alternatives to these words that are worth weighing."""
        slips, marks = self.english.slips, self.english.marks
        uses = counts.elsewhere(batch, sites, marks[ids], _QUICK)
        doubted = np.flatnonzero(uses[:, list(_BY_PATTERN).index("wWw")] < _VOUCHED)
        sites, ids = sites[doubted], ids[doubted]
        as_written = self._quick_scores(batch, sites, ids, uses[doubted])
        rows, sizes = slips.rows_of(ids)
        pairs, meant = (
            Pairs(np.repeat(sites, sizes), np.repeat(ids, sizes), rows),
            slips.meant[rows],
        )
        uses = counts.elsewhere(batch, pairs.sites, marks[meant], _QUICK)
        gains = self._quick_scores(batch, pairs.sites, meant, uses) - np.repeat(as_written, sizes)
        gains += _BY_RARITY * self._rarity(pairs)
        kept = np.flatnonzero(gains > np.interp(np.log10(counts.size), _LOG_SIZES, _LEAST_SCORES))
        return pairs.take(kept)

    def choices(self, pairs: Pairs) -> Choices:
        sites, firsts, sizes = np.unique(pairs.sites, return_index=True, return_counts=True)
        ids = np.insert(self.english.slips.meant[pairs.rows], firsts, pairs.written[firsts])
        distinct, options = np.unique(ids, return_inverse=True)
        words = self.english.lexicon.words(distinct)
        return Choices(sites, sites + 1, bounds_of(sizes + 1), options, words)

    def prior_clues(self, pairs: Pairs) -> Clues:
        """What says how often each slip is made."""
        slips = self.english.slips
        kinds, costs = slips.kinds[pairs.rows], slips.costs[pairs.rows]
        return {
            "any": np.ones(len(kinds)),
            "typing cost": np.minimum(costs, _LONGEST_SLIP),
            "rarity": self._rarity(pairs),
            **{name: kinds == kind for kind, name in enumerate(SLIPS)},
        }

    def _rarity(self, pairs: Pairs) -> F32:
        """log10, 0 or less. Fingers stray to common words more than to rare ones."""
        ids = pairs.written, self.english.slips.meant[pairs.rows]
        written, meant = (np.maximum(self.english.lexicon.log_probs[each], _RAREST) for each in ids)
        return np.asarray(np.minimum(written - meant, 0))

    def _quick_scores(self, batch: TextBatch, sites: I64, ids: U32, uses: F32) -> F64:
        english = self.english
        stream, offsets = english.speller.stream(batch)
        left, right = stream[offsets[sites] - 1], stream[offsets[sites + 1]]
        words = english.model_ids[ids]
        company = np.add(*english.company.sides(left, words, words, right))
        scores = _BY_COMPANY * company + _BY_FREQUENCY * english.lexicon.log_probs[ids]
        for weight, column in zip(_BY_PATTERN.values(), log_counts(uses).T, strict=True):
            scores += weight * column
        return np.asarray(scores)
