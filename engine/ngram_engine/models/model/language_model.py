"""A back-off language model, whatever smoother or file it came from."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_engine.counts.frequencies import Frequencies
from ngram_engine.counts.trie import Trie
from ngram_engine.models.model.count_statistics import CountStatistics
from ngram_engine.models.model.scorer import ShortScorer, score_block
from ngram_engine.models.options import Smoothing
from ngram_engine.runtime.array_file import Arrays
from ngram_engine.runtime.arrays import F32, F64, U8, U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import Origin
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary

NEVER = -99.0  # the log probability that ARPA files usually give `<s>`
_BLOCK = 1 << 15  # positions scored at once: their nodes stay in the cache


@dataclass(frozen=True)
class Training:
    """What a model remembers of its corpus. An ARPA file has none of this."""

    smoothing: Smoothing
    tokens: int  # without the sentence markers
    sentences: int
    frequencies: list[Frequencies]  # by order, before pruning
    commonest: list[U32]  # by order: rows of word ids and then a count


class Packed(NamedTuple):
    """A model's small form, which is what gets saved. `storage/packing.py` makes and reads it."""

    order: int
    step: float
    arrays: Arrays


@dataclass(eq=False)
class LanguageModel:
    """From `train`, `load_model`, `mix` or `shrink`. It never changes, so threads may share it."""

    vocabulary: Vocabulary = field(repr=False)
    tokenizer: Tokenizer
    trie: Trie = field(repr=False)
    log_probs: list[F32] = field(repr=False)  # log10 P(last word | the others), by level and node
    backoffs: list[F32] = field(repr=False)  # log10 weight as a context; none at the top level
    training: Training | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list)  # what was odd about its corpus or its file
    origin: Origin | None = None
    packed: Packed | None = field(default=None, repr=False)
    mixture_weights: list[float] | None = None  # of the models that `mix` made it from
    start_log_prob: float = field(default=NEVER, repr=False)  # of `<s>` itself, in an ARPA file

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
            block_scores, block_orders = score_block(
                self.trie, self.log_probs, self.backoffs, ids[start - lead : stop]
            )
            scores[start:stop], orders[start:stop] = block_scores[lead:], block_orders[lead:]
        return scores, orders

    @cached_property
    def short_scorer(self) -> ShortScorer:
        return ShortScorer(self.vocabulary, self.trie, self.log_probs, self.backoffs)

    def __getstate__(self) -> dict[str, object]:
        """Without `short_scorer`, which holds this process's addresses."""
        return {each.name: getattr(self, each.name) for each in fields(self)}
