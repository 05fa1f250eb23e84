"""Working out how a delimited file uses quotation marks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ngram_engine.text.files import split_lines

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
    mark = re.escape(separator)
    lines = split_lines(head)
    marked = [line for line in lines if '"' in line][:2000]
    field = re.compile(rf"(?:^|(?<={mark}))( *){ENCLOSED}( *)(?={mark}|$)")
    closing = re.compile(rf'\\"(?!{mark}|$)')
    backslashes = any(map(closing.search, marked)) and all(
        '"' not in field.sub("", line.replace('\\"', "")) for line in marked if '\\"' in line
    )
    needed = padded = enclosed = stray = 0
    for line in marked:
        fields = field.findall(line.replace('\\"', '""') if backslashes else line)
        enclosed += bool(fields)
        padded += any(before or after for before, _, after in fields)
        needed += any(separator in inside or '""' in inside for _, inside, _ in fields)
        # A line with one mark may open or close a field of several lines.
        stray += not fields and line.replace('""', "").count('"') > 1
        stray += not fields and bool(re.search(rf'[^"{mark}]"[^"{mark}]', line))
    habitual = 2 * enclosed > min(len(lines), 2000)
    if quotes is None and stray > 2 * needed and not habitual:
        quotes = False
    rows = [line.split(separator) for line in islice(_outside_quotes(lines), 2000)]
    cells = Counter(cell.strip() for line in lines[:2000] for cell in line.split(separator, 20))
    short = {cell.strip() for row in rows for cell in row if len(cell) < 40 and '"' not in cell}
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return Dialect(
        separator,
        quotes=quotes is not False,
        trusted=bool(quotes) or needed > stray or habitual,
        padded=2 * padded > len(marked),
        backslashes=backslashes
        and not re.search(rf'[^\\{mark}\n]""[^{mark}\n]', "\n".join(marked)),
        width=widths.most_common(1)[0][0] if widths else 2,
        repeated=frozenset(cell for cell in short if cell and cells[cell] > 1),
        path=path,
    )


def _outside_quotes(lines: list[str]) -> Iterator[str]:
    """The lines that begin a row, under any reading."""
    inside = False
    for line in lines:
        if line.strip() and not inside:
            yield line
        inside ^= line.count('"') % 2 == 1
