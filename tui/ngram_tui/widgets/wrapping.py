"""Cutting a text into rows of a given width, and doing it again only where it has changed."""

import re
from bisect import bisect_right
from itertools import accumulate

from rich.cells import cell_len

_STRIDE = 4096  # characters that are compared at a time
_NEARBY = 200  # rows
_MAYBE_WIDE = re.compile("[^\0-\u10ff]+")


class Wrapped:
    """A row may end in a space past `width`."""

    def __init__(self, text: str, width: int) -> None:
        self.text, self.width = "", width
        self.starts = [0]  # of each row, and the end of the last
        self._ends_line = bytearray()  # by row
        self.update(text)

    def __len__(self) -> int:
        return len(self._ends_line)

    def row_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def line_opened(self, row: int) -> int | None:
        """The number of the line that begins on this row."""
        if row and not self._ends_line[row - 1]:
            return None
        return self._ends_line.count(1, 0, row) + 1

    def update(self, text: str) -> None:
        old, self.text = self.text, text
        if text is old:
            return
        head, tail = _shared_ends(old, text)
        # Whole lines are wrapped again; but of a very long one, only the rows nearby.
        before, after = max(self.row_of(head - 1), 0), self.row_of(len(old) - tail)
        first = max(self._ends_line.rfind(1, 0, before) + 1, before - _NEARBY)
        last = min(self._ends_line.find(1, after) + 1 or len(self), after + _NEARBY)
        growth = len(text) - len(old)
        start, stop = self.starts[first], self.starts[last] + growth
        starts = [*accumulate(_row_lengths(text[start:stop], self.width), initial=start)]
        self._ends_line[first:last] = bytes([text[end - 1] in "\r\n" for end in starts[1:]])
        self.starts[first:] = starts + [at + growth for at in self.starts[last + 1 :]]


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters, at least, the two share at their start and at their end."""
    room, head, tail = min(len(old), len(new)) - _STRIDE, 0, 0
    while head < room and old[head : head + _STRIDE] == new[head : head + _STRIDE]:
        head += _STRIDE
    while head + tail < room and old.endswith(
        new[len(new) - tail - _STRIDE : len(new) - tail], 0, len(old) - tail
    ):
        tail += _STRIDE
    return head, tail


def _row_lengths(text: str, width: int) -> list[int]:
    others = () if text.isascii() else set("".join(_MAYBE_WIDE.findall(text)))
    wide = "".join(character for character in others if cell_len(character) > 1)
    if wide:  # each gets a filler after it, so that one pattern can count cells
        text = re.sub(f"[{wide}]+", lambda run: "\0".join(run[0]) + "\0", text.replace("\0", "?"))
    rows = re.findall(
        rf"[^\r\n]{{0,{width}}}+(?:\r\n?|\n)|[^\r\n]{{1,{width}}}+\Z"
        rf"|[^\r\n]{{1,{width}}} |[^\r\n]{{1,{width}}}" + (r"(?!\x00)" if wide else ""),
        text,
    )
    return [len(row) - row.count("\0") for row in rows] if wide else [*map(len, rows)]
