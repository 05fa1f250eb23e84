"""Where a text is not in English, so that the evidence for a finding means nothing."""

import re

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import LOWER, OPENING, SHOUTED, TextBatch
from ngram_engine.spell.lexicon.dictionary import Dictionary
from ngram_engine.spell.lexicon.known_words import Standing

# Words on each side: for a borrowed phrase, for a quotation in the sentence, and in the file.
_NEXT, _NEAR, _FAR = 1, 3, 25
_SHARE, _SLACK = 0.25, 0.4  # of them may be foreign; the slack excuses one in three
# English lists also have `de`, `la` and every single letter.
_LITTLE = re.compile("[ai]|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fhknr]|u[ps]")


class Strangers:
    """A batch's plain words that are not English. Names and code are neither."""

    def __init__(self, dictionary: Dictionary, batch: TextBatch) -> None:
        spellings, types = batch.words.spellings, batch.words.types
        english = dictionary.look_up(spellings)[0] == Standing.RIGHT
        for type_ in np.flatnonzero(np.fromiter(map(len, spellings), int) <= 2).tolist():
            english[type_] = bool(_LITTLE.fullmatch(spellings[type_]))
        plain = np.fromiter(map(str.isalpha, spellings), bool)[types] & ~batch.hidden
        self._words = np.flatnonzero(plain & np.isin(batch.shapes, (LOWER, OPENING, SHOUTED)))
        self._strange = ~english[types[self._words]]
        self._sentences = batch.words.sentence_ends()
        self._files = self._sentences[batch.sentence_bounds]

    def share(self, sites: I64, reach: int) -> F64:
        """Of the words on each side in the sentence. It is lower where there are few."""
        strangers, words = self._count(self._strange, sites, reach, self._sentences)
        return strangers / (words + 1)

    def surround(self, sites: I64, excused: I64) -> NDArray[np.bool_]:
        """Which of these words may be foreign too. Plain typos are `excused` from counting."""
        strange = self._strange & ~np.isin(self._words, excused)
        among = np.zeros(len(sites), bool)
        for reach, edges in (_NEXT, self._sentences), (_NEAR, self._sentences), (_FAR, self._files):
            strangers, words = self._count(strange, sites, reach, edges)
            among |= strangers > _SHARE * words + _SLACK
        return among

    def _count(
        self, strange: NDArray[np.bool_], sites: I64, reach: int, edges: I64
    ) -> tuple[I64, I64]:
        """The strangers around each site, and all the words there."""
        before, after = (np.searchsorted(self._words, sites + step) for step in (0, 1))
        closing, limits = np.searchsorted(edges, sites), np.searchsorted(self._words, edges)
        first = np.maximum(before - reach, limits[closing - 1])
        last = np.minimum(after + reach, limits[closing])
        running = bounds_of(strange)
        strangers = running[before] - running[first] + running[last] - running[after]
        return strangers, before - first + last - after
