"""A spell checker: built once by `build_checker`, then run on any number of texts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.documents.batch import Batch
from ngram_engine.spell.documents.pieces import Piece, batched, cut, cut_files
from ngram_engine.spell.doubts.confusions import ConfusionFinder
from ngram_engine.spell.doubts.doubter import Doubter
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.judging.reporting import SURE, Found, report
from ngram_engine.spell.scoring.usage import Usage
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.passages import Source
from ngram_engine.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ngram_engine.spell.judging.sureness import Sureness

_ROUND = 80  # batches that are held and counted together: some three million words


@dataclass(eq=False)
class Checker:
    """It never changes, but for its word list, so threads may share it."""

    confusions: ConfusionFinder
    tokenizer: Tokenizer
    word_list: WordList
    sensitivity: float = 0.5
    other_doubters: list[Doubter] = field(default_factory=list)
    sureness: "Sureness | None" = None  # without it, confidence alone decides
    notes: list[str] = field(default_factory=list)

    def check(self, text: str, progress: Progress = silent, *, file: str = "") -> list[Finding]:
        """The findings in a string. `file` names it, and so says what markup it has."""
        pieces = cut(file, [text], self.tokenizer)
        return list(self._check(batched(pieces, len(text), progress)))

    def check_files(
        self, paths: Source, *, encoding: str = "utf-8", progress: Progress = silent
    ) -> Iterator[Finding]:
        """The findings in files and folders, in order."""
        return self._check(batched(*cut_files(paths, encoding, self.tokenizer), progress))

    @property
    def threshold(self) -> float:
        """In log10 odds: an alternative must be `1 - sensitivity` likely, next to the word."""
        share = min(max(self.sensitivity, 1e-9), 1 - 1e-9)
        return math.log10((1 - share) / share)

    def _check(self, groups: Iterable[list[Piece]]) -> Iterator[Finding]:
        """Words are counted before any is judged, a round at a time so that memory is bounded."""
        unread = map_parts(partial(Batch, tokenizer=self.tokenizer), groups)
        before = 0  # the file's sentences in earlier pieces
        while batches := list(islice(unread, _ROUND)):
            results = map_parts(partial(self._check_batch, Usage(batches)), batches)
            for batch, by_piece in zip(batches, results, strict=True):
                sizes = np.diff(batch.sentence_bounds).tolist()
                for piece, sentences, findings in zip(batch.pieces, sizes, by_piece, strict=True):
                    before = before if piece.offset else 0
                    for finding in findings:
                        finding.sentence += before
                    yield from findings
                    before += sentences

    def _check_batch(self, usage: Usage, batch: Batch) -> list[list[Finding]]:
        found: dict[int, Found] = {}
        for doubter in self.confusions, *self.other_doubters:
            if doubts := doubter.doubts(batch, self.threshold):
                for each in report(batch, doubts):
                    found.setdefault(each.start, each)
        likely = [each for each in found.values() if each.finding.confidence >= SURE]
        if self.sureness and likely:
            self.sureness.confirm(likely, batch, usage)
        by_piece: list[list[Finding]] = [[] for _ in batch.pieces]
        for _, each in sorted(found.items()):
            by_piece[each.piece].append(each.finding)
        return by_piece
