"""A spell checker: built once by `build_checker`, then run on any number of texts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.batch import ACRONYM, MIXED, NAME, Batch
from ngram_engine.spell.documents.pieces import Piece, batched, cut, cut_files
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.usage import Usage
from ngram_engine.spell.scoring.verdicts import SURE, Found, Verdicts
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.passages import Source
from ngram_engine.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ngram_engine.spell.judging.sureness import Sureness
    from ngram_engine.spell.typos.finder import TypoFinder

_ROUND = 80  # batches that are held and counted together: some three million words
_NAME_ODDS = 2.5  # log10, that a confusable word with unexplained capitals is a name

_Checked = tuple[int, int, list[Finding]]  # a piece's offset, its sentences and its findings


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
    sureness: "Sureness | None" = None  # None: confidence alone decides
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
        for results in self._check_rounds(batches):
            for offset, sentences, findings in results:
                before = before if offset else 0
                for finding in findings:
                    finding.sentence += before
                yield from findings
                before += sentences

    def _check_rounds(self, groups: Iterable[list[Piece]]) -> Iterator[list[_Checked]]:
        """Words are counted before any is judged, a round at a time so that memory is bounded."""
        unread = map_parts(partial(Batch, tokenizer=self.tokenizer), groups)
        while batches := list(islice(unread, _ROUND)):
            yield from map_parts(partial(self._check_batch, Usage(batches)), batches)

    def _check_batch(self, usage: Usage, document: Batch) -> list[_Checked]:
        pieces = document.pieces
        found: list[list[Finding]] = [[] for _ in pieces]
        everything = list(self._findings(document))
        likely = [each for each in everything if each.finding.confidence >= SURE]
        if self.sureness and likely:
            self.sureness.confirm(likely, document, usage)
        for each in everything:
            found[each.piece].append(each.finding)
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
