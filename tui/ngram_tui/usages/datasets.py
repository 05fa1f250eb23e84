"""The command behind the Convert tab."""

from dataclasses import replace

from ngram_engine.datasets import SPLIT_SEED, TEST_FRACTION, TO, TableOptions
from ngram_engine.runtime import FORCE, FilePath, Option, Switch
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage

TABLE: Option[str | None] = Option(
    "train",
    FilePath(),
    None,
    "Table",
    "CSV, TSV, JSON, Excel, Parquet or fastText lines; or a folder of data",
    unset="data/rawtwitter",
)
TEST_TABLE: Option[str | None] = Option(
    "test",
    FilePath(),
    None,
    "Test",
    "The test rows, if the data is already split",
    unset="optional",
)
DESTINATION = replace(
    OUTPUT,
    type=FilePath("path", output=True),
    help="A dataset folder to make; or a .csv, .tsv, .jsonl or .ft file",
)
REPLACE = replace(FORCE, help="Replace an earlier dataset or exported table")
PREVIEW = Option(
    "preview", Switch(), False, "Preview", "Show the first rows and their roles; write nothing"
)

CONVERT = Usage(
    "convert",
    [TABLE, TEST_TABLE],
    [DESTINATION, TEST_FRACTION, SPLIT_SEED, TableOptions],
    [TO, REPLACE, PREVIEW, JSON],
)
