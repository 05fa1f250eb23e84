"""What `score` and `predict` share when they write records."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ngram_engine import datasets
from ngram_engine.datasets import WRITE_AS, TableOptions
from ngram_engine.runtime import NgramError
from ngram_tui.commands.output import note, show_json, show_lines
from ngram_tui.usages.scoring import PER_LINE, REPLACE
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.records import rows_kept

if TYPE_CHECKING:
    from ngram_engine.datasets import RecordAccount

_MENDED_SHOWN = 20


def writing_options(values: Values, output: str) -> dict[str, Any]:
    if output == "-" and values[JSON]:
        raise NgramError("--json and the rows both need standard output.", "Give -o a file name.")
    table, per_line = values.of(TableOptions), values[PER_LINE]
    return {"table": table, "per_line": per_line, "to": values[WRITE_AS], "force": values[REPLACE]}


def note_rows(account: "RecordAccount") -> None:
    """What was chosen, and every row that was not as it should be."""
    for text in account.notes:
        note(text)
    for row in account.mended[:_MENDED_SHOWN]:
        note(datasets.describe_row(row, "Kept"))
    if (more := len(account.mended) - _MENDED_SHOWN) > 0:
        note(f"{more:,} more rows do not fit the header. With -o FILE, --json lists them.")
    for row in account.left_out:
        note(datasets.describe_row(row, "Left out"))


def report(
    account: "RecordAccount", values: Values, *, filtered: bool, fields: Mapping[str, Any]
) -> bool:
    """Give the account of rows. True if standard output is free for a summary besides."""
    note_rows(account)
    if values[JSON]:
        counts = {"rows": account.rows, "kept": account.kept, "outputs": account.outputs}
        bad = {"left_out": account.left_out, "mended": account.mended}
        listed = {name: [row._asdict() for row in rows] for name, rows in bad.items()}
        more = {"finished_before": account.finished_before, "notes": account.notes}
        show_json({**counts, **fields, **listed, **more})
        return False
    words = rows_kept(account, filtered=filtered) + "."
    if account.outputs == ["-"]:
        note(words)
        return False
    show_lines([words])
    return True
