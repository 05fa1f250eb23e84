"""Doubts as findings, each with its place, its suggestion and its reasons."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.doubts.doubter import Doubts, Grounds
from ngram_engine.spell.findings import Candidate, Finding, in_style_of
from ngram_engine.spell.scoring.verdicts import Verdicts

SURE = 0.95  # the least confidence at which a finding may be applied unseen
_HOPELESS = 0.12  # the confidence below which a typo gets no suggestion


class Found(NamedTuple):
    piece: int
    start: int  # in the batch's words
    stop: int
    grounds: Grounds
    finding: Finding  # its sentence is counted from the piece's start


def report(batch: TextBatch, doubts: Doubts) -> Iterator[Found]:
    kind, grounds, verdicts, parts = doubts
    choices = verdicts.choices
    if not len(choices.starts):
        return
    confidences = verdicts.probabilities[verdicts.best]
    offered = verdicts.best != choices.bounds[:-1]
    if grounds is Grounds.UNLISTED:
        offered &= confidences >= _HOPELESS
    options, starts, stops = choices.options[verdicts.best], choices.starts, choices.stops
    curly = [piece.text.count("’") > piece.text.count("'") for piece in batch.pieces]
    for site, place in enumerate(
        batch.places(starts, stops, None if parts is None else parts.tolist())
    ):
        owner, line, column, sentence, token, start, end, word = place
        piece, suggestion, confidence = batch.pieces[owner], "", 0.0
        if offered[site]:
            suggestion = in_style_of(word, choices.phrases[options[site]], curly[owner])
            confidence = float(confidences[site])
        where = line, column, sentence, token, piece.offset + start, piece.offset + end
        sure = confidence >= SURE and piece.may_replace(start, end, suggestion)
        explain = partial(_candidates, verdicts, site, word, curly[owner])
        finding = Finding(piece.file, *where, word, suggestion, kind, confidence, sure, explain)
        yield Found(owner, int(starts[site]), int(stops[site]), grounds, finding)


def _candidates(verdicts: Verdicts, site: int, word: str, curly: bool) -> list[Candidate]:
    choices, probabilities = verdicts.choices, verdicts.probabilities
    first, last = choices.bounds[site : site + 2].tolist()
    found: dict[str, Candidate] = {}
    for row in sorted(range(first, last), key=lambda row: -probabilities[row]):
        phrase = choices.phrases[choices.options[row]]
        shown = word if row == first else in_style_of(word, phrase, curly)
        evidence = {name: float(each[row]) for name, each in verdicts.evidence.items()}
        found.setdefault(shown, Candidate(shown, float(probabilities[row]), evidence, row == first))
    return list(found.values())
