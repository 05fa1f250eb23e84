"""What `classify` and `sweep` write."""

import sys
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Any

from ngram_engine.runtime import FORCE, check_output
from ngram_tui.usages.classify import DATA, TEST
from ngram_tui.usages.values import Values

if TYPE_CHECKING:
    from ngram_engine.classify import Evaluation

_MOST_TELLING = 10
_SCORES = ("accuracy", "interval", "baseline", "macro_f1", "calibration_error", "confusion")


def check_report(output: str | None, values: Values, writes: str = "csv") -> None:
    """Stop at once if `output` cannot be written, or is a part of the data."""
    from ngram_engine.datasets import parts_read

    if output:
        inputs = [
            part for data in (values[DATA], values[TEST]) if data for part in parts_read(data)
        ]
        check_output(output, inputs, writes=writes, force=values[FORCE])


def beside_data(*outputs: str | None) -> AbstractContextManager[object]:
    """Send the summary to standard error while standard output carries one of the outputs."""
    return redirect_stdout(sys.stderr) if "-" in outputs else nullcontext()


def evaluation_fields(evaluation: "Evaluation") -> dict[str, Any]:
    """The JSON of a result. Every score is null where no true label is known."""
    from ngram_tui.views.classification import telling

    metrics, documents = evaluation.metrics, evaluation.documents
    mistakes = (
        {"document": documents[i].name, "true": documents[i].label}
        | evaluation.predictions[i]._asdict()
        for i in evaluation.mistakes()
    )
    return {
        **{name: getattr(metrics, name, None) for name in _SCORES},
        "labels": (metrics or evaluation.classifier).labels,
        "per_label": [score._asdict() for score in metrics.per_label] if metrics else None,
        "method": str(evaluation.method),
        "train_documents": evaluation.trained_on,
        "test_documents": len(documents),
        "held_out": evaluation.held_out,
        "folds": evaluation.folds,
        "coverage": [row._asdict() for row in evaluation.coverage()],
        "telling": telling(evaluation.classifier, _MOST_TELLING),
        "notes": evaluation.notes,
        "mistakes": list(mistakes),
    }
