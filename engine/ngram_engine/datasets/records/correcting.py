"""A copy of a labelled table in which some rows have other labels, and some are gone."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ngram_engine.datasets.collect.collecting import find_data
from ngram_engine.datasets.documents import Place
from ngram_engine.datasets.infer.headings import key
from ngram_engine.datasets.infer.labels import plain_number
from ngram_engine.datasets.infer.proposal import propose
from ngram_engine.datasets.infer.roles import check_roles, given_roles
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.formats import open_table
from ngram_engine.datasets.records.reading import whole_records
from ngram_engine.datasets.tables.records import Records, column_keys
from ngram_engine.datasets.write.records.formats import format_by_name, unwritable, write_records
from ngram_engine.datasets.write.records.judged import Judged, RecordTarget
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import check_output
from ngram_engine.runtime.progress import Progress, silent


def write_corrected(
    data: str | Path,
    output: str | Path,
    changes: Mapping[Place, str | None],
    options: TableOptions = DEFAULTS,
    progress: Progress = silent,
) -> list[str]:
    """Copy a table with all its columns. A change is a row's new label, or None to drop the row.

    The output's ending gives its format. Returns notes, such as on lines that were not rows.
    """
    files = {place.file for place in changes} or {find_data(data).train}
    if len(files) > 1 or Path(path := files.pop()).is_dir():
        raise NgramError(
            "the changes are not all in one table.", "Correct one at a time.", path=data
        )
    if (format := format_by_name(str(output))) in (None, "text"):
        raise unwritable(str(output))
    scratch = check_output(output, [data, path])
    by_line = {place.line: label for place, label in changes.items()}
    notes: list[str] = []

    # A label is written as the table writes it: 1 as a number, or a class's name as its number.
    written: dict[str, Any] = {}
    for records, column, steps in _labelled(path, options, progress):
        rows = {plain_number(label): row for row, label in enumerate(records.labels)}
        if new := rows.keys() - written.keys():
            cells = records.content.columns().get(column)
            written |= {label: _inner(cells[rows[label]], steps) for label in new if cells}

    def corrected() -> Iterator[Judged]:
        for records, column, steps in _labelled(path, options, progress):
            notes.extend(f"Line {row.line} is left out: {row.reason}." for row in records.left_out)
            new = {row: by_line[line] for row, line in enumerate(records.lines) if line in by_line}
            old = records.content.columns().get(column) if new else None
            cells = {
                row: _with_inner(old[row], steps, written.get(plain_number(label), label))
                for row, label in new.items()
                if label is not None and old
            }
            if cells:
                records = replace(records, content=records.content.with_cells(column, cells))
            kept = [row for row in range(len(records.lines)) if new.get(row, "") is not None]
            yield Judged(records.take(kept), {})

    write_records(corrected(), str(format), RecordTarget(str(output), {}, scratch, notes.append))
    return notes


def _labelled(
    path: str, options: TableOptions, progress: Progress
) -> Iterator[tuple[Records, str, list[str]]]:
    """The rows, with the column that holds the label and the way to it within that column."""
    with open_table(path, options, whole=True) as table:
        roles = propose(table, given_roles(table, options))
        check_roles(table, roles)
        name = column_keys(table.header, table.width)[roles.label or 0]
        for records in whole_records(table, roles):
            progress(table.position.step("Saving"))
            columns = records.content.take(range(min(len(records.lines), 50))).columns()
            top, *steps = [name] if name in columns else name.split(".")
            as_written = [top] if top in columns else [c for c in columns if key(c) == key(top)]
            yield records, (as_written or [top])[0], steps


def _inner(value: Any, steps: list[str]) -> Any:
    for step in steps:
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _with_inner(value: Any, steps: list[str], inner: Any) -> Any:
    if not steps:
        return inner
    fields = value if isinstance(value, dict) else {}
    return fields | {steps[0]: _with_inner(fields.get(steps[0]), steps[1:], inner)}
