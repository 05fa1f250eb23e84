"""The n-grams of one unit as numbered features: a feature is a node of the shared trie."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram_engine.classify.model.familiarity import lettered
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.texts import Encoded, encode_texts
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F64, I64, U8, U32
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import UNK, Vocabulary


def roots_of(lengths: F64 | I64) -> F64:
    """What a text's scores are divided by, so that length alone does not make them sure."""
    return np.asarray(np.sqrt(np.maximum(lengths, 1)))


@dataclass(frozen=True)
class Features:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    trie: Trie

    @classmethod
    def of(
        cls, texts: Sequence[str], tokenizer: Tokenizer, order: int, progress: Progress
    ) -> tuple["Features", Encoded]:
        """Every n-gram of the texts, and the texts as ids."""
        vocabulary = Vocabulary()
        encoded = encode_texts(texts, tokenizer, vocabulary, add=True, progress=progress)
        trie = count_ngrams(encoded.ids, len(vocabulary), order, progress=progress).trie
        return cls(tokenizer, vocabulary, trie), encoded

    @cached_property
    def firsts(self) -> I64:
        """The first feature of each level, and then how many there are."""
        return np.cumsum([0, *self.trie.sizes])

    @property
    def size(self) -> int:
        return int(self.firsts[-1])

    @cached_property
    def letters(self) -> U8:
        return lettered(self.vocabulary)

    def known_and_unknown(self, counts: Rows) -> tuple[F64, F64]:
        """How many of each text's tokens are lettered ones of the vocabulary, and how many new."""
        known = self.letters.take(counts.columns, mode="clip") * (counts.columns < self.firsts[1])
        return counts.sums(counts.values * known), counts.sums(
            counts.values * (counts.columns == UNK)
        )

    def lengths(self, counts: Rows) -> F64:
        """How many tokens each text has."""
        return counts.sums(counts.values * (counts.columns < len(self.vocabulary)))

    def count_ids(self, ids: U32, bounds: I64) -> Rows:
        return Rows.tally(self.trie.lookup(ids), self.firsts, bounds)

    def count(self, texts: Sequence[str]) -> Rows:
        """How often each text has each feature."""
        tokens, bounds = self.tokenizer.split_texts(texts)
        return self.count_ids(tokens.ids(self.vocabulary), bounds)
