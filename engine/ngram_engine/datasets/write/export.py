"""Writing a collection as CSV, JSON Lines or fastText lines."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ngram_engine.datasets.collect.collection import DROPPED, TEST, Collection
from ngram_engine.datasets.names import escape
from ngram_engine.datasets.read.fasttext import PREFIX, UNSAFE
from ngram_engine.datasets.tables.spreadsheet_safe import (
    EXPORT_HEADER,
    FORMULA_IN_TEXT,
    csv_line,
    protect,
)
from ngram_engine.runtime.compression import COMPRESSIONS
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import output_file, refuse_overwrite
from ngram_engine.runtime.progress import Progress, Step


class Exporter(NamedTuple):
    """`line` takes the cells of `EXPORT_HEADER`."""

    suffixes: tuple[str, ...]
    line: Callable[[str, str, str, str], str]
    header: str = ""
    holds_split: bool = True  # or else the test documents go in a file of their own


def _delimited(suffix: str, separator: str) -> Exporter:
    def line(split: str, name: str, label: str, text: str) -> str:
        cells = (split, protect(name), protect(label), protect(text, FORMULA_IN_TEXT))
        return csv_line(cells, separator)

    return Exporter((suffix,), line, csv_line(EXPORT_HEADER, separator))


def _json_line(*cells: str) -> str:
    return json.dumps(dict(zip(EXPORT_HEADER, cells, strict=True)), ensure_ascii=False) + "\n"


def _fasttext_line(split: str, name: str, label: str, text: str) -> str:
    # A word of the text must not pass for a label.
    words = text.replace("\n", " ").replace(PREFIX, "_" + PREFIX)
    return f"{PREFIX}{escape(label, UNSAFE)} {words}\n" if label else words + "\n"


EXPORTERS = {
    "csv": _delimited(".csv", ","),
    "tsv": _delimited(".tsv", "\t"),
    "jsonl": Exporter((".jsonl", ".ndjson"), _json_line),
    "fasttext": Exporter((".ft", ".fasttext"), _fasttext_line, holds_split=False),
}
_UNWRITTEN = (".json", ".xlsx", ".xls", ".parquet", ".txt")


def _ending(path: Path) -> str:
    """`.csv.gz` of `a.b.csv.gz`."""
    return "".join(path.suffixes[-2 if path.suffix.lower() in COMPRESSIONS else -1 :])


def find_exporter(output: Path | None, to: str | None) -> Exporter | None:
    """The format that `to` or the output's ending asks for. None is a dataset folder."""
    choices = ", ".join(EXPORTERS)
    if to is not None:
        if to.lower() not in EXPORTERS:
            raise NgramError(f"cannot write '{to}'. Choose from {choices}.", setting="to")
        return EXPORTERS[to.lower()]
    suffix = "" if output is None else "." + _ending(output).lower()[1:].partition(".")[0]
    if suffix in _UNWRITTEN or str(output) == "-":
        raise NgramError(
            f"say how to write this file, with --to and one of {choices}.", setting="to"
        )
    return next((exporter for exporter in EXPORTERS.values() if suffix in exporter.suffixes), None)


def held_out_path(output: Path) -> Path:
    """`news.test.ft` beside `news.ft`."""
    ending = _ending(output)
    return output.with_name(f"{output.name.removesuffix(ending)}.test{ending}")


def check_files(exporter: Exporter, output: Path, inputs: Iterable[str], *, replace: bool) -> None:
    """Stop unless the export may be written here."""
    inputs = list(inputs)
    if output.is_dir():
        raise NgramError(
            "this is a folder. Give the name of a file.", path=output, setting="output"
        )
    for path in [output] if exporter.holds_split else [output, held_out_path(output)]:
        refuse_overwrite(path, inputs)
        if not path.is_file():
            continue
        if any(path.resolve().is_relative_to(os.path.realpath(source)) for source in inputs):
            raise NgramError("this is part of the input. Choose another output path.", path=path)
        if not replace:
            raise NgramError(
                "this file exists. Add --force to replace it, or choose another name.",
                path=path,
                setting="replace",
            )


def export(collection: Collection, exporter: Exporter, output: Path, progress: Progress) -> None:
    """Write a line, or a record, for each document."""
    apart = not exporter.holds_split and TEST in collection.sides
    if apart and str(output) == "-":
        raise NgramError(
            "the test lines need a file of their own. Give -o a file name.", setting="output"
        )
    with ExitStack() as stack:
        train = stack.enter_context(output_file(output))
        test = stack.enter_context(output_file(held_out_path(output))) if apart else train
        train.write(exporter.header.encode())
        for document, (entry, side) in enumerate(
            zip(collection.entries, collection.sides, strict=True)
        ):
            if document % 256 == 0:
                progress(Step("Writing", document, len(collection.entries), "documents"))
            if side != DROPPED:
                split, file = ("test", test) if side == TEST else ("train", train)
                name, text = entry.name or str(document + 1), collection.spool.text(document)
                file.write(exporter.line(split, name, entry.label, text).encode(errors="replace"))
    if not (apart or exporter.holds_split or str(output) == "-"):
        held_out_path(output).unlink(missing_ok=True)  # its lines may now be among the others
    if apart:
        collection.notes.append(f"The test documents are in {held_out_path(output)}.")
