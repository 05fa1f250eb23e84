"""Opening any input as a table. A format is a module with `read(source)`, loaded when needed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path

from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.delimited.reader import is_delimited
from ngram_engine.datasets.read.folders import label_files
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.datasets.tables.table import Table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, is_fasttext, is_json, wrong_type

FORMATS = {
    "csv": "delimited.reader",
    "tsv": "delimited.reader",
    "json": "json.reader",
    "jsonl": "json.reader",
    "excel": "workbook.reader",
    "xlsx": "workbook.reader",
    "parquet": "parquet",
    "fasttext": "fasttext",
    "lines": "labelled_lines",
    "folders": "label_folders",
    "files": "label_files",
}
_WORKBOOKS = ("xlsx", "xls", "ods")


@contextmanager
def open_table(path: str | Path, options: TableOptions, *, whole: bool = False) -> Iterator[Table]:
    """Open any input, having read no more than its first rows.

    `whole` is for reading its `records`, of which there may be none.
    """
    with closing(OpenedInput(str(path), options, keeps_returns=whole)) as source:
        format = (options.format or _format_of(source, whole)).lower()
        if format not in FORMATS:
            remedy = f"Choose from {', '.join(FORMATS)}."
            raise NgramError(f"unknown format '{options.format}'.", remedy, setting="format")
        if format not in ("csv", "tsv"):
            source.line_ends = None
        table: Table = import_module(f"{__package__}.{FORMATS[format]}").read(source)
        table.path, table.position = source.path, source.position
        if not (table.first_rows or whole):
            raise source.error("this holds no rows of data.", "Check that it is the right file.")
        yield table


def _format_of(source: OpenedInput, whole: bool) -> str:
    found, named = source.type, source.named_format
    if found.kind is Kind.FOLDER:
        return "files" if label_files(Path(source.path)) else "folders"
    # A workbook that is cut short looks like any other ZIP archive.
    if found.format in _WORKBOOKS or (found.format == "zip" and named in _WORKBOOKS):
        return "excel"
    if found.kind in (Kind.FOREIGN, Kind.MODEL, Kind.CLASSIFIER, Kind.ARPA):
        raise wrong_type(source.path, found, "a table")
    if "parquet" in (found.format, named):
        return "parquet"
    if named in ("json", "jsonl") or is_json(source.start):
        return "json"
    if is_fasttext(source.head) and not source.options.separator:
        return "fasttext"
    is_one_column = whole and named in ("csv", "tsv")  # if it has no separator
    return "csv" if is_one_column or is_delimited(source) else "lines"
