"""What scoring gives: a text's total, and arrays with a value for each line or document."""

import math
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.text.vocabulary import BOS, UNK

BITS_PER_DIGIT = math.log2(10)
_LARGEST_EXPONENT = 308


def perplexity(log_prob: float, tokens: int) -> float:
    """NaN where there are no tokens."""
    if not tokens:
        return math.nan
    exponent = -log_prob / tokens
    return math.inf if exponent > _LARGEST_EXPONENT else float(10**exponent)


@dataclass(frozen=True)
class Score:
    """A text's total. As in KenLM, `</s>` is a token and is scored, and `<s>` is neither."""

    log_prob: float = 0.0  # log10
    tokens: int = 0
    oov: int = 0
    known_log_prob: float = 0.0  # of the tokens that are in the vocabulary
    notes: tuple[str, ...] = ()  # why the figures may mislead

    @classmethod
    def of(cls, ids: U32, scores: F64) -> "Score":
        known = ids != UNK
        tokens, oov = np.count_nonzero(ids != BOS), len(ids) - np.count_nonzero(known)
        return cls(float(scores.sum()), int(tokens), int(oov), float(scores[known].sum()))

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.log_prob + other.log_prob,
            self.tokens + other.tokens,
            self.oov + other.oov,
            self.known_log_prob + other.known_log_prob,
        )

    @property
    def perplexity(self) -> float:
        return perplexity(self.log_prob, self.tokens)

    @property
    def perplexity_without_oov(self) -> float:
        return perplexity(self.known_log_prob, self.tokens - self.oov)

    @property
    def cross_entropy(self) -> float:
        """Bits per token."""
        return -self.log_prob * BITS_PER_DIGIT / self.tokens if self.tokens else math.nan


@dataclass(frozen=True)
class DocumentScores:
    """A value for each text.

    A blank text has no tokens and no perplexity, and adds nothing to `total`. Its log probability
    is that of the empty sentence, so it does not win a ranking just by being empty.
    """

    log_probs: F64  # log10
    tokens: I64
    oov: I64
    total: Score

    @staticmethod
    def join(parts: "list[DocumentScores]") -> "DocumentScores":
        if len(parts) == 1:
            return parts[0]
        return DocumentScores(
            np.concatenate([np.empty(0), *(part.log_probs for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.tokens for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.oov for part in parts)]),
            sum((part.total for part in parts), Score()),
        )

    @property
    def perplexities(self) -> F64:
        with np.errstate(all="ignore"):
            return np.where(self.tokens > 0, 10 ** (-self.log_probs / self.tokens), np.nan)


@dataclass(frozen=True)
class LineScores(DocumentScores):
    """Consecutive lines of a file, and a value for each."""

    lines: list[str]

    def below(self, limit: float) -> "LineScores":
        """The lines of a lower perplexity, and so no blank one. `total` is still that of all."""
        kept = self.perplexities < limit
        numbers = self.log_probs[kept], self.tokens[kept], self.oov[kept]
        return LineScores(*numbers, self.total, list(compress(self.lines, kept.tolist())))
