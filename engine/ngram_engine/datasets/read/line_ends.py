"""How lines really ended. All are read as ending in \\n, but a cell's value must come out whole."""

import re
from collections import deque

_LINE_END = re.compile(r"\r\n?|\n")


class LineEnds:
    def __init__(self) -> None:
        self._runs = deque([(1, "\n")])  # the first line of each run of equal ends, and that end
        self._line = 1

    def note(self, chunk: str) -> None:
        """Take in the next of the text, as it was written."""
        feeds, returns = chunk.count("\n"), chunk.count("\r")
        if not returns or feeds == returns == chunk.count("\r\n"):
            self._extend("\r\n" if returns else "\n", feeds)
            return
        for end in _LINE_END.findall(chunk):
            self._extend(end, 1)

    def _extend(self, end: str, lines: int) -> None:
        if lines and end != self._runs[-1][1]:
            self._runs.append((self._line, end))
        self._line += lines

    def restore(self, lines: list[int], columns: list[list[str]]) -> None:
        """Give the line ends within the cells of these rows their carriage returns back."""
        if not lines or (len(self._runs) == 1 and self._runs[0][1] == "\n"):
            return
        broken = [column for column in columns if "\n" in "".join(column)]
        rows = {row for column in broken for row, cell in enumerate(column) if "\n" in cell}
        for row in sorted(rows):
            line = lines[row]
            for column in broken:
                *ended, last = column[row].split("\n")
                pieces = [piece + self._end_of(line + at) for at, piece in enumerate(ended)]
                column[row] = "".join([*pieces, last])
                line += len(ended)
        self._end_of(lines[-1])

    def _end_of(self, line: int) -> str:
        """The lines before this one are forgotten."""
        while len(self._runs) > 1 and self._runs[1][0] <= line:
            self._runs.popleft()
        return self._runs[0][1]
