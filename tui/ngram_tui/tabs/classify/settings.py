"""The Classify tab's form, and the command that repeats what the tab did."""

from dataclasses import replace

from ngram_engine.classify import LABEL_ORDER, Method, Textbook
from ngram_tui.usages.classify import CLASSIFY, DATA, METHOD, SETTINGS, SWEEP
from ngram_tui.widgets.form_values import FormPlan, FormValues

FORM = FormPlan(
    [CLASSIFY, SWEEP],
    rows=[["data", "test"], ["method", "order", "unit", "lam"]],
    samples={"data": "messages.csv"},
    own=[
        replace(DATA, help=f"{DATA.help}; or a classifier to try"),
        replace(
            LABEL_ORDER,
            label="n",
            unset="auto",
            help="The longest n-gram. auto is 2 words or 5 characters",
        ),
    ],
    without=["setting"],
    widths={"order": 5, "lam": 4},
)


def applies(values: FormValues) -> dict[str, bool]:
    """Whether the chosen method has each of the options that only some methods have."""
    chosen = SETTINGS[values[METHOD]]
    return {name: name in chosen for names in SETTINGS.values() for name in names}


def classify_command(values: FormValues, method: Method) -> str:
    unused = {name: None for name, used in applies(values).items() if not used}
    if not isinstance(method, Textbook):
        return CLASSIFY.line(values, **unused)
    setting = [method.n, method.unit, method.lam]
    return CLASSIFY.line(values, setting=setting, method=None, **dict.fromkeys(applies(values)))
