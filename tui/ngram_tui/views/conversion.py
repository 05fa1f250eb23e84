"""A table's preview, and what a conversion did."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from ngram_engine.runtime import joined, shorten
from ngram_tui.views.plain import plain
from ngram_tui.views.tables import Column, Grid, facts

if TYPE_CHECKING:
    from ngram_engine.datasets import Conversion, Preview

_BAR = 30  # cells


def preview_grid(preview: "Preview", cell_width: int = 60) -> Grid:
    """The first rows, each heading followed by its column's role."""
    roles = list(map(preview.role_of, range(len(preview.names))))
    # An author who is only proposed keeps the split honest, but their rows are not joined.
    tags = ["author?" if r == "author" and not preview.is_grouped else r.upper() for r in roles]
    titles = (f"{n} [{tag}]" if tag else n for n, tag in zip(preview.names, tags, strict=True))
    rows = [
        [
            line,
            *(
                plain(shorten(c, cell_width), "" if r else "dim")
                for c, r in zip(row, roles, strict=True)
            ),
        ]
        for line, row in zip(preview.lines, preview.rows, strict=True)
    ]
    return Grid([Column("Line", "d"), *map(Column, titles)], rows, preview.format)


def label_bars(conversion: "Conversion", limit: int | None = None) -> Grid:
    """Documents by label, the commonest first. The bar's two parts differ without colour too."""
    labels = {**conversion.train, **conversion.test}
    counts = [
        (label, conversion.train.get(label, 0), conversion.test.get(label, 0)) for label in labels
    ]
    counts.sort(key=lambda row: -row[1] - row[2])
    scale = _BAR / (counts[0][1] + counts[0][2])

    def cells(number: int) -> int:
        return max(round(number * scale), 1) if number else 0

    rows = [
        (label or "(no label)", train, test, Text("█" * cells(train) + "░" * cells(test)))
        for label, train, test in counts[:limit]
    ]
    columns = [Column("Label"), Column("Train", ","), Column("Test", ","), Column("█ train ░ test")]
    shown = "" if len(rows) == len(counts) else f": the commonest {len(rows)} of {len(counts):,}"
    return Grid(columns, rows, f"Documents by label{shown}")


def skipped_grid(conversion: "Conversion", limit: int | None = None) -> Grid:
    """Each skipped row with its line and reason, or the first `limit` of them."""
    rows, total = conversion.skipped[:limit], len(conversion.skipped)
    title = "Skipped rows" if len(rows) == total else f"First {len(rows)} of {total:,} skipped rows"
    return Grid([Column("File"), Column("Line", "d"), Column("Reason")], rows, title)


def summary(conversion: "Conversion") -> Group:
    """Where the result is, the account of rows, what was chosen, and any warnings."""
    read, written, skipped = conversion.rows_read, conversion.rows_written, len(conversion.skipped)
    train, test = sum(conversion.train.values()), sum(conversion.test.values())
    return Group(
        facts(
            ("Wrote", conversion.output),
            ("Rows", f"{read:,} read = {written:,} written + {skipped:,} skipped"),
            ("Documents", f"{train:,} train, {test:,} test"),
        ),
        *map(plain, conversion.notes),
        *(plain(joined("Warning:", warning), "yellow") for warning in conversion.warnings),
    )
