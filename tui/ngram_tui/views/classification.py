"""A classifier's results, explanations and sweeps, for the commands and the Classify tab."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from ngram_engine import classify
from ngram_engine.runtime import count, shorten
from ngram_tui.views.plain import plain, printable
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid, facts

if TYPE_CHECKING:
    from ngram_engine.classify import (
        Classifier,
        Coverage,
        Evaluation,
        Explanation,
        Metrics,
        Predictor,
        Sweep,
        Trial,
    )
    from ngram_engine.datasets import Document

TELLING = "Most telling"
_MATRIX_LABELS = 20
_HEADINGS_WIDTH = 60  # past this, the matrix numbers its columns


def accuracy_words(metrics: Metrics) -> str:
    low, high = metrics.interval
    return f"{metrics.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})"


def baseline_words(metrics: Metrics) -> str:
    return f"{metrics.baseline:.1%} (always answering '{shorten(metrics.majority)}')"


def summary(evaluation: Evaluation) -> RenderableType:
    labels, tested = evaluation.classifier.labels, count(len(evaluation.documents), "document")
    if evaluation.folds:
        tested += f", in {evaluation.folds} folds"
    elif evaluation.held_out:
        tested += ", held out at random"
    pairs = [
        ("Method", str(evaluation.method)),
        ("Trained on", f"{count(evaluation.trained_on, 'document')}, {len(labels):,} labels"),
        ("Tested on", tested),
    ]
    if metrics := evaluation.metrics:
        pairs += [
            ("Accuracy", accuracy_words(metrics)),
            ("Majority baseline", baseline_words(metrics)),
            ("Macro F1", f"{metrics.macro_f1:.3f}"),
        ]
        if metrics.calibration_error is not None:
            pairs.append(("Calibration error", f"{metrics.calibration_error:.3f}"))
    return Group(facts(*pairs), *(plain(note, "italic") for note in evaluation.notes))


def blend_facts(classifier: Classifier) -> RenderableType:
    pairs = [(name.capitalize(), f"{weight:.2f}") for name, weight in classifier.blend.items()]
    encoder = [("Encoder", str(classifier.encoder.encoder.name))] if classifier.encoder else []
    return facts(*encoder, *pairs)


def telling(classifier: Predictor, top: int = 3) -> dict[str, list[str]]:
    """Each label's most telling n-grams. The textbook rule has no weights, and so has none."""
    if not isinstance(classifier, classify.Classifier):
        return {}
    found = classifier.telling_ngrams(top)
    return {label: [ngram for ngram, _ in ngrams] for label, ngrams in found.items()}


def with_telling(grid: Grid, ngrams: Mapping[str, Sequence[str]]) -> Grid:
    """A table of labels, with one more column."""
    if not ngrams:
        return grid
    rows = [(*row, " · ".join(ngrams.get(row[0], ()))) for row in grid.rows]
    return Grid([*grid.columns, Column(TELLING)], rows, grid.title)


def label_grid(metrics: Metrics) -> Grid:
    ratios = (Column(title, ".3f") for title in ("Precision", "Recall", "F1"))
    return Grid([Column("Label"), *ratios, Column("Documents", ",")], metrics.per_label, "By label")


def coverage_grid(rows: Sequence[Coverage]) -> Grid:
    columns = [Column("Min confidence", "g"), Column("Answered", ".1%"), Column("Accuracy", ".1%")]
    return Grid([*columns, Column("Documents", ",")], rows, "Accuracy against coverage")


def matrix_fits(metrics: Metrics) -> bool:
    """Whether the whole confusion matrix can be read without scrolling sideways."""
    return len(metrics.labels) <= _MATRIX_LABELS


def confusion_grid(metrics: Metrics) -> Grid:
    """Row r, column c + 1 counts the documents of `labels[r]` that were given `labels[c]`."""
    headings = names = metrics.labels
    if sum(len(label) + 2 for label in names) > _HEADINGS_WIDTH:
        headings = [str(number) for number in range(1, len(names) + 1)]
        names = [
            f"{n:>{len(headings[-1])}} {name}" for n, name in zip(headings, names, strict=True)
        ]

    def row(at: int) -> list[object]:
        return [names[at], *(cell or None for cell in metrics.confusion[at].tolist())]

    columns = [Column("True label"), *(Column(heading, "d") for heading in headings)]
    return Grid(columns, LazyRows(len(names), row), "Confusion matrix (columns are predicted)")


