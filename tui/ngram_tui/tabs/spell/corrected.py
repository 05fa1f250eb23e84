"""A review as the screen needs it: the corrected text, where its findings are, and their list."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.document_view import Mark

if TYPE_CHECKING:
    from ngram_engine.spell import Review

STYLES = {"confusion": "bold underline red", "typo": "bold underline yellow"}
_SETTLED = {"accepted": "italic green", "skipped": "", "added": ""}
_SIGNS = {"open": "", "accepted": "✓ ", "skipped": "× ", "added": "+ "}


class Corrected(Sequence[Sequence[Any]]):
    """As a sequence it is the rows of the list, made only when they are looked at."""

    def __init__(self, review: "Review") -> None:
        self.review = review
        self.text = review.text
        self.current: int | None = None
        self._accepted: list[int] = []
        self._shifts = [0]

    def update(self) -> None:
        """Catch up with the review."""
        review = self.review
        self._accepted = [i for i in range(len(self)) if review.state(i) == "accepted"]
        self._shifts = [*accumulate(map(self._growth, self._accepted), initial=0)]
        if (text := review.text) != self.text:
            self.text = text

    def _growth(self, index: int) -> int:
        finding = self.review.findings[index]
        return len(self.review.replacement(index) or "") - (finding.end - finding.start)

    def start(self, index: int) -> int:
        return self.review.findings[index].start + self._shifts[bisect_left(self._accepted, index)]

    def end(self, index: int) -> int:
        return self.review.findings[index].end + self._shifts[bisect_right(self._accepted, index)]

    def first_after(self, offset: int) -> int:
        """The first finding that ends past `offset`."""
        return bisect_right(range(len(self)), offset, key=self.end)

    def marks(self, start: int, stop: int) -> Iterator[Mark]:
        for index in range(self.first_after(start), len(self)):
            if self.start(index) >= stop:
                return
            style = _SETTLED.get(self.review.state(index), STYLES[self.review.findings[index].kind])
            if index == self.current:
                style += " reverse"
            yield self.start(index), self.end(index), style

    def paint(self, index: int, column: int) -> str:
        if (state := self.review.state(index)) != "open":
            return "green" if (state, column) == ("accepted", 3) else "bright_black"
        return STYLES[self.review.findings[index].kind].split()[-1] if column == 2 else ""

    def grid(self) -> Grid:
        columns = Column("Line", "d"), Column("Col", "d"), Column("Word"), Column("Suggestion")
        return Grid(columns, self)

    def __len__(self) -> int:
        return len(self.review.findings)

    def __getitem__(self, index: Any) -> Any:
        finding, state = self.review.findings[index], self.review.state(index)
        chosen = self.review.replacement(index) if state == "accepted" else finding.suggestion
        shown = _SIGNS[state] + " ".join((chosen or "").split())
        return finding.line, finding.column, finding.word, shown
