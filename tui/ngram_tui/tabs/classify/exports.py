"""What the Classify tab can save."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_engine import datasets
from ngram_engine.classify import Textbook
from ngram_engine.runtime import Progress, type_by_name
from ngram_tui.paths import shorten
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues

if TYPE_CHECKING:
    from ngram_engine.classify import Corrections, Evaluation

_WRITTEN_AS_READ = ("csv", "tsv", "jsonl", "parquet", "xlsx")


def of_evaluation(found: "Evaluation", values: FormValues) -> list[Export]:
    exports = [_report("The predictions, as CSV", "predictions.csv", found.write_predictions)]
    if found.folds:
        exports.append(_report("The suspects, as CSV", "suspects.csv", found.write_suspects))
    if not isinstance(rule := found.method, Textbook):
        return [Export("The classifier, for predict", "my.classifier", found.save), *exports]
    data, name = values.required("data"), f"hypothesis-{rule.n}-{rule.unit}-{rule.lam:g}.csv"
    if datasets.is_dataset(data):
        name = shorten(data / name)
    return [_report("The assignment's hypothesis file", name, found.write_hypotheses), *exports]


def of_corrections(
    corrections: "Corrections", values: FormValues, saved: Callable[[], object]
) -> Export:
    if not corrections.are_rows:
        listed = _report("The corrections, as a list", "corrections.csv", corrections.write_list)
        return listed._replace(saved=saved)

    def write(path: Path, progress: Progress) -> None:
        corrections.write(path, values.of(datasets.TableOptions), progress)

    data = values.required("data")
    ending = own if (own := type_by_name(data).format) in _WRITTEN_AS_READ else "csv"
    name = f"{data.name.partition('.')[0]}-corrected.{ending}"
    return Export("The corrected table, with all its columns", name, write, saved=saved)


def _report(title: str, name: str, write: Callable[[Path], None]) -> Export:
    return Export(title, name, lambda path, _: write(path))
