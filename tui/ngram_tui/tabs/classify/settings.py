"""The Classify tab's form, and what it means to the engine and on the command line."""

from ngram_engine.classify.methods import UNITS, Blend, CrossEntropy, Method, Textbook
from ngram_engine.models import SMOOTHERS
from ngram_tui.tabs.table_settings import TABLE, table_arguments
from ngram_tui.widgets.settings import Setting, Values, command_line

ROWS = (
    (
        Setting(
            "data",
            "Data",
            "A dataset folder, a folder per label or a table; or a saved classifier to try",
            path=True,
            sample="messages.csv",
        ),
        Setting(
            "test",
            "Test",
            "Labelled test data. Without it: the dataset's own, or a seeded hold-out",
            blank="its own, or a hold-out",
            path=True,
            tied=True,
        ),
    ),
    (
        Setting(
            "method",
            "Method",
            "default is the most accurate; the other two keep a language model per label",
            "default",
            ("default", "textbook", "cross-entropy"),
        ),
        Setting("order", "n", "Tokens in the longest n-gram", "2", width=3),
        Setting("unit", "Unit", "What a token is", "word", UNITS),
        Setting(
            "lam", "Lam", "textbook: the weight of each order against the next", "0.8", width=5
        ),
    ),
)
MORE = (
    Setting("seed", "Seed", "Of the hold-out", "0"),
    Setting(
        "smoothing", "Smoothing", "Of the cross-entropy method", "kneser-ney", tuple(SMOOTHERS)
    ),
    Setting("orders", "Sweep n", "The orders that F8 tries, such as 1,2,3", blank="usual"),
    Setting("lams", "Sweep lam", "The weights that F8 tries, such as 0.5,0.9", blank="usual"),
    *TABLE,
)


def method(values: Values) -> Method:
    if values["method"] == "textbook":
        return Textbook(values.whole("order"), values["unit"], values.number("lam"))
    if values["method"] == "cross-entropy":
        return CrossEntropy(values.whole("order"), values["unit"], values["smoothing"])
    return Blend()


def _data_arguments(values: Values) -> list[str]:
    return [*values.options("test", "seed"), *table_arguments(values)]


def classify_command(values: Values) -> str:
    words = []
    if values["method"] == "textbook":
        words = [values["order"], values["unit"], values["lam"]]
    elif values["method"] == "cross-entropy":
        words = ["-n", values["order"], *values.options("method", "unit", "smoothing")]
    return command_line("classify", values.required("data"), *words, *_data_arguments(values))


def sweep_command(values: Values) -> str:
    grid = values.options("orders", "lams")
    return command_line("sweep", values.required("data"), *grid, *_data_arguments(values))
