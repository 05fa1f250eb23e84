"""One short text in a few microseconds: the kernels of a batch, with few calls from Python."""

import numpy as np

from ngram_engine.classify.model.characters import CHARACTERS, read_characters
from ngram_engine.classify.model.features import match_texts
from ngram_engine.classify.model.tally import counters
from ngram_engine.classify.model.unit_weights import UnitWeights, score_texts
from ngram_engine.runtime.arrays import F64, I32, I64, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.runtime.pinned import PinnedArrays, pinned_array
from ngram_engine.text.short_text import ids_of, spell_out
from ngram_engine.text.spans import LINE_FEED

_NO_TABLE = np.empty(0, np.uint32)


class ShortTextScorer:
    """One unit's scorer."""

    def __init__(self, unit: UnitWeights, number: int) -> None:
        features = unit.features
        self._tokenizer, self._size = features.tokenizer, features.size
        self._by_code = features.tokenizer == CHARACTERS
        settings = np.array([features.trie.order, features.skips_repeats, number])
        by_code = features.ids_by_code if self._by_code else _NO_TABLE
        matching = *features.vocabulary.table, by_code, features.slots, features.letters
        self._pinned = PinnedArrays([settings, *matching, *unit.arrays])

    def add_scores(self, text: str, scores: F64, letters: I64) -> int:
        """Fill in the one row of each array. Gives the number of tokens, with sentence markers."""
        spelled = not self._by_code or "s>" in text  # sentence markers are the tokenizer's business
        data = spell_out(self._tokenizer, text) if spelled else text.encode("utf-8", "replace")
        return _score(self._pinned.addresses, data, spelled, counters(self._size), scores, letters)


@kernel
def _score(
    model: I64,
    data: bytes,
    spelled: bool,
    counters: Out[I32],
    scores: Out[Matrix[F64]],
    letters: Out[Matrix[I64]],
) -> int:
    order, skips_repeats, number = pinned_array(model, 0, np.int64)
    if spelled:
        slots, keys = pinned_array(model, 1, np.uint32), pinned_array(model, 2, np.int64)
        offsets, words = pinned_array(model, 3, np.uint32), pinned_array(model, 4, np.uint8)
        ids = ids_of(data, slots, keys, offsets, words)
    else:
        line = np.full(len(data) + 1, LINE_FEED, np.uint8)
        for i in range(len(data)):
            line[i] = data[i]
        ids = np.empty(2 * len(line), np.uint32)
        ids = ids[: read_characters(line, pinned_array(model, 5, np.uint32), ids)]
    bounds = np.array([0, len(ids)])
    longest, counts = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    index, lettered = pinned_array(model, 6, np.int64), pinned_array(model, 7, np.uint8)
    own_letters = letters.reshape(-1, 2)[number : number + 1]
    match_texts(
        ids, bounds, order, skips_repeats != 0, index, lettered, longest, counts, own_letters
    )
    score_texts(
        bounds,
        longest,
        counts,
        order,
        pinned_array(model, 8, np.int32),
        pinned_array(model, 9, np.uint32),
        pinned_array(model, 10, np.uint32),
        pinned_array(model, 11, np.uint32),
        pinned_array(model, 12, np.uint32),
        pinned_array(model, 13, np.float32),
        counters,
        scores,
    )
    return len(ids)
