"""A spell checker: built once by `build_checker`, then run on any number of texts."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import Piece, batched, cut, cut_files
from ngram_engine.spell.doubts.confusions import ConfusionFinder
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.judging.reporting import report
from ngram_engine.spell.project.listing import list_documents
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import Paths
from ngram_engine.text.passages import Source
from ngram_engine.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ngram_engine.spell.doubts.survey import Survey
    from ngram_engine.spell.judging.panel import Panel

_ROUND = 100  # batches that are held and counted together: some four million words
MISS_COST = 0.6  # log10: an error that is missed costs as much as four false alarms


@dataclass(eq=False)
class Checker:
    """It never changes, but for its word list, so threads may share it."""

    confusions: ConfusionFinder
    tokenizer: Tokenizer
    word_list: WordList
    sensitivity: float = 0.5
    panel: "Panel | None" = None  # the textbook rules have none
    notes: list[str] = field(default_factory=list)

    def check(
        self,
        text: str,
        progress: Progress = silent,
        *,
        file: str = "",
        project: Paths = (),
        encoding: str = "utf-8",
    ) -> list[Finding]:
        """The findings in a string. `file` names it, and so says what markup it has.

        The files of `project`, in `encoding`, are counted too.
        """
        groups = batched(cut(file, [text], self.tokenizer), len(text), progress)
        return list(self._check(self.rounds(groups, project, encoding, progress), progress))

    def check_files(
        self,
        paths: Source,
        *,
        project: Paths = (),
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> Iterator[Finding]:
        """The findings in files and folders. Those of `project` are counted, but not checked."""
        groups = batched(*cut_files(paths, encoding, self.tokenizer), progress)
        return self._check(self.rounds(groups, project, encoding, progress), progress)

    @property
    def threshold(self) -> float:
        """The log10 odds of an error from which it is reported."""
        if self.panel is None:
            return 0.0
        share = min(max(self.sensitivity, 1e-99), 1 - 1e-9)
        return math.log10((1 - share) / share) - MISS_COST

    def rounds(
        self,
        groups: Iterable[list[Piece]],
        project: Paths = (),
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> Iterator[tuple[list[TextBatch], "Survey | None"]]:
        """As many batches at a time as memory allows, with what can be learnt from them."""
        unread, others = self._batches(groups), None
        while batches := list(islice(unread, _ROUND if self.panel else 2)):
            if self.panel is None:
                yield batches, None
                continue
            if others is None:
                checked = {
                    os.path.realpath(piece.file) for each in batches for piece in each.pieces
                }
                pieces = self._project_pieces(project, checked, encoding)
                others = list(islice(self._batches(batched(pieces, None, progress)), _ROUND))
            progress(Step("Counting the text's own words"))
            yield batches, self.panel.survey([*batches, *others])

    def _batches(self, groups: Iterable[list[Piece]]) -> Iterator[TextBatch]:
        return map_parts(partial(TextBatch, tokenizer=self.tokenizer), groups)

    def _project_pieces(self, project: Paths, checked: set[str], encoding: str) -> Iterator[Piece]:
        for file in list_documents(project) if project else ():
            if os.path.realpath(file) not in checked:
                with suppress(NgramError):  # a file that is only evidence need not be readable
                    yield from cut_files(file, encoding, self.tokenizer)[0]

    def _check(
        self, rounds: Iterable[tuple[list[TextBatch], "Survey | None"]], progress: Progress
    ) -> Iterator[Finding]:
        before = 0  # the file's sentences in earlier pieces
        for batches, survey in rounds:
            results = map_parts(partial(self._check_batch, survey), batches)
            for done, (batch, by_piece) in enumerate(zip(batches, results, strict=True)):
                if survey:
                    progress(Step("Weighing words", done, len(batches), "batches"))
                sizes = np.diff(batch.sentence_bounds).tolist()
                for piece, sentences, findings in zip(batch.pieces, sizes, by_piece, strict=True):
                    before = before if piece.offset else 0
                    for finding in findings:
                        finding.sentence += before
                    yield from findings
                    before += sentences

    def _check_batch(self, survey: "Survey | None", batch: TextBatch) -> list[list[Finding]]:
        if self.panel and survey:
            found = self.panel.findings(batch, survey, self.threshold)
        else:
            doubts = self.confusions.doubts(batch, None)
            found = list(report(batch, doubts.past(self.threshold))) if doubts else []
        by_piece: list[list[Finding]] = [[] for _ in batch.pieces]
        for each in found:
            by_piece[each.piece].append(each.finding)
        return by_piece
