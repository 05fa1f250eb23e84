"""Choosing the format in which records are written, and writing them whole or not at all."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import BinaryIO

from ngram_engine.datasets.write.records import lines
from ngram_engine.datasets.write.records.json_lines import write_json_array, write_json_lines
from ngram_engine.datasets.write.records.judged import Judged, RecordTarget
from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import TYPES
from ngram_engine.runtime.outputs import is_standard_output, output_file
from ngram_engine.runtime.wording import Phrase, Setting

Writer = Callable[[Iterable[Judged], BinaryIO, RecordTarget], None]
ENDINGS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".txt": "text",
}


def format_by_name(path: str) -> str | None:
    """Under a compression `.json` means lines, as in a crawl's `00001.json.gz`."""
    stem, compression = split_compression(path.lower())
    found = next((format for ending, format in ENDINGS.items() if stem.endswith(ending)), None)
    return "jsonl" if found == "json" and compression else found


def unwritable(path: str) -> NgramError:
    template = "End it with .csv, .tsv, .jsonl, .parquet or .xlsx, or / for a folder; or give {}."
    cause = "this name does not say which format to write."
    return NgramError(cause, Phrase(template, Setting("to")), path=path)


def writer_of(format: str, path: str) -> Writer:
    """Stops now, before a long job, if the format cannot be written."""
    is_binary = format in ("parquet", "xlsx")
    if is_binary and is_standard_output(path) and sys.stdout and sys.stdout.isatty():
        cause = f"a terminal cannot show {TYPES[format].description}."
        raise NgramError(cause, "Give the name of a file.", setting="output")
    if format == "xlsx":
        from ngram_engine.datasets.write.records.xlsx import write_xlsx

        return write_xlsx
    if format == "parquet":
        try:
            from ngram_engine.datasets.write.records.parquet import write_parquet
        except ImportError:
            remedy = "Install it with: pip install pyarrow"
            raise NgramError("writing Parquet needs pyarrow.", remedy, path=path) from None
        return write_parquet
    if format in ("csv", "tsv"):
        return partial(lines.write_delimited, "," if format == "csv" else "\t")
    return {"text": lines.write_texts, "json": write_json_array}.get(format, write_json_lines)


def write_records(batches: Iterable[Judged], format: str, target: RecordTarget) -> None:
    write = writer_of(format, target.path)
    try:
        with output_file(target.path) as file:
            write(batches, file, target)
    except RecursionError:
        cause = "a value is nested too deeply for this format."
        raise NgramError(cause, "Write JSON Lines instead.", path=target.path) from None
