"""A hash index of a trie's n-grams, which finds the longest that ends at each token.

That one implies the shorter ones, since they are its suffixes. So a token takes about one look-up,
whatever the order. An n-gram's hash is a polynomial in its ids, so any stretch of a text is hashed
in one step. A slot holds a feature's number in its low bits, under a fingerprint of the hash.
"""

import numpy as np

from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import I32, I64, U32, Out
from ngram_engine.runtime.kernels import helper, index, indices, kernel, prefetch, wide
from ngram_engine.text.vocabulary import BOS

_BASE, _TO_PLACE, _TO_FINGERPRINT = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x1B03738712FAD5C9
_POWERS = np.cumprod([1] + [_BASE] * 32)  # these wrap round, as hashes do
_MASK = 0  # the slot that says which bits hold the feature
_BATCH = 128  # look-ups in flight, so that their cache misses overlap
_AHEAD = 16


def build_index(trie: Trie) -> I64:
    first, longer = trie.sizes[0], sum(trie.sizes[1:])
    slots = np.zeros(5 * longer // 2 + 2, np.int64)
    slots[_MASK] = (1 << sum(trie.sizes).bit_length()) - 1
    last_terms = hashes = np.arange(1, first + 1)
    for level in trie.levels[1:]:
        last_terms = last_terms.take(level.suffixes)
        hashes = (hashes * _BASE).repeat(np.diff(level.offsets)) + last_terms
        _insert(hashes, first, slots)
        first += level.size
    return slots


@helper
def _place(hashed: int, places: int) -> int:
    return index((hashed * _TO_PLACE >> 33 & 0x7FFFFFFF) * places >> 31)


@helper
def _home(hashed: int, slots: I64) -> int:
    return _place(hashed, len(slots) - 1) + index(1)


@helper
def _search(hashed: int, slots: I64) -> int:
    """The slot of an n-gram, or the empty one where it would go."""
    slot, fingerprint = _home(hashed, slots), hashed * _TO_FINGERPRINT
    while (slots[slot] != 0) & ((slots[slot] ^ fingerprint) & ~slots[_MASK] != 0):
        slot = slot + index(1) if slot < index(len(slots) - 1) else index(1)
    return slot


@kernel
def _insert(hashes: I64, first: int, slots: Out[I64]) -> None:
    for node in range(len(hashes)):
        prefetch(slots, _home(hashes[min(node + _AHEAD, len(hashes) - 1)], slots))
        fingerprint = hashes[node] * _TO_FINGERPRINT & ~slots[_MASK]
        slots[_search(hashes[node], slots)] = fingerprint | (first + node)


@helper
def _stretch(running: I64, start: int, stop: int) -> int:
    """The hash of the tokens from `start` up to `stop`."""
    return wide(running[index(stop)] - running[index(start)] * _POWERS[index(stop - start)])


@helper
def _is_new(hashed: int, seen: I64) -> bool:
    """Add a hash to a set that has room."""
    slot = _place(hashed, len(seen))
    while (seen[slot] != 0) & (seen[slot] != hashed):
        slot = slot + index(1) if slot < index(len(seen) - 1) else index(0)
    new: bool = seen[slot] == 0
    seen[slot] = hashed
    return new


@helper
def find_longest(
    ids: U32, order: int, skips_repeats: bool, slots: I64, longest: I32, counts: I32
) -> None:
    """Try each token's longest n-gram, then shorten those that are missing and try them again.

    A token counts 1, or 0 if repeats are skipped and its last `order` tokens have come before.
    """
    running = np.zeros(len(ids) + 1, np.int64)
    for i in indices(0, len(ids)):
        running[i + index(1)] = running[i] * _BASE + wide(ids[i]) + 1
    seen = np.zeros(4 * len(ids) if skips_repeats else 0, np.int64)
    starts, stops = np.empty(_BATCH, np.int64), np.empty(_BATCH, np.int64)
    sentence = 0
    for begin in range(0, len(ids), _BATCH):
        pending = index(0)
        for i in range(begin, min(begin + _BATCH, len(ids))):
            sentence = i if ids[index(i)] == BOS else sentence
            start = max(sentence, i + 1 - order)
            counted = not skips_repeats or _is_new(_stretch(running, start, i + 1), seen)
            longest[index(i)], counts[index(i)] = ids[index(i)], counted
            starts[pending], stops[pending] = start, i + 1
            pending += index(counted & (start < i))
        while pending:
            for at in indices(0, pending):
                prefetch(slots, _home(_stretch(running, starts[at], stops[at]), slots))
            tried, pending = pending, index(0)
            for at in indices(0, tried):
                start, stop = starts[at], stops[at]
                feature = slots[_search(_stretch(running, start, stop), slots)] & slots[_MASK]
                longest[index(stop - 1)] = max(feature, wide(ids[index(stop - 1)]))
                starts[pending], stops[pending] = start + 1, stop
                pending += index((feature == 0) & (stop - start > 2))
