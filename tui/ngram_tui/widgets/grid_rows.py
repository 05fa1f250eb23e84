"""Which rows of a grid are shown, in what order, and how wide its columns are."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from rich.text import Text

from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_tui.views.tables import Column, Grid

_SAMPLED_CELLS = 2000
_NARROWEST = 9  # that a column of text is squeezed to


def raw(value: Any) -> Any:
    """A cell without its styling."""
    return value.plain if isinstance(value, Text) else value


def is_bar(value: Any) -> bool:
    return isinstance(value, Text) and not value.plain.strip("▇█░")


def arrange(
    grid: Grid, query: str, column: int | None, falling: bool, progress: Progress = silent
) -> Sequence[int]:
    """The indices of the rows that hold every word of `query`, sorted by `column`."""
    words = query.casefold().split()
    if not words and column is None:
        return range(len(grid.rows))
    numbers: list[tuple[Any, int]] = []
    texts: list[tuple[Any, int]] = []
    blanks = []
    for index in range(len(grid.rows)):
        if not index % 4096:
            progress(Step("Arranging", index, len(grid.rows), "rows"))
        row = grid.rows[index]
        if words:
            cells = zip(grid.columns, map(raw, row), strict=False)
            shown = (_words(column, value) for column, value in cells if value is not None)
            line = "\n".join(shown).casefold()
            if not all(word in line for word in words):
                continue
        value = None if column is None else raw(row[column])
        if value is None or value != value:
            blanks.append(index)
        elif isinstance(value, Real):
            numbers.append((value, index))
        else:
            texts.append((str(value).casefold(), index))
    for keyed in (numbers, texts):
        keyed.sort(key=lambda pair: pair[0], reverse=falling)
    return [index for _, index in (*numbers, *texts)] + blanks


def _words(column: Column, value: Any) -> str:
    return value if isinstance(value, str) else format(value, column.format or "")


def natural_widths(grid: Grid) -> list[int]:
    """What the headings and a spread of the rows need."""
    count = len(grid.rows)
    step = max(1, count * len(grid.columns) // _SAMPLED_CELLS)
    rows = [grid.rows[index] for index in {*range(0, count, step), count - 1} if index >= 0]
    return [
        max(1, Text(column.title).cell_len, *(column.show(row[at]).cell_len for row in rows))
        for at, column in enumerate(grid.columns)
    ]


def fitted_widths(grid: Grid, natural: Sequence[int], room: int) -> tuple[list[int], int]:
    """Widths, and the gap after each. Bars give way first, then text; numbers never do."""
    texts = [at for at, column in enumerate(grid.columns) if column.format is None]
    bars = [at for at in texts if grid.rows and is_bar(grid.rows[0][at])]
    words = sorted((at for at in texts if at not in bars), key=natural.__getitem__)

    def squeezed(gap: int) -> list[int]:
        widths = list(natural)
        left = room - sum(widths) + sum(widths[at] for at in texts) - gap * len(widths)
        for done, at in enumerate([*words, *bars]):
            share = left if at in bars else (left - _NARROWEST * len(bars)) // (len(words) - done)
            widths[at] = min(widths[at], max(share, _NARROWEST, len(grid.columns[at].title)))
            left -= widths[at]
        return widths

    def whole(widths: list[int]) -> bool:
        return all(widths[at] == natural[at] for at in words)

    airy, tight = squeezed(2), squeezed(1)
    if sum(airy) + 2 * len(airy) <= room and whole(airy) == whole(tight):
        return airy, 2
    return tight, 1
