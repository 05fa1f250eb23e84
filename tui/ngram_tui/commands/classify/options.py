"""What `classify` and `sweep` share."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ngram_engine.runtime.outputs import check_output, is_standard_output

if TYPE_CHECKING:
    from ngram_engine.classify.evaluate.evaluation import Evaluation

Data = Annotated[str, Argument(help="A dataset folder, a folder per label, or a table.")]
Test = Annotated[
    str | None,
    Option(metavar="DATA", help="Test data. Default: the dataset's own, or a seeded fifth of it."),
]
_SCORES = ("accuracy", "interval", "baseline", "macro_f1", "calibration_error", "confusion")


def check_report(output: str, *data: str | None, writes: str = "csv", force: bool = False) -> None:
    """Stop at once if `output` cannot be written, or is a part of the data."""
    from ngram_engine.datasets import (
        GOLD,
        NAMES,
        entries,
        has_folders,
        refuse_among_documents,
    )
    from ngram_engine.text.files import list_files

    inputs = []
    for path in map(Path, filter(None, data)) if os.path.isfile(output) else ():
        if has_folders(path):  # earlier reports may lie beside them
            inputs += [e for e in entries(path) if e.is_dir() or e.name.lower() in (GOLD, NAMES)]
        else:
            inputs.append(path)
    check_output(output, list_files(inputs), writes=writes, force=force)
    for path in map(Path, filter(None, data)):
        refuse_among_documents(output, path)


def beside_data(*outputs: str | None) -> AbstractContextManager[object]:
    """Send the summary to standard error while standard output carries one of the outputs."""
    return redirect_stdout(sys.stderr) if any(map(is_standard_output, outputs)) else nullcontext()


def evaluation_fields(evaluation: "Evaluation") -> dict[str, Any]:
    """The JSON of a result. Every score is null where no true label is known."""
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
        "notes": evaluation.notes,
        "mistakes": list(mistakes),
    }
