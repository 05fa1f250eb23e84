"""An index from keys to words, which gives the few words that are worth comparing with a string."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ngram_engine.runtime.array_file import Arrays
from ngram_engine.runtime.arrays import F32, I64, U8, U32, Matrix, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, prefetch, wide
from ngram_engine.spell.lexicon.keys import SOUND_KEY, keys_of, letter_bags

_MOST_PICKS = 20
_MOST_UNSHARED = 5  # letters that only one of the two has
# A rough log10 score, from what is known before the two are aligned.
_FREQUENCY, _UNSHARED, _SAME_SOUND, _SHARED_KEY = 0.6, -1.3, 1.5, 0.1


def index_arrays(words: Sequence[str], sounded: Sequence[str]) -> Arrays:
    keys = keys_of(words, sounded).astype(np.uint64) << np.uint64(32)
    pairs = np.sort((keys | np.arange(len(words), dtype=np.uint64)[:, None])[keys > 0])
    pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])[: len(pairs)]]
    buckets = np.arange(len(pairs) // 4 + 2)
    homes = _bucket((pairs >> np.uint64(32)).astype(np.int64), len(buckets) - 1)
    return {
        "buckets": np.searchsorted(homes, buckets).astype(np.uint32),
        "keys": (pairs >> np.uint64(32)).astype(np.uint32),
        "holders": pairs.astype(np.uint32),
        "bags": letter_bags(words),
    }


def promising(
    arrays: Arrays, log_probs: F32, strings: Sequence[str], sounded: Sequence[str]
) -> tuple[I64, I64]:
    """(index of a string, index of a word), as two arrays."""
    table = arrays["buckets"], arrays["keys"], arrays["holders"], arrays["bags"], log_probs
    picks = np.full((len(strings), _MOST_PICKS + 1), -1)
    words = len(arrays["bags"])
    scratch = np.zeros(words, np.uint8), np.empty(words, np.uint32), np.empty(picks.shape[1], "f")
    _pick(keys_of(strings, sounded), letter_bags(strings), *table, *scratch, picks)
    asked, ranks = np.nonzero(picks[:, :_MOST_PICKS] >= 0)
    return asked, picks[asked, ranks]


@helper
def _bucket(key: Any, buckets: int) -> Any:
    return key * buckets >> 32


@kernel
def _pick(
    asked_keys: Matrix[U32],
    asked_bags: I64,
    buckets: U32,
    keys: U32,
    holders: U32,
    bags: I64,
    log_probs: F32,
    shared: Out[U8],
    met: Out[U32],
    scores: Out[F32],
    picks: Out[Matrix[I64]],
) -> None:
    """`shared` counts a word's keys in common with the string; its top bit is for the sound's."""
    for row in range(len(asked_bags)):
        found = kept = 0
        for column in range(asked_keys.shape[1]):
            prefetch(keys, buckets[_bucket(wide(asked_keys[row, column]), len(buckets) - 1)])
        for column in range(asked_keys.shape[1]):
            key = wide(asked_keys[row, column])
            home = _bucket(key, len(buckets) - 1)
            for at in indices(buckets[home], buckets[home + 1]):
                if keys[at] == key:
                    word = holders[at]
                    if not shared[word]:
                        met[index(found)] = word
                        found += 1
                    shared[word] += 128 if column == SOUND_KEY else 1
        for at in indices(0, found):
            word = met[at]
            in_common, shared[word] = wide(shared[word]), 0
            differing, unshared = bags[word] ^ asked_bags[row], 0
            while differing:
                differing &= differing - 1
                unshared += 1
            if unshared > _MOST_UNSHARED and in_common < 128:
                continue
            score = _FREQUENCY * log_probs[word] + _UNSHARED * unshared
            score += _SAME_SOUND * (in_common >> 7) + _SHARED_KEY * (in_common & 127)
            rank = kept
            while rank and scores[rank - 1] < score:
                scores[rank], picks[row, rank] = scores[rank - 1], picks[row, rank - 1]
                rank -= 1
            scores[rank], picks[row, rank] = score, word
            kept += kept < _MOST_PICKS
