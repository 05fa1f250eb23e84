"""A review as the screen needs it: a corrected text with its marks, and the list of findings."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from ngram_tui.views.rows import LazyRows
from ngram_tui.views.spelling import TokenPosition, as_sentences, place_column
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.document_view import Mark

if TYPE_CHECKING:
    from ngram_engine.spell import Review

COLOURS = {"confusion": "red", "typo": "yellow", "doubled": "magenta"}
STYLES = {kind: f"bold underline {colour}" for kind, colour in COLOURS.items()}
_SETTLED = {"accepted": "italic green", "skipped": "", "added": ""}
_SIGNS = {"open": "", "accepted": "✓ ", "skipped": "× ", "added": "+ "}


class Corrected:
    """One file's text with the accepted corrections, and where its findings are in that."""

    def __init__(self, review: "Review", file: str) -> None:
        self._review, self.file = review, file
        self._indices = review.by_file.get(file, range(0))
        self.current: int | None = None
        self.update()

    def update(self) -> None:
        """Catch up with the review."""
        self._accepted = [i for i in self._indices if self._review.states[i] == "accepted"]
        self._shifts = [*accumulate(map(self._growth, self._accepted), initial=0)]
        text = self._review.drafts[self.file].text
        sentences = as_sentences(text)
        self.text, self.is_stream = sentences or text, bool(sentences)

    def _growth(self, index: int) -> int:
        finding = self._review.findings[index]
        return len(self._review.replacement(index) or "") - (finding.end - finding.start)

    def start(self, index: int) -> int:
        return self._review.findings[index].start + self._shifts[bisect_left(self._accepted, index)]

    def end(self, index: int) -> int:
        return self._review.findings[index].end + self._shifts[bisect_right(self._accepted, index)]

    def _from(self, offset: int) -> range:
        """The findings that end past `offset`."""
        return self._indices[bisect_right(self._indices, offset, key=self.end) :]

    def at(self, offset: int) -> int | None:
        return next((i for i in self._from(offset)[:1] if self.start(i) <= offset), None)

    def marks(self, start: int, stop: int) -> Iterator[Mark]:
        for index in self._from(start):
            if self.start(index) >= stop:
                return
            kind = self._review.findings[index].kind
            style = _SETTLED.get(self._review.states[index], STYLES[kind])
            if index == self.current:
                style += " reverse"
            yield self.start(index), self.end(index), style


def findings_grid(review: "Review", stream: bool) -> Grid:
    """Its rows are made only when they are looked at, so they follow the review."""
    several = len(review.drafts) > 1

    def row(index: int) -> list[object]:
        finding, state = review.findings[index], review.states[index]
        chosen = review.replacement(index) if state == "accepted" else finding.suggestion
        place = finding.location if stream else (finding.line, finding.column)
        cells = [
            TokenPosition(*place),
            finding.word,
            _SIGNS[state] + " ".join((chosen or "").split()),
        ]
        return [*cells, os.path.basename(finding.file)] if several else list(cells)

    columns = [place_column(stream), Column("Word"), Column("Suggestion")]
    if several:
        columns.append(Column("File"))
    return Grid(columns, LazyRows(len(review.findings), row))


def finding_paint(review: "Review", index: int, column: int) -> str:
    if (state := review.states[index]) != "open":
        return "green" if (state, column) == ("accepted", 2) else "bright_black"
    return COLOURS[review.findings[index].kind] if column == 1 else ""
