"""Labelling each row of a table: what `predict` does with records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ngram_engine.classify.labelling.options import MIN_CONFIDENCE, TOP
from ngram_engine.classify.model.classifier import Classifier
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
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import some
from ngram_engine.text.files import Paths

_MOST_PROBABILITIES = 1 << 19  # texts times labels, held at once
_EVIDENCE = 5  # n-grams


def predict_table(
    classifier: Classifier,
    inputs: Paths,
    output: str | Path,
    *,
    top: int = TOP.default,
    probabilities: bool = False,
    min_confidence: float = MIN_CONFIDENCE.default,
    keep: str | Sequence[str] = (),
    explain: bool = False,
    table: TableOptions = DEFAULTS,
    per_line: bool = False,
    to: str | None = None,
    force: bool = False,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> RecordAccount:
    """Copy every row to `output`, a table or a folder of shards, and add its label.

    The account's `totals` count the rows by label, with "" for those that have none.
    """
    kept = (keep,) if isinstance(keep, str) else tuple(keep)
    return annotate(
        _Labeller(classifier, top, probabilities, min_confidence, kept, explain),
        inputs, output, table,
        per_line=per_line, to=to, force=force, workers=workers, progress=progress,
    )  # fmt: skip


def predict_rows(
    classifier: Classifier,
    inputs: Paths,
    account: RecordAccount,
    *,
    top: int = TOP.default,
    table: TableOptions = DEFAULTS,
    per_line: bool = True,
    progress: Progress = silent,
) -> Iterator[Judged]:
    """As `predict_table`, but stream the rows in batches."""
    labeller = _Labeller(classifier, top)
    return judge_records(labeller, inputs, table, account, per_line=per_line, progress=progress)


@dataclass(frozen=True)
class _Labeller:
    classifier: Classifier
    top: int
    probabilities: bool = False
    min_confidence: float = 0
    keep: tuple[str, ...] = ()
    explain: bool = False
    stage = "Classifying"

    def __post_init__(self) -> None:
        TOP.check(self.top)
        MIN_CONFIDENCE.check(self.min_confidence)
        if unknown := [label for label in self.keep if label not in self._labels]:
            cause = f"the classifier has no label {some(unknown)}."
            raise NgramError(cause, f"Choose from {some(self._labels, 20)}.", setting="keep")

    @property
    def _labels(self) -> list[str]:
        return self.classifier.labels

    @property
    def _suffixes(self) -> list[str]:
        return ["", *(f"_{rank}" for rank in range(2, min(self.top, len(self._labels)) + 1))]

    @property
    def result_types(self) -> dict[str, type]:
        types: dict[str, type] = {}
        for suffix in self._suffixes:
            types |= {f"predicted{suffix}": str, f"confidence{suffix}": float}
        if self.probabilities:
            types |= {f"p_{label}": float for label in self._labels}
        return types | {"evidence": str} if self.explain else types

    @property
    def filters(self) -> bool:
        return bool(self.keep)

    @property
    def identity(self) -> object:
        origin = self.classifier.origin
        settings = self.top, self.probabilities, self.min_confidence, self.keep, self.explain
        return origin and ["predict", origin.path, origin.stamp, settings]

    def __call__(self, texts: list[str]) -> TextResults:
        results: dict[str, list[Any]] = {name: [] for name in self.result_types}
        step = max(_MOST_PROBABILITIES // len(self._labels), 1)
        for start in range(0, len(texts), step):
            for column, values in zip(
                results.values(), self._columns(texts[start : start + step]), strict=True
            ):
                column += values
        given = results["predicted"]
        wanted = np.array([label in self.keep for label in given], bool) if self.keep else None
        return TextResults(results, Counter(label or "" for label in given), wanted)

    def _columns(self, texts: list[str]) -> Iterator[list[Any]]:
        """In the order of `result_types`."""
        found, is_blank = self.classifier.judge(texts)
        labels, rows = np.array(self._labels, object), np.arange(len(texts))
        remaining = found.copy()
        for suffix in self._suffixes:
            best = remaining.argmax(axis=1)
            remaining[rows, best] = -1
            confidences = found[rows, best]
            is_unsure = confidences < (0 if suffix else self.min_confidence)
            yield result_column(labels[best], is_blank | is_unsure)
            yield result_column(confidences, is_blank)
        if self.probabilities:
            yield from (result_column(column, is_blank) for column in found.T)
        if self.explain:
            evidence = (self.classifier.explain(text, top=_EVIDENCE).evidence for text in texts)
            yield ["; ".join(e.ngram for e in own if e.weight > 0) or None for own in evidence]
