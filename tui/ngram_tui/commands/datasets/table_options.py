"""The options of every command that reads a table, declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_tui.commands.options import Encoding


def _value(metavar: str, help: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=help)]


_OPTIONS = {
    "text": Annotated[
        list[str] | None,
        Option(metavar="COL", help="Text column: a name or 1-based number. Repeat to join."),
    ],
    "label": _value("COL", "Label column."),
    "group": _value("COL", "Author column: all of an author's posts make one document."),
    "split": _value("COL", "Column that says train or test."),
    "coarse": _value("MARK", "Cut labels at this mark: with ':', LOC:city is LOC."),
    "lower_labels": Annotated[
        bool, Option("--lower-labels", help="Merge labels that differ only in case.")
    ],
    "keep_conflicts": Annotated[
        bool, Option("--keep-conflicts", help="Give an author a document for each of their labels.")
    ],
    "keep_combinations": Annotated[
        bool, Option("--keep-combinations", help="Take a list of labels, such as a;b, for one.")
    ],
    "format": _value("NAME", "Input format, such as csv, json, fasttext or lines."),
    "separator": _value("CHAR", "Field separator, such as ';' or tab."),
    "header": Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ],
    "quotes": Annotated[
        bool | None, Option("--quotes/--no-quotes", help="Whether quotation marks enclose fields.")
    ],
    "sheet": _value("NAME", "Sheet of a workbook: a name or 1-based number."),
    "encoding": Encoding,
}


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options above in place of a command's `table: TableOptions` parameter."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        given["text"] = tuple(given["text"] or ())
        command(**arguments, table=TableOptions(**given))

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = []
    for parameter in inspect.signature(command, eval_str=True).parameters.values():
        if parameter.name != "table":
            parameters.append(parameter.replace(kind=keyword))
            continue
        for name, annotation in _OPTIONS.items():
            default = None if name == "text" else getattr(DEFAULTS, name)
            parameters.append(
                inspect.Parameter(name, keyword, default=default, annotation=annotation)
            )
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
