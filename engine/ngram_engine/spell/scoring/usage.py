"""How the text that is being checked uses its words."""

from collections.abc import Iterable, Sequence

import numpy as np

from ngram_engine.runtime.arrays import I64, U32
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.documents.batch import Batch
from ngram_engine.text.vocabulary import EOS, RESERVED, UNK, Vocabulary

_MIX = 0x2545F4914F6CDD1D


class Usage:
    """A sentence that is repeated counts once, since a copy of an error does not vouch for it."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self._vocabulary = Vocabulary()
        ids = _distinct_sentences(np.concatenate([self._ids(batch) for batch in batches]))
        self._counts = np.bincount(ids, minlength=len(self._vocabulary))
        self._counts[: len(RESERVED)] = 0

    def uses(self, words: Iterable[str]) -> I64:
        """How often each of these lower-case words occurs in the prose."""
        return self._counts[self._vocabulary.encode(words)]

    def _ids(self, batch: Batch) -> U32:
        ids = self._vocabulary.encode(batch.words.spellings, add=True)[batch.words.types]
        ids[batch.hidden] = UNK
        return ids


def _distinct_sentences(ids: U32) -> U32:
    ends = np.flatnonzero(ids == EOS) + 1
    sizes = np.diff(ends, prepend=0)
    pairs = (ids.astype(np.int64) << 32 | np.roll(ids, 1)) * _MIX
    hashes = np.diff(bounds_of((pairs ^ pairs >> 29) * _MIX)[ends], prepend=0)
    firsts = np.sort(np.unique(hashes, return_index=True)[1])
    return ids[spread((ends - sizes)[firsts], sizes[firsts])]
