"""Perplexity of a text, and the score of each line, in parts and in bounded memory."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from ngram_engine.models.language_model import LanguageModel
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import split_lines
from ngram_engine.text.passages import Passage, Source, no_text, read_passages
from ngram_engine.text.vocabulary import BOS, EOS, UNK

BITS_PER_DIGIT = math.log2(10)
_PART_CHARACTERS = 1 << 19


def perplexity(log_prob: float, tokens: int) -> float:
    """NaN where there are no tokens."""
    if not tokens:
        return math.nan
    return math.inf if -log_prob / tokens > 308 else float(10 ** (-log_prob / tokens))


@dataclass(frozen=True)
class Score:
    """A text's total. As in KenLM, `</s>` is a token and is scored, and `<s>` is neither."""

    log_prob: float = 0.0  # log10
    tokens: int = 0
    oov: int = 0
    known_log_prob: float = 0.0  # of the tokens that are in the vocabulary

    @classmethod
    def of(cls, ids: U32, scores: F64) -> "Score":
        known = ids != UNK
        tokens, oov = np.count_nonzero(ids != BOS), len(ids) - np.count_nonzero(known)
        return cls(float(scores.sum()), int(tokens), int(oov), float(scores[known].sum()))

    def __add__(self, other: "Score") -> "Score":
        return Score(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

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


class LineScores(NamedTuple):
    """Consecutive lines, a value each. A blank line has no tokens and a log probability of 0."""

    lines: list[str]
    log_probs: F64
    tokens: I64
    oov: I64
    total: Score

    @property
    def perplexities(self) -> F64:
        with np.errstate(all="ignore"):
            return 10 ** (-self.log_probs / self.tokens)

    def below(self, limit: float) -> "LineScores":
        """The lines of a lower perplexity, and so no blank one. `total` is still that of all."""
        kept = self.perplexities < limit
        numbers = self.log_probs[kept], self.tokens[kept], self.oov[kept]
        return LineScores(list(compress(self.lines, kept.tolist())), *numbers, self.total)


def score(
    model: LanguageModel,
    text: Source,
    *,
    encoding: str = "utf-8",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Score:
    """Score files, folders, `-` for standard input, or `Sentences` in memory."""
    passages = read_passages(text, encoding, progress, "Scoring")
    total = sum(map_parts(partial(_score_passage, model), passages, workers), Score())
    if not total.tokens:
        raise no_text(text)
    return total


def score_lines(
    model: LanguageModel,
    text: Source,
    *,
    encoding: str = "utf-8",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[LineScores]:
    """Stream every line's score, in batches. A token stream's sentences count as its lines."""
    passages = read_passages(text, encoding, progress, "Scoring")
    return map_parts(partial(_score_passage_lines, model), passages, workers)


def score_sentences(model: LanguageModel, sentences: Iterable[str]) -> F64:
    """The log10 probability of each string, with its sentence markers. A blank one gives 0."""
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    step = max(1, len(texts) * _PART_CHARACTERS // (sum(map(len, texts)) + 1))

    def score_part(start: int) -> F64:
        tokens, bounds = model.tokenizer.split_texts(texts[start : start + step])
        return sum_between(model.score_ids(tokens.ids(model.vocabulary))[0], bounds)

    return np.concatenate([np.empty(0), *map_parts(score_part, range(0, len(texts), step))])


def sum_between(values: np.ndarray, bounds: I64) -> np.ndarray:
    """The sum of `values[bounds[i]:bounds[i + 1]]` for each i. The last bound is the end."""
    sums = np.zeros(len(bounds) - 1, np.result_type(values, np.int64))
    filled = bounds[1:] > bounds[:-1]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=sums.dtype)
    return sums


def _score_passage(model: LanguageModel, passage: Passage) -> Score:
    ids = model.tokenizer.split(passage.text, stream=passage.stream).ids(model.vocabulary)
    return Score.of(ids, model.score_ids(ids)[0])


def _score_passage_lines(model: LanguageModel, passage: Passage) -> LineScores:
    tokens = model.tokenizer.split(passage.text, stream=passage.stream)
    ids = tokens.ids(model.vocabulary)
    if passage.stream:
        bounds = np.concatenate([[0], np.flatnonzero(ids == EOS) + 1])
        words: Sequence[str] = tokens.words()
        lines = [model.tokenizer.join(words[a + 1 : b - 1]) for a, b in pairwise(bounds.tolist())]
    else:
        bounds, lines = tokens.line_bounds(), split_lines(passage.text)
    scores = model.score_ids(ids)[0]
    sums = (sum_between(values, bounds) for values in (scores, ids != BOS, ids == UNK))
    return LineScores(lines, next(sums), next(sums), next(sums), Score.of(ids, scores))