def confusions_grid(metrics: Metrics, most: int | None = None) -> Grid:
    """The matrix as a ranked list, which stays readable with any number of labels."""
    support = {score.label: score.support for score in metrics.per_label}
    cells = metrics.confusions()
    rows = [(true, given, n, n / support[true]) for true, given, n in cells[:most]]
    columns = [Column("True label"), Column("Predicted"), Column("Documents", ",")]
    title = "Commonest confusions" + _of(len(rows), len(cells))
    return Grid([*columns, Column("Of its label", ".0%")], rows, title)


def documents_grid(
    evaluation: Evaluation,
    indices: Sequence[int],
    title: str = "",
    longest: int = 60,
    label_of: Callable[[Document], str | None] = lambda document: document.label,
) -> Grid:
    def row(at: int) -> tuple[object, ...]:
        document, answer = evaluation.documents[indices[at]], evaluation.predictions[indices[at]]
        return document.name, label_of(document), *answer, shorten(document.text, longest)

    rows = LazyRows(len(indices), row)
    columns = [Column("Document"), Column("True label"), Column("Predicted")]
    return Grid([*columns, Column("Confidence", ".1%"), Column("Text")], rows, title)


def mistakes_grid(
    evaluation: Evaluation, most: int | None = None, *, explain: bool = False
) -> Grid:
    mistakes = evaluation.mistakes()
    title = "Mistakes, most confident first" + _of(len(mistakes[:most]), len(mistakes))
    grid = documents_grid(evaluation, mistakes[:most], title)
    if not explain:
        return grid
    reasons = (_ngrams(evaluation.explain(index, 4)) for index in mistakes[:most])
    rows = [(*row, reason) for row, reason in zip(grid.rows, reasons, strict=True)]
    return Grid([*grid.columns, Column("Deciding n-grams")], rows, title)


def _of(shown: int, total: int) -> str:
    return f" ({shown:,} of {total:,})" if shown < total else ""


def ranking_grid(explanation: Explanation) -> Grid:
    return Grid([Column("Label"), Column("Confidence", ".1%")], explanation.ranking)


def evidence_grid(explanation: Explanation) -> Grid:
    rows = [
        (ngram, explanation.label if weight > 0 else explanation.rival, weight, len(spans))
        for ngram, weight, spans in explanation.evidence
    ]
    columns = [Column("N-gram"), Column("Speaks for"), Column("Weight", "+.2f")]
    return Grid([*columns, Column("Times", ",")], rows)


def evidence_words(explanation: Explanation) -> str:
    """The evidence on one line."""
    return printable(f"rather than {explanation.rival}: {_ngrams(explanation)}")


def _ngrams(explanation: Explanation) -> str:
    found = ", ".join(f'"{item.ngram}" {item.weight:+.2f}' for item in explanation.evidence)
    return found or "no n-gram decided it"


def side_colour(for_label: bool, wrong: bool) -> str:
    return "red" if for_label == wrong else "green"


def side_style(for_label: bool, wrong: bool) -> str:
    """Neither side is told by colour alone."""
    return f"bold {'reverse' if for_label else 'underline'} {side_colour(for_label, wrong)}"


def highlights(explanation: Explanation, wrong: bool = False) -> list[tuple[int, int, str]]:
    """(start, stop, style) in the order of the text. Of overlapping n-grams the stronger shows."""
    styles: dict[int, str] = {}
    for _, weight, spans in sorted(explanation.evidence, key=lambda item: abs(item.weight)):
        for span in spans:
            styles |= dict.fromkeys(range(*span), side_style(weight > 0, wrong))
    runs: list[tuple[int, int, str]] = []
    for at, style in sorted(styles.items()):
        start = runs.pop()[0] if runs and runs[-1][1:] == (at, style) else at
        runs.append((start, at + 1, style))
    return runs


def sweep_grid(trials: Sequence[Trial]) -> Grid:
    rows = [(s.n, s.unit, s.lam if s.n > 1 else None, right, f1) for s, right, f1 in trials]
    columns = [Column("n", "d"), Column("Unit"), Column("lam", "g")]
    scores = [Column("Accuracy", ".1%"), Column("Macro F1", ".3f")]
    return Grid([*columns, *scores], rows, "Textbook settings on held-out training documents")


def sweep_summary(sweep: Sweep, evaluation: Evaluation) -> RenderableType:
    best = sweep.ranked[0]
    pairs = [
        ("Best setting", str(best.setting)),
        ("Held-out accuracy", f"{best.accuracy:.1%} of {count(sweep.held_out, 'document')}"),
        ("Held-out baseline", f"{sweep.baseline:.1%} (always answering the commonest label)"),
    ]
    if metrics := evaluation.metrics:
        pairs += [
            ("Test accuracy", accuracy_words(metrics)),
            ("Test baseline", baseline_words(metrics)),
        ]
    return Group(facts(*pairs), *(plain(note, "italic") for note in evaluation.notes))
