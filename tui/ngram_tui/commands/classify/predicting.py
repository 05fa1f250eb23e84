"""`predict`."""

import sys
from typing import TYPE_CHECKING, Any

from ngram_engine import classify, datasets
from ngram_engine.classify import KEEP, MIN_CONFIDENCE, PROBABILITIES, TOP
from ngram_engine.datasets import WRITE_AS, TableOptions
from ngram_engine.runtime import SCHEDULER
from ngram_engine.text import list_files
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.commands.records import report, writing_options
from ngram_tui.usages.scoring import CLASSIFIER, EXPLAIN, INPUTS, PER_LINE, RECORDS_OUT
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable
from ngram_tui.views.records import confidence_text

if TYPE_CHECKING:
    from ngram_engine.classify import Classifier, Labelled

_FOR_ROWS = (TOP, PROBABILITIES, MIN_CONFIDENCE, KEEP)
_LABELS_SHOWN = 20


def predict(values: Values) -> None:
    """Label new text. Prints the label, the confidence and the file or line, or writes a table.

    \b
    Examples:
      ngram-tui predict reviews.classifier inbox/
      ngram-tui predict reviews.classifier tickets.csv -o labelled.xlsx --top 2
      ngram-tui predict language.classifier shards/ --keep en -o english/
      echo "A waste of money" | ngram-tui predict reviews.classifier - --explain
    """
    from ngram_engine import cluster

    wants_rows = any(values[option] != option.default for option in (*_FOR_ROWS, WRITE_AS))
    output = values[RECORDS_OUT] or ("-" if wants_rows else None)
    with (
        progress_line(streaming=output in (None, "-")) as progress,
        cluster(values[SCHEDULER]) as workers,
    ):
        classifier = classify.load_classifier(values[CLASSIFIER], progress=progress)
        job = {"explain": values[EXPLAIN], "workers": workers, "progress": progress}
        if output:
            _write_rows(classifier, values, output, job)
        else:
            _print_labels(classifier, values, job)


def _write_rows(classifier: "Classifier", values: Values, output: str, job: dict[str, Any]) -> None:
    options = {option.name: values[option.name] for option in _FOR_ROWS}
    options |= writing_options(values, output) | job
    if not (values[RECORDS_OUT] or options["to"]) and _only_filters_lines(values):
        options["to"] = "text"
    account = classify.predict_table(classifier, values[INPUTS], output, **options)
    counts = account.totals.most_common()
    if report(account, values, filtered=bool(values[KEEP]), fields={"labels": dict(counts)}):
        from ngram_tui.views.tables import Column, Grid

        rows = [(label or "(none)", n, n / account.rows) for label, n in counts[:_LABELS_SHOWN]]
        title = (
            f"The commonest {len(rows)} of {len(counts):,} labels" if counts[len(rows) :] else ""
        )
        show(Grid([Column("Predicted"), Column("Rows", ","), Column("Share", ".1%")], rows, title))


def _only_filters_lines(values: Values) -> bool:
    """Such a command passes on the lines that it keeps, as `score --below` does."""
    adds_columns = values[TOP] > 1 or values[PROBABILITIES]
    if adds_columns or not values[KEEP] or not values[PER_LINE]:
        return False
    table = values.of(TableOptions)
    return not any(datasets.is_table(file, table) for file in list_files(values[INPUTS]))


def _print_labels(classifier: "Classifier", values: Values, job: dict[str, Any]) -> None:
    table, per_line, explain = values.of(TableOptions), values[PER_LINE], values[EXPLAIN]
    found = classify.predict_files(
        classifier, values[INPUTS], per_line=per_line, table=table, report=note, **job
    )
    if values[JSON]:
        show_json({"predictions": (_fields(item, explain) for item in found)})
    else:
        on_screen = sys.stdout.isatty()
        show_lines(_row(item, explain, on_screen) for item in found)


def _fields(item: "Labelled", explain: bool) -> dict[str, Any]:
    answer: Any = item.answer
    fields = {"label": answer.label, "confidence": answer.confidence, "file": item.file}
    if item.line:
        fields["line"] = item.line
    if explain:
        fields |= {"rival": answer.rival, "evidence": [e._asdict() for e in answer.evidence]}
    return fields


def _row(item: "Labelled", explain: bool, on_screen: bool) -> str:
    answer: Any = item.answer
    if item.text is None:
        text = printable(f"{item.file}:{item.line}" if item.line else item.file)
    else:  # A line is passed on untouched; only a screen needs protecting from it.
        text = printable(item.text) if on_screen else item.text.replace("\n", " ")
    if answer.label is None:
        return f"\t\t{text}"
    row = f"{printable(answer.label)}\t{confidence_text(answer.confidence)}\t{text}"
    if explain:
        from ngram_tui.views.classification import evidence_words

        row += f"\n  {evidence_words(answer)}"
    return row
