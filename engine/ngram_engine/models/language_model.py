"""A back-off language model, whatever smoother or file it came from, and its one scorer."""

from dataclasses import dataclass, field

import numpy as np

from ngram_engine.counts.frequencies import Frequencies
from ngram_engine.counts.trie import Trie
from ngram_engine.models.count_statistics import CountStatistics
from ngram_engine.models.smoothers import Smoothing
from ngram_engine.runtime.arrays import F32, F64, U8, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import index, indices, kernel, prefetch
from ngram_engine.runtime.origin import Origin
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, MISSING, Vocabulary

_BLOCK = 1 << 15  # positions scored at once: their nodes stay in the cache
_NO_WEIGHTS = np.empty(0, np.float32)


@dataclass(frozen=True)
class Training:
    """What a model remembers of its corpus. An ARPA file has none of this."""

    smoothing: Smoothing
    tokens: int  # without the sentence markers
    sentences: int
    frequencies: list[Frequencies]  # by order, before pruning
    commonest: list[U32]  # by order: rows of word ids and then a count


@dataclass(eq=False)
class LanguageModel:
    """Made by `train` or `load_model`. It never changes, so threads may share it."""

    vocabulary: Vocabulary = field(repr=False)
    tokenizer: Tokenizer
    trie: Trie = field(repr=False)
    log_probs: list[F32] = field(repr=False)  # log10 P(last word | the others), by level and node
    backoffs: list[F32] = field(repr=False)  # log10 weight as a context; none at the top level
    training: Training | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list)  # what was odd about its corpus or its file
    origin: Origin | None = None

    @property
    def order(self) -> int:
        return self.trie.order

    @property
    def ngrams(self) -> list[int]:
        """How many n-grams there are of each order. Unigrams include `<unk>`, `<s>` and `</s>`."""
        return self.trie.sizes

    def commonest(self, order: int) -> list[tuple[tuple[str, ...], int]]:
        """The commonest n-grams of the corpus, with their counts."""
        rows = self.training.commonest[self._level(order)].tolist() if self.training else []
        return [(tuple(map(self.vocabulary.word, row[:-1])), row[-1]) for row in rows]

    def statistics(self, order: int, cutoff: int = 5) -> CountStatistics | None:
        """The frequencies of frequencies of one order in the corpus, and what follows from them."""
        if not self.training:
            return None
        words, frequencies = (self.training.frequencies[k] for k in (0, self._level(order)))
        return CountStatistics(order, sum(words.values()), frequencies, cutoff)

    def _level(self, order: int) -> int:
        if not 1 <= order <= self.order:
            message = f"this model has orders 1 to {self.order}, not {order}."
            raise NgramError(message, setting="order")
        return order - 1

    def score_ids(self, ids: U32) -> tuple[F64, U8]:
        """Each id's log10 probability after those before it, and the order that matched.

        Context starts afresh at each `BOS`, which itself scores 0, and after a `MISSING`.
        """
        scores, orders = np.empty(len(ids)), np.empty(len(ids), np.uint8)
        for start in range(0, len(ids), _BLOCK):
            lead, stop = min(start, self.order - 1), start + _BLOCK
            block_scores, block_orders = self._score_block(ids[start - lead : stop])
            scores[start:stop], orders[start:stop] = block_scores[lead:], block_orders[lead:]
        return scores, orders

    def _score_block(self, ids: U32) -> tuple[F64, U8]:
        nodes = self.trie.lookup(ids)
        scores, orders = np.zeros(len(ids)), np.zeros(len(ids), np.uint8)
        picks = np.empty(len(ids), np.uint32)
        longer = np.full(len(ids), MISSING, np.uint32)
        for k in reversed(range(self.order)):
            weights = self.backoffs[k] if k < len(self.backoffs) else _NO_WEIGHTS
            _score_level(nodes[k], longer, k + 1, self.log_probs[k], weights, picks, scores, orders)
            longer = nodes[k]
        scores[ids == BOS] = 0
        return scores, orders


@kernel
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
    for context in range(1 + (len(backoffs) > 0)):
        values, after, found = backoffs if context else log_probs, index(context), index(0)
        for i in indices(0, max(len(nodes) - context, 0)):
            picks[found] = i
            found += index((nodes[i] != MISSING) & (longer[i + after] == MISSING))
        for pick in indices(0, found):
            prefetch(values, nodes[picks[min(pick + index(48), found - index(1))]])
            scores[picks[pick] + after] += values[nodes[picks[pick]]]
            if not context:
                orders[picks[pick]] = order
