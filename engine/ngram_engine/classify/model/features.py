"""The n-grams of one unit as numbered features: a feature is a node of the trie, level by level."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ngram_engine.classify.model.characters import CHARACTERS, character_ids, ids_by_code
from ngram_engine.classify.model.familiarity import count_letters, lettered
from ngram_engine.classify.model.ngram_index import build_index, find_longest
from ngram_engine.classify.model.tally import NO_SUFFIX, Tally
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import I32, I64, U8, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary


class Matches(NamedTuple):
    """What one unit finds in some texts."""

    longest: Tally  # the longest known n-gram that ends at each token
    letters: I64  # by text: how many of its lettered tokens are known, and how many are not

    def take(self, texts: I64) -> "Matches":
        return Matches(self.longest.take(texts), self.letters[texts])

    def plus(self, other: "Matches") -> "Matches":
        """Two parts of one text as the whole."""
        return Matches(self.longest.plus(other.longest), self.letters + other.letters)


@dataclass(frozen=True)
class Features:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    trie: Trie
    skips_repeats: bool = False  # a token does not count if its whole n-gram has come before

    @cached_property
    def firsts(self) -> I64:
        """The first feature of each level, and then how many there are."""
        return bounds_of(self.trie.sizes)

    @cached_property
    def size(self) -> int:
        return sum(self.trie.sizes)

    @cached_property
    def suffixes(self) -> I32:
        """Each n-gram without its first token."""
        levels = zip(self.trie.levels[1:], self.firsts.tolist(), strict=False)
        longer = (level.suffixes.view(np.int32) + first for level, first in levels)
        return np.concatenate([np.full(self.trie.sizes[0], NO_SUFFIX, np.int32), *longer])

    @cached_property
    def prefixes(self) -> I32:
        """Each n-gram without its last token."""
        found = self.suffixes.copy()
        for k, level in enumerate(self.trie.levels[1:], 1):
            parents = np.arange(self.firsts[k - 1], self.firsts[k], dtype=np.int32)
            found[self.firsts[k] : self.firsts[k + 1]] = parents.repeat(np.diff(level.offsets))
        return found

    @cached_property
    def slots(self) -> I64:
        return build_index(self.trie)

    @cached_property
    def letters(self) -> U8:
        return lettered(self.vocabulary)

    @cached_property
    def ids_by_code(self) -> U32:
        return ids_by_code(self.vocabulary)

    def match(self, texts: Sequence[str]) -> Matches:
        if self.tokenizer == CHARACTERS:
            return self.match_ids(*character_ids(texts, self.ids_by_code))
        tokens, bounds = self.tokenizer.split_texts(texts)
        return self.match_ids(tokens.ids(self.vocabulary), bounds)

    def match_ids(self, ids: U32, bounds: I64) -> Matches:
        """Text i has the ids `bounds[i]` up to `bounds[i + 1]`."""
        longest, counts = np.empty((2, len(ids)), np.int32)
        letters = np.empty((len(bounds) - 1, 2), np.int64)
        model = self.trie.order, self.skips_repeats, self.slots, self.letters
        match_texts(ids, bounds, *model, longest, counts, letters)
        return Matches(Tally(bounds, longest, counts), letters)

    def every_ngram(self, longest: Tally) -> Tally:
        return longest.with_suffixes(self.suffixes, self.trie.order)

    def __reduce__(self) -> Any:
        """The rest is quicker made again than sent."""
        return Features, (self.tokenizer, self.vocabulary, self.trie, self.skips_repeats)


@kernel
def match_texts(
    ids: U32,
    bounds: I64,
    order: int,
    skips_repeats: bool,
    slots: I64,
    lettered: U8,
    longest: Out[I32],
    counts: Out[I32],
    letters: Out[Matrix[I64]],
) -> None:
    for text in range(len(bounds) - 1):
        own = slice(bounds[text], bounds[text + 1])
        find_longest(ids[own], order, skips_repeats, slots, longest[own], counts[own])
        letters[text, 0], letters[text, 1] = count_letters(ids[own], lettered)
