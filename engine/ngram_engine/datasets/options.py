"""The options of reading a table, and of converting one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from ngram_engine.runtime.options import SEED, Option
from ngram_engine.runtime.value_types import Choice, Number, Repeated, Switch, Text
from ngram_engine.text.options import ENCODING


def _text(name: str, noun: str, label: str, help: str, unset: str = "auto") -> Option[str | None]:
    return Option(name, Text(noun), None, label, help, unset=unset)


def _switch(name: str, label: str, help: str, default: bool | None = False) -> Option[bool | None]:
    return Option(name, Switch(), default, label, help, unset="auto" if default is None else "")


TEXT: Option[Sequence[str]] = Option(
    "text",
    Repeated(Text("column"), between="+"),
    (),
    "Text",
    "The text's column, by heading or number from 1. Several are joined",
    unset="auto",
)
LABEL = _text("label", "column", "Label", "The label's column, by heading or number from 1")
GROUP = _text("group", "column", "Author", "Join each author's rows into one document", "none")
SPLIT = _text("split", "column", "Split", "The column that says train or test")
COARSE = _text("coarse", "mark", "Shorten at", "Cut labels here: with :, LOC:city is LOC", "none")
LOWER_LABELS = _switch("lower_labels", "Lower case", "Merge labels that differ only in case")
KEEP_CONFLICTS = _switch(
    "keep_conflicts", "All labels", "Give an author with several labels a document for each"
)
KEEP_COMBINATIONS = _switch(
    "keep_combinations", "Label lists", "Take a list of labels, such as a;b, for one label"
)
FORMAT = _text("format", "name", "Format", "The input's format, such as csv, json, or lines")
SEPARATOR = _text("separator", "mark", "Separator", "What stands between fields, such as ; or tab")
HEADER = _switch("header", "Header", "Whether the first row names the columns", None)
QUOTES = _switch("quotes", "Quotes", "Whether quotation marks enclose fields", None)
SHEET = _text("sheet", "name", "Sheet", "The sheet of a workbook, by name or number from 1")

TEST_FRACTION: Option[float | None] = Option(
    "test_fraction",
    Number(0, 0.99),
    None,
    "Test share",
    "The share of each label that is held out, if no split is given",
    unset="0.2",
)
SPLIT_SEED = replace(SEED, help="Random seed for choosing the test documents")
TO = _text("to", "format", "Write as", "Write csv, tsv, jsonl or fasttext, not a folder", "")

WRITE_AS: Option[str | None] = Option(
    "to",
    Choice(("csv", "tsv", "jsonl", "json", "parquet", "xlsx", "text")),
    None,
    "Write as",
    "The format to write, where the output's name does not give it",
)
# The options of a job that wants only each row's text. `Values.of(TableOptions)` reads them.
TEXT_OPTIONS: tuple[Option[Any], ...] = (
    TEXT,
    replace(FORMAT, help="Such as csv or jsonl; text reads any file as plain text"),
    SEPARATOR,
    HEADER,
    QUOTES,
    SHEET,
    ENCODING,
)


@dataclass(frozen=True)
class TableOptions:
    """How to read a table. Whatever is left unset is worked out from the file.

    A column is a heading, a path such as `user.gender`, or a number from 1.
    """

    text: Annotated[Sequence[str], TEXT] = ()
    label: Annotated[str | None, LABEL] = None
    group: Annotated[str | None, GROUP] = None
    split: Annotated[str | None, SPLIT] = None
    coarse: Annotated[str | None, COARSE] = None
    lower_labels: Annotated[bool, LOWER_LABELS] = False
    keep_conflicts: Annotated[bool, KEEP_CONFLICTS] = False
    format: Annotated[str | None, FORMAT] = None
    separator: Annotated[str | None, SEPARATOR] = None
    header: Annotated[bool | None, HEADER] = None
    quotes: Annotated[bool | None, QUOTES] = None
    sheet: Annotated[str | None, SHEET] = None
    encoding: Annotated[str, ENCODING] = ENCODING.default
    keep_combinations: Annotated[bool, KEEP_COMBINATIONS] = False

    def __post_init__(self) -> None:
        if isinstance(self.text, str):  # or each of its letters would be a column
            object.__setattr__(self, "text", (self.text,))


DEFAULTS = TableOptions()
