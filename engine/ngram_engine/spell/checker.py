"""A spell checker: built once by `build_checker`, then run on any number of texts."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.batch import ACRONYM, MIXED, NAME, Batch
from ngram_engine.spell.documents.pieces import Piece, batched, cut, cut_files
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.verdicts import SURE, Found, Verdicts
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.passages import Source
from ngram_engine.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ngram_engine.spell.typos.finder import TypoFinder

_NAME_ODDS = 2.5  # log10, that a confusable word with unexplained capitals is a name


class Rule(Protocol):
    def weigh(self, document: Batch, choices: Choices) -> dict[str, F64]:
        """Each row's log10 score, by source of evidence."""


@dataclass(eq=False)
class Checker:
    """It never changes, but for its word list, so threads may share it."""

    rule: Rule
    confusables: Confusables
    tokenizer: Tokenizer
    word_list: WordList
    sensitivity: float | None = None  # None: the likelier word wins, with no prior
    typos: "TypoFinder | None" = None
    foreign: Callable[[Batch, I64], NDArray[np.bool_]] | None = None  # is a word in such text?
    notes: list[str] = field(default_factory=list)

    def check(self, text: str, progress: Progress = silent, *, file: str = "") -> list[Finding]:
        """The findings in a string. `file` names it; `.md` tells that an indent marks code."""
        pieces = cut(file, [text], self.tokenizer)
        return list(self._check(batched(pieces, len(text), progress)))

    def check_files(
        self, paths: Source, *, encoding: str = "utf-8", progress: Progress = silent
    ) -> Iterator[Finding]:
        """The findings in files and folders, as they are read."""
        return self._check(batched(*cut_files(paths, encoding, self.tokenizer), progress))

    def judge(
        self, document: Batch, choices: Choices, priors: F64
    ) -> tuple[Verdicts, NDArray[np.bool_]]:
        """The verdicts on confusable words, and which of them are errors."""
        evidence = self.rule.weigh(document, choices)
        if self.sensitivity is not None:
            named = np.isin(document.shapes[choices.starts], (NAME, ACRONYM, MIXED))
            evidence["prior"] = priors.copy()
            evidence["prior"][choices.bounds[:-1]] += _NAME_ODDS * named
        verdicts = Verdicts("confusion", choices, evidence)
        return verdicts, verdicts.log_odds > self._threshold

    @property
    def _threshold(self) -> float:
        """In log10 odds: an alternative must be `1 - sensitivity` likely, next to the word."""
        share = 0.5 if self.sensitivity is None else min(max(self.sensitivity, 1e-9), 1 - 1e-9)
        return math.log10((1 - share) / share)

    def _check(self, batches: Iterable[list[Piece]]) -> Iterator[Finding]:
        before = 0  # the file's sentences in earlier pieces
        for results in map_parts(self._check_batch, batches):
            for offset, sentences, findings in results:
                before = before if offset else 0
                for finding in findings:
                    finding.sentence += before
                yield from findings
                before += sentences

    def _check_batch(self, pieces: list[Piece]) -> list[tuple[int, int, list[Finding]]]:
        document = Batch(pieces, self.tokenizer)
        found: list[list[Finding]] = [[] for _ in pieces]
        everything = list(self._findings(document))
        if self.foreign and (likely := [f for f in everything if f.finding.confidence >= SURE]):
            for each in compress(
                likely, self.foreign(document, np.array([f.word for f in likely]))
            ):
                each.finding.sure = False
        for owner, _, finding in everything:
            found[owner].append(finding)
        sentences = np.diff(document.sentence_bounds).tolist()
        return [
            (piece.offset, count, sorted(findings, key=lambda finding: finding.start))
            for piece, count, findings in zip(pieces, sentences, found, strict=True)
        ]

    def _findings(self, document: Batch) -> Iterator[Found]:
        choices, priors = self.confusables.find(document.words, document.hidden)
        taken = np.zeros(len(document.hidden), bool)
        if len(choices.starts):
            verdicts, flagged = self.judge(document, choices, priors)
            yield from verdicts.findings(document, flagged)
            taken[choices.words_of(np.flatnonzero(flagged))] = True
        if self.typos:
            yield from self.typos.findings(document, taken, self._threshold)
