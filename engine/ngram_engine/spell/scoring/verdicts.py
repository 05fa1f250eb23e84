"""From the evidence on every candidate to findings."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64
from ngram_engine.spell.documents.batch import Batch
from ngram_engine.spell.findings import Candidate, Finding, in_style_of
from ngram_engine.spell.scoring.choices import Choices

SURE = 0.95  # the confidence at which a finding may be applied unseen
_HOPELESS = 0.02  # the confidence below which a typo gets no suggestion


class Found(NamedTuple):
    piece: int
    start: int  # in the batch's words
    stop: int
    finding: Finding


class Verdicts:
    """Each site's best alternative, and the chance that it is what was meant."""

    def __init__(self, kind: str, choices: Choices, evidence: dict[str, F64]) -> None:
        self.kind, self.choices = kind, choices
        self.evidence = {name: choices.against_written(each) for name, each in evidence.items()}
        log_odds = np.sum(list(self.evidence.values()), axis=0)
        self.best = choices.best_alternative(log_odds)
        self.log_odds = log_odds[self.best]  # 0 where there is no alternative
        self.probabilities = choices.probabilities(log_odds)

    def findings(
        self,
        document: Batch,
        flagged: NDArray[np.bool_],
        parts: list[int] | None = None,
    ) -> Iterator[Found]:
        """The flagged sites, with sentences counted from the piece's start.

        With `parts`, a finding is only that one of its word's parts between hyphens.
        """
        choices, sites = self.choices, np.flatnonzero(flagged)
        best = self.best[sites]
        offered = best != choices.bounds[sites]
        if self.kind == "typo":
            offered &= self.probabilities[best] >= _HOPELESS
        confidences = (self.probabilities[best] * offered).tolist()
        options = np.where(offered, choices.options[best], -1).tolist()
        curly = [piece.text.count("’") > piece.text.count("'") for piece in document.pieces]
        doubted_parts = [parts[site] for site in sites.tolist()] if parts else None
        places = document.places(choices.starts[sites], choices.stops[sites], doubted_parts)
        evidence = _Kept(self, sites)
        spans = np.column_stack([choices.starts, choices.stops])[sites].tolist()
        for number, place in enumerate(places):
            owner, line, column, sentence, token, start, end, word = place
            piece, confidence, option = document.pieces[owner], confidences[number], options[number]
            suggestion = in_style_of(word, choices.phrases[option], curly[owner]) * (option >= 0)
            where = line, column, sentence, token, piece.offset + start, piece.offset + end
            sure = confidence >= SURE and piece.may_replace(start, end, suggestion)
            explain = partial(evidence.candidates, number, word, curly[owner])
            what = word, suggestion, self.kind, confidence, sure
            yield Found(
                owner,
                spans[number][0],
                spans[number][1],
                Finding(piece.file, *where, *what, explain),
            )


class _Kept:
    """Only the flagged sites' rows, since findings may be held for long."""

    def __init__(self, verdicts: Verdicts, sites: np.ndarray) -> None:
        rows, self._bounds = verdicts.choices.rows_of(sites)
        self._phrases, self._options = verdicts.choices.phrases, verdicts.choices.options[rows]
        self._probabilities = verdicts.probabilities[rows]
        self._evidence = {name: each[rows] for name, each in verdicts.evidence.items()}

    def candidates(self, number: int, word: str, curly: bool) -> list[Candidate]:
        first, last = self._bounds[number : number + 2].tolist()
        found: dict[str, Candidate] = {}
        for row in sorted(range(first, last), key=lambda row: -self._probabilities[row]):
            phrase = self._phrases[self._options[row]]
            shown = word if row == first else in_style_of(word, phrase, curly)
            evidence = {name: float(each[row]) for name, each in self._evidence.items()}
            probability = float(self._probabilities[row])
            found.setdefault(shown, Candidate(shown, probability, evidence, row == first))
        return list(found.values())
