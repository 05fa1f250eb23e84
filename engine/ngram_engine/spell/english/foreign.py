"""Where a document is not in English, so that the evidence for a finding means nothing."""

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import LOWER, OPENING, SHOUTED, Batch
from ngram_engine.spell.documents.words import without_ending
from ngram_engine.spell.typos.lexicon import Lexicon, Standing

_NEAR, _FAR = 3, 25  # words on each side: in the sentence, for a quotation, and in the file
_SHARE, _SLACK = 0.25, 0.4  # of them may be foreign; the slack excuses one in three
_COMMON = -3.8  # log10 probability; English lists have `de` and `la`, but as rarer words


def among_foreign(lexicon: Lexicon, document: Batch, sites: I64) -> NDArray[np.bool_]:
    """Which of these words stand among words that are largely not English.

    The sites themselves do not count, so that plain typos do not shield each other. Nor do names.
    """
    spellings, types = document.words.spellings, document.words.types
    last_parts = [without_ending(word).rpartition("-")[2] for word in spellings]
    standings, log_probs = lexicon.look_up(last_parts)
    short = np.fromiter(map(len, last_parts), int) <= 2
    english = np.isin(standings, (Standing.RIGHT, Standing.ACCEPTED))
    english &= ~short | (log_probs > _COMMON)
    english |= np.array([word.endswith(("'s", "n't")) for word in spellings])
    lettered = np.array([part.replace("'", "").isalpha() for part in last_parts])
    counts = (
        lettered[types] & ~document.hidden & np.isin(document.shapes, (LOWER, OPENING, SHOUTED))
    )
    counts[sites] = False
    counted = np.flatnonzero(counts)
    foreign = bounds_of(~english[types[counted]])
    places, ends = np.searchsorted(counted, sites), document.words.sentence_ends()
    among = np.zeros(len(sites), bool)
    for reach, edges in (_NEAR, ends), (_FAR, ends[document.sentence_bounds]):
        after, limits = np.searchsorted(edges, sites), np.searchsorted(counted, edges)
        first = np.maximum(places - reach, limits[after - 1])
        last = np.minimum(places + reach, limits[after])
        among |= foreign[last] - foreign[first] > _SHARE * (last - first) + _SLACK
    return among
