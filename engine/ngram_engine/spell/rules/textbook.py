"""The assignment's rule: a word is wrong if another is likelier after the token before it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ngram_engine.models import CountedCorpus, CountStatistics, statistics_of
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.words import split_clitic
from ngram_engine.spell.rules.tables import read_tables
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import LogScores
from ngram_engine.text.files import StrPath
from ngram_engine.text.vocabulary import MISSING, Vocabulary

_NEVER = 1e-30  # Good-Turing gives an unseen bigram nothing if the corpus has no singletons


class TextbookRule:
    """Every candidate shares the denominator of P(w | v), so adjusted counts C* decide."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        count: Callable[[U32, U32], I64],
        adjust: Callable[[int], float],
        followers: I64,
    ) -> None:
        self._vocabulary, self._count, self._adjust = vocabulary, count, adjust
        self._followers = followers  # by word id: the bigrams that start with it

    @classmethod
    def of_corpus(cls, rule: str, counted: CountedCorpus, cutoff: int) -> "TextbookRule":
        level, (words, pairs) = counted.counts.trie.levels[1], counted.counts.by_level

        def count(firsts: U32, seconds: U32) -> I64:
            nodes = level.find(firsts, seconds)
            return np.where(nodes == MISSING, 0, pairs.take(nodes, mode="clip")).astype(np.int64)

        statistics = statistics_of(counted, cutoff)
        adjust = statistics.laplace_count if rule == "laplace" else statistics.good_turing_count
        return cls(counted.vocabulary, count, adjust, words.astype(np.int64))

    @classmethod
    def of_tables(cls, rule: str, folder: StrPath) -> "TextbookRule":
        vocabulary, bigrams, counts, frequencies, good_turing = read_tables(folder)

        def count(firsts: U32, seconds: U32) -> I64:
            asked = firsts.astype(np.int64) << 32 | seconds
            at = np.minimum(np.searchsorted(bigrams, asked), len(bigrams) - 1)
            return np.where(bigrams[at] == asked, counts[at], 0)

        followers = np.bincount(bigrams >> 32, counts, len(vocabulary)).astype(np.int64)
        words = int(np.count_nonzero(followers)) + 1  # nothing follows </s>
        statistics = CountStatistics(2, words, frequencies)
        adjust = statistics.laplace_count if rule == "laplace" else good_turing.__getitem__
        return cls(vocabulary, count, adjust, followers)

    def weigh(self, batch: TextBatch, choices: Choices, counts: object) -> LogScores:
        before = batch.words.first_tokens[choices.starts] - 1
        previous = choices.by_row(batch.tokens.ids(self._vocabulary)[before])
        spelled = [self._spell(phrase) for phrase in choices.phrases]
        firsts = np.array([ids[0] for ids in spelled], np.uint32)[choices.options]
        rest = np.array([self._log_rest(ids) for ids in spelled])[choices.options]
        return {"bigram": self._log_adjusted(previous, firsts) + rest}

    def _spell(self, phrase: str) -> list[int]:
        ids: list[int] = []
        for word in phrase.split():
            whole = self._vocabulary.encode([word])
            ids += (whole if whole[0] else self._vocabulary.encode(split_clitic(word))).tolist()
        return ids

    def _log_rest(self, ids: list[int]) -> float:
        """log10 P of the later tokens of a member that has several, as `it 's` has."""
        if len(ids) == 1:
            return 0.0
        firsts, seconds = np.array(list(pairwise(ids)), np.uint32).T.copy()
        shares = self._log_adjusted(firsts, seconds) - np.log10(self._followers[firsts] + 1)
        return float(shares.sum())

    def _log_adjusted(self, firsts: U32, seconds: U32) -> F64:
        counts, which = np.unique(self._count(firsts, seconds), return_inverse=True)
        adjusted = np.maximum(list(map(self._adjust, counts.tolist())), _NEVER)
        return np.asarray(np.log10(adjusted)[which])
