"""Writing a collection as CSV, JSON Lines or fastText lines."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ngram_engine.datasets.collect.collection import DROPPED, TEST, Collection
from ngram_engine.datasets.collect.spool import Spool
from ngram_engine.datasets.names import escape
from ngram_engine.datasets.read.fasttext import PREFIX, UNSAFE
from ngram_engine.datasets.tables.spreadsheet_safe import (
    EXPORT_HEADER,
    csv_line,
    protect,
)
from ngram_engine.datasets.write.destination import REPLACE
from ngram_engine.runtime.compression import is_compressed
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.runtime.outputs import (
    check_output,
    is_standard_output,
    output_file,
    refuse_overwrite,
)
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.runtime.wording import Phrase, Setting


class Exporter(NamedTuple):
    """`line` takes the cells of `EXPORT_HEADER`."""

    format: str  # as `kinds` calls it
    line: Callable[[str, str, str, str], str]
    header: str = ""
    holds_split: bool = True  # or else the test documents go in a file of their own


def _delimited(format: str, separator: str) -> Exporter:
    def line(split: str, name: str, label: str, text: str) -> str:
        cells = (split, protect(name), protect(label), protect(text))
        return csv_line(cells, separator)

    return Exporter(format, line, csv_line(EXPORT_HEADER, separator))


def _json_line(*cells: str) -> str:
    return json.dumps(dict(zip(EXPORT_HEADER, cells, strict=True)), ensure_ascii=False) + "\n"


def _fasttext_line(split: str, name: str, label: str, text: str) -> str:
    # A word of the text must not pass for a label.
    words = text.replace("\n", " ").replace(PREFIX, "_" + PREFIX)
    return f"{PREFIX}{escape(label, UNSAFE)} {words}\n" if label else words + "\n"


EXPORTERS = {
    "csv": _delimited("csv", ","),
    "tsv": _delimited("tsv", "\t"),
    "jsonl": Exporter("jsonl", _json_line),
    "fasttext": Exporter("fasttext", _fasttext_line, holds_split=False),
}


def _ending(path: Path) -> str:
    """`.csv.gz` of `a.b.csv.gz`."""
    return "".join(path.suffixes[-2 if is_compressed(path) else -1 :])


def find_exporter(output: Path | None, to: str | None) -> Exporter | None:
    """The format that `to` or the output's ending asks for. None is a dataset folder."""
    choices = ", ".join(EXPORTERS)
    if to is not None:
        if to.lower() not in EXPORTERS:
            raise NgramError(f"cannot write '{to}'.", f"Choose from {choices}.", setting="to")
        return EXPORTERS[to.lower()]
    if output is None:
        return None
    named = type_by_name(output)
    if named.format in EXPORTERS:
        return EXPORTERS[named.format]
    names_a_file = named.kind not in (Kind.TEXT, Kind.SOURCE) or _ending(output).startswith(".txt")
    if names_a_file or is_compressed(output) or is_standard_output(output):
        remedy = Phrase("Give {} one of {}.", Setting("to"), choices)
        raise NgramError("it is not clear how to write this file.", remedy, setting="to")
    return None


def held_out_path(output: Path) -> Path:
    """`news.test.ft` beside `news.ft`."""
    ending = _ending(output)
    return output.with_name(f"{output.name.removesuffix(ending)}.test{ending}")


def check_export(exporter: Exporter, output: Path, inputs: list[str], *, replace: bool) -> None:
    """Stop unless the export may be written here."""
    check_output(output, inputs, writes=exporter.format)
    if is_standard_output(output):
        return
    for path in [output] if exporter.holds_split else [output, held_out_path(output)]:
        refuse_overwrite(path, inputs)
        if path.is_file() and not replace:
            remedy = Phrase("Give {} to replace it, or choose another name.", REPLACE)
            raise NgramError("this file exists.", remedy, path=path, setting="replace")


def export(
    collection: Collection, spool: Spool, exporter: Exporter, output: Path, progress: Progress
) -> None:
    """Write a line, or a record, for each document."""
    apart = not exporter.holds_split and TEST in collection.sides
    if apart and is_standard_output(output):
        raise NgramError(
            "the test lines need a file of their own.", "Give the name of a file.", setting="output"
        )
    replaces_a_pair = (
        not exporter.holds_split and output.is_file() and not is_standard_output(output)
    )
    with ExitStack() as stack:
        train = stack.enter_context(output_file(output))
        test = stack.enter_context(output_file(held_out_path(output))) if apart else train
        train.write(exporter.header.encode())
        for document, (facts, side) in enumerate(
            zip(collection.facts, collection.sides, strict=True)
        ):
            if document % 256 == 0:
                progress(Step("Writing", document, len(collection.facts), "documents"))
            if side != DROPPED:
                split, file = ("test", test) if side == TEST else ("train", train)
                name, text = facts.name or str(document + 1), spool.text(document)
                file.write(exporter.line(split, name, facts.label, text).encode(errors="replace"))
    if replaces_a_pair and not apart:
        held_out_path(output).unlink(missing_ok=True)  # its lines may now be among the others
    if apart:
        collection.notes.append(f"The test documents are in {held_out_path(output)}.")
