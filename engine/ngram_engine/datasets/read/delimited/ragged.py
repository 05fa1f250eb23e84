"""Delimited rows with too many fields or too few: how wide the table is, and how each fits."""

from collections import Counter
from itertools import pairwise

import numpy as np

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.infer.headings import meaning, words
from ngram_engine.datasets.read.delimited.fields import Fields
from ngram_engine.datasets.tables.cells import Cells, Integers, Mask
from ngram_engine.datasets.tables.numbering import Numbering
from ngram_engine.datasets.tables.table import Batch, Roles, Row
from ngram_engine.runtime.wording import count


def _trimmed(row: Row) -> Row:
    """Without trailing separators."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def _full_header(written: Row, rows: list[Row]) -> Row:
    """The header, with an empty heading for a column that has values but no name."""
    header = _trimmed(written)
    if len(rows) < 2 or any(len(row) != len(header) + 1 or row[-1][0] == " " for row in rows):
        return header
    numbers = {row[0] for row in rows if row[0].isdigit()}
    names_ids = "id" in words(header[0]) or meaning(header[0]).role == "author"
    if len(numbers) == len(rows) and not names_ids:
        return ["", *header]  # R numbers its rows, without a heading
    return [*header, ""] if len(written) > len(header) else header


def _usual_width(rows: list[Row]) -> int:
    if not rows:
        return 1
    width, times = Counter(map(len, rows)).most_common(1)[0]
    uneven = times < 0.9 * len(rows)

    def fields(row: Row) -> int:
        """A separator with a space after it, among others without, belongs to the text."""
        return len(row) - sum(
            after.startswith(" ") and (uneven or (" " in before.strip() and " " in after.strip()))
            for before, after in pairwise(row)
        )

    unspaced = Counter(map(fields, rows)).most_common(1)[0][0]
    padded = all(cell.startswith(" ") for row in rows[:20] for cell in row[1:])
    return width if padded or unspaced == 1 else unspaced


class RowFitter:
    """Gives rows the table's width, taking surplus fields for bare separators in the text."""

    def __init__(self, header: Row | None, first_rows: list[Row], separator: str) -> None:
        rows = [row for row in map(_trimmed, first_rows[:1000]) if len(row) > 1]
        self.header = header and _full_header(header, rows)
        self.width = len(self.header) if self.header else _usual_width(rows)
        self._separator = separator
        # Where texts hold bare separators, one at the end of a line is the text's too.
        surplus = sum(len(row) > self.width for row in rows)
        trailing = sum(not row[-1].strip() for row in first_rows[:1000])
        self._keep_trailing = surplus > trailing
        self._labels = Numbering()
        self._seen = np.zeros((2, 0), np.int64)  # rows by label: those that fit, and the others

    def sample(self, rows: list[Row]) -> list[Row]:
        """Rows fitted before the text column is chosen: the longest stands in for it."""
        whole = [row for row in rows[:200] if len(row) == self.width]
        longest = max(reversed(range(self.width)), key=lambda c: sum(len(row[c]) for row in whole))
        fields = Fields.of(range(len(rows)), rows, self._separator)
        surplus = self._surplus(fields, _filled_widths(fields), longest)
        columns = (_column(fields, column, longest, surplus) for column in range(self.width))
        return list(map(list, zip(*columns, strict=True)))

    def batch(self, fields: Fields, roles: Roles) -> Batch:
        """Fit uneven rows, and skip those whose label is then in doubt."""
        text, label = roles.text[-1], roles.label
        filled = _filled_widths(fields)
        surplus = self._surplus(fields, filled, text)
        cells = {column: _column(fields, column, text, surplus) for column in roles.columns()}
        doubtful = fields.widths <= max(cells)
        if label:  # one in the first column cannot have moved
            unmoved = _column(fields, label, self.width, surplus) if surplus.any() else cells[label]
            doubtful |= self._doubtful(cells[label], unmoved, filled > self.width)
        skipped = np.flatnonzero(doubtful & (filled > 0))
        skips = [
            Skip("", int(line), f"has {count(int(width), 'field')}, not {self.width}")
            for line, width in zip(fields.lines[skipped], fields.widths[skipped], strict=True)
        ]
        kept = np.flatnonzero(~doubtful & (filled > 0))
        return Batch(fields.lines[kept], {c: values[kept] for c, values in cells.items()}, skips)

    def whole(self, fields: Fields, text: int) -> tuple[list[int], list[list[str]], list[Skip]]:
        """Every row's line, every column as it was written, and the rows that had to be fitted."""
        if self.width > 1:  # or else an empty line is an empty text
            fields = fields.only(np.flatnonzero(_filled_widths(fields)))
        if not len(fields.lines):
            return [], [[] for _ in range(self.width)], []
        surplus = self._surplus(fields, _filled_widths(fields), text)
        columns = [list(_written(fields, column, text, surplus)) for column in range(self.width)]
        mended = []
        for row in np.flatnonzero((fields.widths < self.width) | (surplus > 0)).tolist():
            outcome = "the surplus is taken for text" if surplus[row] else "the rest are left empty"
            reason = f"has {count(int(fields.widths[row]), 'field')}, not {self.width}; {outcome}"
            mended.append(Skip("", int(fields.lines[row]), reason))
        return fields.lines.tolist(), columns, mended

    def _surplus(self, fields: Fields, filled: Integers, text: int) -> Integers:
        """How many bare separators each row's text holds."""
        to_the_end = self._keep_trailing and text == self.width - 1
        return np.maximum((fields.widths if to_the_end else filled) - self.width, 0)

    def _doubtful(self, labels: Cells, unmoved: Cells, too_wide: Mask) -> Mask:
        """A wide row's label must be that of a row that fits, or else recur and have no rival."""
        numbers = self._labels.of(labels)
        rivals = self._labels.of(unmoved[too_wide])
        added = len(self._labels) + 1 - self._seen.shape[1]
        fitting, wide = self._seen = np.pad(self._seen, ((0, 0), (0, added)))
        np.add.at(fitting, numbers[~too_wide], 1)
        np.add.at(wide, numbers := numbers[too_wide], 1)
        doubtful = too_wide.copy()
        doubtful[too_wide] = (fitting[numbers] == 0) & ((wide[numbers] < 2) | (fitting[rivals] > 0))
        return doubtful


def _filled_widths(fields: Fields) -> Integers:
    """Each record's width without its trailing blank fields: 0 for an empty row."""
    widths = fields.widths.copy()
    short = np.flatnonzero(fields.cells[fields.first + widths - 1].stripped().sizes == 0)
    if len(short):
        filled = np.append(-1, np.flatnonzero(fields.cells.stripped().sizes))
        first = fields.first[short]
        last = filled[np.searchsorted(filled, first + widths[short]) - 1]
        widths[short] = np.maximum(last + 1 - first, 0)
    return widths


def _column(fields: Fields, column: int, text: int, surplus: Integers) -> Cells:
    return _written(fields, column, text, surplus).stripped()


def _written(fields: Fields, column: int, text: int, surplus: Integers) -> Cells:
    """A column's cells, where the `text` column runs over each record's `surplus` fields."""
    cells, at = fields.cells, fields.first + column
    starts = cells.starts.take(at + surplus if column > text else at, mode="clip")
    ends = cells.ends.take(at + surplus if column >= text else at, mode="clip")
    return Cells(cells.data, starts, np.where(column < fields.widths, ends, starts))
