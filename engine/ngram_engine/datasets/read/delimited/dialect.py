"""Working out how a delimited file uses quotation marks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ngram_engine.datasets.infer.profiles import is_most
from ngram_engine.text.files import split_lines

_SAMPLED = 2000  # lines
ENCLOSED = r'"((?:[^"\n]++|"")*+)"'


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = True  # whether quotation marks enclose fields at all
    trusted: bool = True  # whether they are known to, so that a field may hold whole lines
    padded: bool = False  # spaces around the marks
    backslashes: bool = False  # \" for a mark inside a field
    width: int = 0
    repeated: frozenset[str] = frozenset()  # short values, such as labels, that mark a real row
    path: str = ""

    def is_row(self, line: str) -> bool:
        """Whether a line, taken alone, looks like a row of this table."""
        cells = line.split(self.separator)
        if self.separator == "\t" and len(cells) == self.width:
            return True
        return len(cells) >= self.width and self.has_label(line)

    def has_label(self, line: str) -> bool:
        return not self.repeated.isdisjoint(map(str.strip, line.split(self.separator)))


def sniff_quoting(head: str, separator: str, quotes: bool | None, path: str) -> Dialect:
    """How this file uses quotation marks. `quotes` is the user's word on it."""
    lines = split_lines(head)
    marks = _Marks(lines, separator)
    rows = [line.split(separator) for line in islice(_outside_quotes(lines), _SAMPLED)]
    cells = Counter(cell.strip() for line in lines[:_SAMPLED] for cell in line.split(separator, 20))
    short = {cell.strip() for row in rows for cell in row if len(cell) < 40 and '"' not in cell}
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return Dialect(
        separator,
        quotes=not marks.are_only_text() if quotes is None else quotes,
        trusted=bool(quotes) or marks.surely_enclose(),
        padded=marks.are_padded(),
        backslashes=marks.are_escaped,
        width=widths.most_common(1)[0][0] if widths else 2,
        repeated=frozenset(cell for cell in short if cell and cells[cell] > 1),
        path=path,
    )


class _Marks:
    """The quotation marks in a file's first lines."""

    def __init__(self, lines: list[str], separator: str) -> None:
        self._separator, self._mark = separator, re.escape(separator)
        self._field = re.compile(rf"(?:^|(?<={self._mark}))( *){ENCLOSED}( *)(?={self._mark}|$)")
        self._total = min(len(lines), _SAMPLED)
        rest = self._field.sub("", lines[0]) if lines and '"' in lines[0] else ""
        self._enclose_the_first_line = set(rest) == {separator}
        self._lines = [line for line in lines if '"' in line][:_SAMPLED]
        self.are_escaped = self._backslashes_explain_them()
        if self.are_escaped:
            self._lines = [line.replace('\\"', '""') for line in self._lines]
        # For each line, the padding, content and padding of each field that marks enclose.
        self._enclosed = list(map(self._field.findall, self._lines))

    def surely_enclose(self) -> bool:
        return self._are_a_habit() or self._lines_that_need_them() > self._signs_of_text()

    def are_only_text(self) -> bool:
        return not self._are_a_habit() and self._signs_of_text() > 2 * self._lines_that_need_them()

    def are_padded(self) -> bool:
        return is_most(any(left or right for left, _, right in own) for own in self._enclosed)

    def _are_a_habit(self) -> bool:
        """Whether most lines have an enclosed field, needed or not; or every heading is one."""
        return self._enclose_the_first_line or 2 * sum(map(bool, self._enclosed)) > self._total

    def _lines_that_need_them(self) -> int:
        """Those with a separator or a doubled mark inside an enclosed field."""
        insides = ("\n".join(inside for _, inside, _ in own) for own in self._enclosed)
        return sum(self._separator in inside or '""' in inside for inside in insides)

    def _signs_of_text(self) -> int:
        """Marks that enclose no field. One alone at a field's edge may open or close a long one."""
        loose = [line for line, own in zip(self._lines, self._enclosed, strict=True) if not own]
        pairs = sum(line.replace('""', "").count('"') > 1 for line in loose)
        within_a_field = re.compile(rf'[^"{self._mark}]"[^"{self._mark}]')
        return pairs + sum(bool(within_a_field.search(line)) for line in loose)

    def _backslashes_explain_them(self) -> bool:
        """Whether a backslash, and never doubling, is how a mark is written inside a field."""
        escaped = [line for line in self._lines if '\\"' in line]
        inside_a_field = re.compile(rf'\\"(?!{self._mark}|$)')
        doubled = re.compile(rf'[^\\{self._mark}]""[^{self._mark}]')
        return (
            any(map(inside_a_field.search, escaped))
            and not any('"' in self._field.sub("", line.replace('\\"', "")) for line in escaped)
            and not any(map(doubled.search, self._lines))
        )


def _outside_quotes(lines: list[str]) -> Iterator[str]:
    """The lines that begin a row, under any reading."""
    inside = False
    for line in lines:
        if line.strip() and not inside:
            yield line
        inside ^= line.count('"') % 2 == 1
