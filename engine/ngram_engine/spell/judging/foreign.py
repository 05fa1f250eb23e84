"""Where a document is not in English, so that the evidence for a finding means nothing."""

import re

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import LOWER, OPENING, SHOUTED, Batch
from ngram_engine.spell.documents.words import without_ending
from ngram_engine.spell.lexicon.dictionary import Dictionary
from ngram_engine.spell.lexicon.known_words import Standing

# Words on each side: for a borrowed phrase, for a quotation in the sentence, and in the file.
_NEXT, _NEAR, _FAR = 1, 3, 25
_SHARE, _SLACK = 0.25, 0.4  # of them may be foreign; the slack excuses one in three
# English lists also have `de`, `la` and every single letter.
_LITTLE = re.compile("[ai]|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fhknr]|u[ps]")


def among_foreign(
    dictionary: Dictionary, batch: Batch, sites: I64, excused: I64
) -> NDArray[np.bool_]:
    """Which of these words stand among words that are largely not English.

    The `excused` words do not count, so that plain typos do not shield each other. Nor do names.
    """
    spellings, types = batch.words.spellings, batch.words.types
    last_parts = [without_ending(word).rpartition("-")[2] for word in spellings]
    english = dictionary.look_up(last_parts)[0] == Standing.RIGHT
    english &= np.array([len(part) > 2 or bool(_LITTLE.fullmatch(part)) for part in last_parts])
    english |= np.array([word.endswith(("'s", "n't")) for word in spellings])
    lettered = np.array([part.replace("'", "").isalpha() for part in last_parts])
    counts = lettered[types] & ~batch.hidden & np.isin(batch.shapes, (LOWER, OPENING, SHOUTED))
    counts[excused] = False
    counted = np.flatnonzero(counts)
    foreign = bounds_of(~english[types[counted]])
    before, after = np.searchsorted(counted, sites), np.searchsorted(counted, sites, "right")
    ends = batch.words.sentence_ends()
    among = np.zeros(len(sites), bool)
    for reach, edges in (_NEXT, ends), (_NEAR, ends), (_FAR, ends[batch.sentence_bounds]):
        closing, limits = np.searchsorted(edges, sites), np.searchsorted(counted, edges)
        first = np.maximum(before - reach, limits[closing - 1])
        last = np.minimum(after + reach, limits[closing])
        strangers = foreign[before] - foreign[first] + foreign[last] - foreign[after]
        among |= strangers > _SHARE * (before - first + last - after) + _SLACK
    return among
