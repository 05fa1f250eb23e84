"""What a smoother is given for one order, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.progress import Progress
from ngram_engine.runtime.workspace import Workspace


@dataclass(frozen=True)
class LevelCounts:
    trie: Trie
    order: int
    counts: U32  # the unigram <s> has 0, since it is never predicted
    workspace: Workspace
    progress: Progress

    @property
    def is_highest(self) -> bool:
        return self.order == self.trie.order

    def keep_sentence_starts(self, other_counts: U32) -> U32:
        """Restore the n-grams that begin with `<s>`: no longer n-gram can stand in for them."""
        starts = self.trie.sentence_starts(self.order)
        other_counts[starts] = self.counts[starts]
        return other_counts


@dataclass(frozen=True)
class Formula:
    """In a context with `total` counts over `types` distinct words, a word counted c times gets

        weight * (c - discounts[c]) / (total + per_type * types + extra)

    and what is left over is shared out as the order below would: among all words or, with
    `unseen_only`, among those that are not its children. Where those have next to no mass
    (as at order 1, which has a node for every word), it is shared among all.
    """

    counts: U32
    discounts: Sequence[float] = (0.0,)  # from c = 0; the last serves every higher count
    weight: float = 1.0
    per_type: float = 0.0
    extra: float = 0.0
    unseen_only: bool = False
    fallback: str = ""  # says what was done instead, where the counts were too few or too odd
