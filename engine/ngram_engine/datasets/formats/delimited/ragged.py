"""Delimited rows with too many fields or too few: how wide the table is, and how each fits."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ngram_engine.datasets.columns.headings import meaning, words
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.tables.table import Batch, Roles, Row, batch_of, is_filled
from ngram_engine.datasets.wording import count

_KNOWN_LABELS = 100_000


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
    names_ids = "id" in words(header[0]) or meaning(header[0])[0] == "author"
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
        self._labels: set[str] = set()

    def sample(self, rows: list[Row]) -> list[Row]:
        """Rows fitted before the text column is chosen: the longest stands in for it."""
        whole = [row for row in rows[:200] if len(row) == self.width]
        longest = max(reversed(range(self.width)), key=lambda c: sum(len(row[c]) for row in whole))
        return [self._fit(row, longest) for row in rows]

    def batch(self, lines: Sequence[int], rows: list[Row], roles: Roles) -> Batch:
        even = set(map(len, rows)) <= {self.width}
        return self._noted(
            batch_of(lines, rows, roles) if even else self._mend(lines, rows, roles), roles
        )

    def even_batch(
        self, lines: Sequence[int], columns: Sequence[Sequence[str]], roles: Roles
    ) -> Batch:
        """`batch`, for rows that are equally wide and come as columns."""
        surplus = columns[self.width :]
        if len(columns) >= self.width and not (
            surplus and (self._keep_trailing or any(map(any, surplus)))
        ):
            cells = {column: list(map(str.strip, columns[column])) for column in roles.columns()}
            if all(cells[roles.text[0]]):
                return self._noted(Batch(lines, cells), roles)
        return self.batch(lines, list(map(list, zip(*columns, strict=True))), roles)

    def _noted(self, batch: Batch, roles: Roles) -> Batch:
        if roles.label and len(self._labels) < _KNOWN_LABELS:
            self._labels.update(batch.cells[roles.label])
        return batch

    def _fit(self, row: Row, text: int) -> Row:
        width = self.width
        if len(row) > width and not (self._keep_trailing and text == width - 1):
            row = row[:width] + _trimmed(row[width:])
        if len(row) <= width:
            return row + [""] * (width - len(row))
        end = text + len(row) - width + 1
        return [*row[:text], self._separator.join(row[text:end]), *row[end:]]

    def _mend(self, lines: Sequence[int], rows: list[Row], roles: Roles) -> Batch:
        """Fit uneven rows, and skip those whose label is then in doubt."""
        width, label, needed = self.width, roles.label, max(roles.columns()) + 1
        fitted = [row if len(row) == width else self._fit(row, roles.text[-1]) for row in rows]
        # A label in the first column cannot have moved; any other must be one that other rows have.
        seen = Counter(row[label].strip() for row in fitted) if label else Counter()
        kept_lines, kept, skips = [], [], []
        for line, row, fit in zip(lines, rows, fitted, strict=True):
            doubtful = len(row) < needed
            if label and len(row) > width and is_filled(row[width:]):
                value = fit[label].strip()
                doubtful = value not in self._labels and seen[value] < 2
            if not doubtful:
                kept_lines.append(line)
                kept.append(fit)
            elif is_filled(row):
                skips.append(Skip("", line, f"has {count(len(row), 'field')}, not {width}"))
        return batch_of(kept_lines, kept, roles, skips)
