"""Scoring each row of a table, and keeping the best: what `score` does with records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ngram_engine.datasets import (
    DEFAULTS,
    Judged,
    RecordAccount,
    TableOptions,
    TextResults,
    annotate,
    judge_records,
    result_column,
)
from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.querying.record_options import BELOW, BEST
from ngram_engine.models.querying.scores import BITS_PER_DIGIT, DocumentScores, Score
from ngram_engine.models.querying.scoring import score_documents
from ngram_engine.models.querying.unknown_words import with_notes
from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.parallel import Workers
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import Paths

_TOTALS = ("log_prob", "tokens", "oov", "known_log_prob")


def score_table(
    model: LanguageModel,
    inputs: Paths,
    output: str | Path,
    *,
    against: LanguageModel | None = None,
    below: float | None = None,
    best: float | None = None,
    table: TableOptions = DEFAULTS,
    per_line: bool = False,
    to: str | None = None,
    force: bool = False,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> RecordAccount:
    """Copy every row to `output`, a table or a folder of shards, and add its scores.

    `below` and `best` (a share, or as an `int` a number) keep the rows of the lowest perplexity, or
    with `against` those of the lowest difference in cross-entropy.
    """
    return annotate(
        _Scorer(model, against, below, best), inputs, output, table,
        best=best, per_line=per_line, to=to, force=force, workers=workers, progress=progress,
    )  # fmt: skip


def score_rows(
    model: LanguageModel,
    inputs: Paths,
    account: RecordAccount,
    *,
    against: LanguageModel | None = None,
    below: float | None = None,
    best: float | None = None,
    table: TableOptions = DEFAULTS,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[Judged]:
    """As `score_table`, but stream the rows, or the lines of plain text, in batches."""
    scorer = _Scorer(model, against, below, best)
    return judge_records(
        scorer, inputs, table, account, best=best, workers=workers, progress=progress
    )


def total_score(totals: Mapping[str, Any], model: LanguageModel) -> Score:
    """The score of all the rows that were read, from their account's `totals`."""
    return with_notes(Score(*(totals.get(name, 0) for name in _TOTALS)), model)


@dataclass(frozen=True)
class _Scorer:
    model: LanguageModel
    against: LanguageModel | None
    below: float | None
    best: float | None
    stage = "Scoring"

    def __post_init__(self) -> None:
        BELOW.check(self.below)
        BEST.check(self.best)

    @property
    def result_types(self) -> dict[str, type]:
        types: dict[str, type] = {"perplexity": float, "log_prob": float, "tokens": int, "oov": int}
        return types | {"difference": float} if self.against else types

    @property
    def filters(self) -> bool:
        return self.below is not None or self.best is not None

    @property
    def identity(self) -> object:
        origins = [model.origin for model in (self.model, self.against) if model]
        files = [(o.path, o.stamp, o.options) for o in origins if o]
        return ["score", files, self.below] if all(origins) else None

    def __call__(self, texts: list[str]) -> TextResults:
        scores = score_documents(self.model, texts)
        is_blank = scores.tokens == 0
        ranks = scores.perplexities
        results = {
            "perplexity": result_column(ranks, is_blank),
            "log_prob": result_column(scores.log_probs, is_blank),
            "tokens": scores.tokens.tolist(),
            "oov": scores.oov.tolist(),
        }
        if self.against:  # Moore and Lewis (2010)
            with np.errstate(invalid="ignore"):
                ranks = _bits(scores) - _bits(score_documents(self.against, texts))
            results["difference"] = result_column(ranks, np.isnan(ranks))
        totals = {name: getattr(scores.total, name) for name in _TOTALS}
        return TextResults(
            results, totals, None if self.below is None else ranks < self.below, ranks
        )


def _bits(scores: DocumentScores) -> F64:
    """Cross-entropy, or NaN for a blank text."""
    return -scores.log_probs * BITS_PER_DIGIT / np.where(scores.tokens, scores.tokens, np.nan)
