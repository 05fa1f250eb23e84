"""What is learnt from the whole text before any word of it is doubted."""

from collections.abc import Sequence

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.doubts.unlisted import UnlistedWords
from ngram_engine.spell.lexicon.dictionary import Dictionary
from ngram_engine.spell.lexicon.known_words import Standing
from ngram_engine.spell.rules.foreign import Strangers
from ngram_engine.spell.scoring.marks import Marker
from ngram_engine.spell.scoring.patterns import PatternCounts
from ngram_engine.spell.word_list import WordList

_PLAIN_TYPO = 1.0  # log10 odds of the best candidate, out of context
_MOST_REPEATS = 3
# Before any is read, a text is taken to have one plain typo in so many words.
_WORDS_PER_TYPO = 500
_REVIEWED = 5e-4  # plain typos for each word, in the projects that priors were fitted on
_CARRY_OVER = 0.8  # how closely other errors follow the rate of typos, in logarithms
_LEAST, _MOST = -0.6, 1.1


class Survey:
    def __init__(
        self,
        dictionary: Dictionary,
        marker: Marker,
        personal: WordList,
        batches: Sequence[TextBatch],
    ) -> None:
        self.counts = PatternCounts(batches, marker)
        self.unlisted = unlisted = UnlistedWords(batches, self.counts, dictionary, personal)
        self.code_words = set[str]().union(*(batch.code_words for batch in batches))
        strangers = map_parts(lambda batch: Strangers(dictionary, batch), batches)
        self.strangers = dict(zip(batches, strangers, strict=True))

        readings = unlisted.readings
        rare = (unlisted.lower > 0) & (unlisted.uses <= _MOST_REPEATS)
        rare &= readings.standings >= Standing.HEARD
        self._plain = rare & (dictionary.best_odds(readings) > _PLAIN_TYPO)
        self._typos = np.count_nonzero(self._plain) + 1

    @property
    def carelessness(self) -> float:
        """log10 of how much likelier an error is here than in reviewed documents."""
        rate = self._typos / (self.counts.size + _WORDS_PER_TYPO)
        return float(np.clip(_CARRY_OVER * np.log10(rate / _REVIEWED), _LEAST, _MOST))

    def other_typos(self, which: I64) -> tuple[F64, F64]:
        """For unlisted words: the other plain typos, for each such word and for each word at all.

        In an essay most unlisted words are typos. In a manual they are terms.
        """
        lower, typos = self.unlisted.lower > 0, self._typos - self._plain[which]
        share = typos / (np.count_nonzero(lower) - lower[which] + 2)
        return share, typos / (self.counts.size + _WORDS_PER_TYPO)
