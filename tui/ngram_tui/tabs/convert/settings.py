"""The Convert tab's form."""

from ngram_tui.tabs.table_settings import TABLE
from ngram_tui.widgets.settings import Setting

ROWS = (
    (
        Setting(
            "train",
            "Table",
            "CSV, TSV, JSON, Excel, Parquet, fastText lines; or a folder of train and test",
            path=True,
            sample="posts.csv",
        ),
        Setting(
            "test",
            "Test",
            "The test rows, if the data is already split",
            blank="optional",
            path=True,
            tied=True,
        ),
    ),
    (
        Setting(
            "output",
            "Output",
            "A dataset folder to make; or a .csv, .tsv, .jsonl or .ft file",
            path=True,
            output=True,
            tied=True,
        ),
    ),
)
MORE = (
    Setting("test_fraction", "Test share", "Held out, if no split is given", blank="0.2"),
    Setting("seed", "Seed", "Of the split", "0"),
    *TABLE,
)
