"""The one scorer: a token's probability is that of its longest n-gram, times the back-off weights.

`score_block` serves long arrays of ids. `ShortScorer` runs the same kernels on one short text in a
single call, because each call from Python costs more than scoring a word.
"""

from functools import partial

import numpy as np

from ngram_engine.counts.bigram_index import probe_bigrams
from ngram_engine.counts.trie import SEARCH_SCRATCH, Trie, find_nodes
from ngram_engine.runtime.arrays import F32, F64, I64, U8, U32, Matrix, Out
from ngram_engine.runtime.kernels import (
    entry_point,
    helper,
    index,
    indices,
    kernel,
    leaf_kernel,
    prefetch,
)
from ngram_engine.runtime.pinned import PinnedArrays, pinned_array
from ngram_engine.text.short_text import ids_of
from ngram_engine.text.vocabulary import BOS, MISSING, UNK, Vocabulary

_NO_WEIGHTS = np.empty(0, np.float32)
_AHEAD = 48  # values between a prefetch and its use
# The pinned arrays come in groups of four: the vocabulary's table, then each level's.
# The index of the bigrams is last.
_GROUP = 4


def score_block(trie: Trie, log_probs: list[F32], backoffs: list[F32], ids: U32) -> tuple[F64, U8]:
    nodes, weights = trie.lookup(ids), [*backoffs, _NO_WEIGHTS]
    scores, orders = np.zeros(len(ids)), np.zeros(len(ids), np.uint8)
    picks, longer = np.empty(len(ids), np.uint32), np.full(len(ids), MISSING, np.uint32)
    for k in reversed(range(trie.order)):
        _score_level(nodes[k], longer, k + 1, log_probs[k], weights[k], picks, scores, orders)
        longer = nodes[k]
    scores[ids == BOS] = 0
    return scores, orders


class ShortScorer:
    """Scores tokens that are given as bytes, with white space between them.

    `totals(tokens)` gives their log probability, their number, the unknown ones, the log
    probability of the known ones, and then the last token's log probability and matched order.
    """

    def __init__(
        self, vocabulary: Vocabulary, trie: Trie, log_probs: list[F32], backoffs: list[F32]
    ) -> None:
        arrays: list[np.ndarray] = [*vocabulary.table]
        for level, *values in zip(trie.levels, log_probs, [*backoffs, _NO_WEIGHTS], strict=True):
            arrays += [*level, *values]
        self._pinned = PinnedArrays([*arrays, trie.bigram_slots()])
        self.totals = partial(entry_point(_score_tokens), self._pinned.addresses, np.empty((0, 3)))

    def each(self, tokens: bytes) -> list[list[float]]:
        """The log probability, the matched order and the id of every token."""
        details = np.empty((len(tokens.split()), 3))
        _score_tokens(self._pinned.addresses, details, tokens)
        rows: list[list[float]] = details.tolist()
        return rows


@leaf_kernel
def _score_level(
    nodes: U32,
    longer: U32,
    order: int,
    log_probs: F32,
    backoffs: F32,
    picks: Out[U32],
    scores: Out[F64],
    orders: Out[U8],
) -> None:
    """Add the probability of each longest match, and the weight of each context that failed."""
    for pick in indices(0, _add_unmatched(nodes, longer, 0, log_probs, picks, scores)):
        orders[picks[pick]] = order
    if len(backoffs):
        _add_unmatched(nodes, longer, 1, backoffs, picks, scores)


@leaf_kernel
def _add_unmatched(
    nodes: U32, longer: U32, shift: int, values: F32, picks: Out[U32], scores: Out[F64]
) -> int:
    """Add each node's value to the score `shift` places on, unless a longer n-gram ends there."""
    found = index(0)
    for i in indices(0, max(len(nodes) - shift, 0)):
        picks[found] = i
        found += index((nodes[i] != MISSING) & (longer[i + index(shift)] == MISSING))
    for pick in indices(0, found):
        prefetch(values, nodes[picks[min(pick + index(_AHEAD), found - index(1))]])
        scores[picks[pick] + index(shift)] += values[nodes[picks[pick]]]
    return found


@helper
def _pinned_level(model: I64, k: int) -> tuple[U32, U32, F32, F32]:
    first = _GROUP * (k + 1)
    return (
        pinned_array(model, first, np.uint32),
        pinned_array(model, first + 1, np.uint32),
        pinned_array(model, first + 2, np.float32),
        pinned_array(model, first + 3, np.float32),
    )


@kernel
def _score_tokens(
    model: I64, details: Out[Matrix[F64]], tokens: bytes
) -> tuple[float, int, int, float, float, int]:
    slots, keys = pinned_array(model, 0, np.uint32), pinned_array(model, 1, np.int64)
    starts, words = pinned_array(model, 2, np.uint32), pinned_array(model, 3, np.uint8)
    ids = ids_of(tokens, slots, keys, starts, words)
    count, order = len(ids), len(model) // (2 * _GROUP) - 1
    if not count:
        return 0.0, 0, 0, 0.0, 0.0, 0
    nodes = np.full((order + 1, count), MISSING, np.uint32)
    scratch = np.empty(max(SEARCH_SCRATCH, count), np.uint32)
    for i in range(count):
        nodes[0, i] = ids[i]
    for k in range(order):
        offsets, suffixes, log_probs, backoffs = _pinned_level(model, k)
        if k == 1:
            bigrams = pinned_array(model, _GROUP * (order + 1), np.int64)
            probe_bigrams(
                offsets, bigrams, ids[:-1], ids[1:], nodes[1][1:], np.empty(count, np.int64)
            )
        elif k:
            below = nodes[k - 1]
            find_nodes(offsets, suffixes, below[:-1], below[1:], nodes[k][1:], scratch)
        for i in range(count):  # these arrive while the next level is searched
            if nodes[k, i] != MISSING:
                prefetch(log_probs, nodes[k, i])
                prefetch(backoffs, nodes[k, i])
    scores, orders = np.zeros(count), np.zeros(count, np.uint8)
    for k in range(order):
        _, _, log_probs, backoffs = _pinned_level(model, k)
        _score_level(nodes[k], nodes[k + 1], k + 1, log_probs, backoffs, scratch, scores, orders)
    total, known_total, scored, unknown = 0.0, 0.0, 0, 0
    for i in range(count):
        if ids[i] == BOS and scores[i] == -np.inf:  # it is given, not predicted
            scores[i] = 0
        total += scores[i]
        known_total += scores[i] if ids[i] != UNK else 0.0
        scored += ids[i] != BOS
        unknown += ids[i] == UNK
        if i < len(details):
            details[i, 0], details[i, 1], details[i, 2] = scores[i], orders[i], ids[i]
    return total, scored, unknown, known_total, scores[-1], int(orders[-1])
