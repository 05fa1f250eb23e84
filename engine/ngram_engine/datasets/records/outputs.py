"""Where a job's records go, in which format, and what they may replace."""

import os
from collections.abc import Collection
from contextlib import suppress

from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.datasets.read.formats import open_table
from ngram_engine.datasets.records.recognising import is_table, starts_as_json
from ngram_engine.datasets.write.records.formats import format_by_name
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import type_by_name, type_of
from ngram_engine.runtime.wording import Phrase, Setting

# An input's format -> the nearest that can be written, if it is not JSON Lines.
_NEAREST = {"delimited": "tsv", "xls": "xlsx", "ods": "xlsx", "excel": "xlsx", "json": "jsonl"}
_BINARY = {"parquet": "jsonl", "xlsx": "csv"}  # and what stands in for them in a pipe


def format_like(file: str, options: TableOptions, *, filters: bool, is_stream: bool) -> str:
    """The format for an input's records, where the output's name does not give one."""
    if not is_table(file, options):
        return "text" if filters else "tsv"
    found = (options.format or type_of(file).format).lower()
    found = type_by_name(file).format if found == "empty" else found
    found = _NEAREST.get(found, found)
    if found not in ("csv", "tsv", "jsonl", *_BINARY):
        return "jsonl" if starts_as_json(file) else "csv"
    return _BINARY.get(found, found) if is_stream else found


def refuse_unless_results(output: str, results: Collection[str]) -> None:
    """An earlier run's output is replaced. Data, as after a forgotten name, is not."""
    if os.path.isfile(output) and os.path.getsize(output) and _holds_data(output, results):
        remedy = Phrase("Choose another name, or give {} to replace it.", Setting("force", True))
        raise NgramError("this file holds data, and not earlier results.", remedy, path=output)


def _holds_data(path: str, results: Collection[str]) -> bool:
    if format_by_name(path) in ("text", None):
        return True
    with suppress(NgramError), open_table(path, DEFAULTS, whole=True) as table:
        return len(table.first_rows) * table.width > 1 and not set(results) & set(
            table.header or ()
        )
    return True
