"""The settings for reading a table, which Convert and Classify share."""

from dataclasses import replace

from ngram_engine.datasets.options import TableOptions
from ngram_tui.widgets.settings import ENCODING, YES_NO, Setting, Values

_AUTO = ("", *YES_NO)
TABLE = tuple(
    replace(setting, tied=True)
    for setting in (
        Setting(
            "text", "Text", "The text column: a name or number. Join several as 2+3", blank="auto"
        ),
        Setting("label", "Label", "The label column: a name or number", blank="auto"),
        Setting(
            "group", "Author", "A column whose rows make one document for each value", blank="none"
        ),
        Setting("split", "Split", "A column that says train or test", blank="auto"),
        Setting(
            "coarse", "Cut label", "Cut labels at this mark: with :, LOC:city is LOC", blank="no"
        ),
        ENCODING,
        Setting("format", "Format", "Such as csv, json, fasttext or lines", blank="auto"),
        Setting("separator", "Separator", "Between fields, such as ; or tab", blank="auto"),
        Setting("sheet", "Sheet", "Of a workbook: a name or number", blank="auto"),
        Setting("header", "Header", "Whether the first row names the columns", "", _AUTO, "auto"),
        Setting("quotes", "Quotes", "Whether quotation marks enclose fields", "", _AUTO, "auto"),
        Setting(
            "lower_labels", "Lower case", "Merge labels that differ only in case", "no", YES_NO
        ),
        Setting(
            "keep_conflicts", "Conflicts", "Give an author a document for each label", "no", YES_NO
        ),
        Setting(
            "keep_combinations", "Combined", "Take a list such as a;b for one label", "no", YES_NO
        ),
    )
)


def table_options(values: Values) -> TableOptions:
    def given(name: str) -> str | None:
        return values[name] or None

    def decided(name: str) -> bool | None:
        return values.yes(name) if values[name] else None

    return TableOptions(
        text=tuple(filter(None, map(str.strip, values["text"].split("+")))),
        label=given("label"),
        group=given("group"),
        split=given("split"),
        coarse=given("coarse"),
        lower_labels=values.yes("lower_labels"),
        keep_conflicts=values.yes("keep_conflicts"),
        keep_combinations=values.yes("keep_combinations"),
        format=given("format"),
        separator=given("separator"),
        header=decided("header"),
        quotes=decided("quotes"),
        sheet=given("sheet"),
        encoding=values["encoding"],
    )


def table_arguments(values: Values) -> list[str]:
    texts = [word for column in table_options(values).text for word in ("--text", column)]
    return texts + values.options(*(setting.name for setting in TABLE[1:]))
