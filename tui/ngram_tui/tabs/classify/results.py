"""An evaluation as the screen needs it: its tables, and the documents behind each row and cell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ngram_engine.runtime import count
from ngram_tui.views import classification as views
from ngram_tui.views.tables import Column, Grid

if TYPE_CHECKING:
    from ngram_engine.classify import Evaluation, Metrics


class Listing(NamedTuple):
    indices: Sequence[int]  # of test documents
    title: str


class Results:
    """Made on the job's thread, so that moving a cursor costs nothing."""

    def __init__(self, evaluation: "Evaluation", before: "Results | None" = None) -> None:
        """`before` is the same test, without the latest corrections."""
        self.evaluation = evaluation
        self.documents = Listing(range(len(evaluation.documents)), "Test documents")
        self.mistakes = Listing(evaluation.mistakes(), "Mistakes, the most confident first")
        self.suspects = Listing(evaluation.suspects(), "Suspects, the likeliest wrong label first")
        self.before = before.evaluation.metrics if before else None
        self.changed = Listing(
            _changed(before.evaluation, evaluation) if before else [],
            "Answers that the corrections changed",
        )
        self.coverage = views.coverage_grid(evaluation.coverage())
        self._missed: dict[str | None, list[int]] = defaultdict(list)
        self._drawn: dict[str | None, list[int]] = defaultdict(list)
        for index in self.mistakes.indices:
            self._missed[evaluation.documents[index].label].append(index)
            self._drawn[evaluation.predictions[index].label].append(index)
        self.confusions = self.matrix = Grid([], [])
        self._names = evaluation.classifier.labels
        given = Counter(prediction.label for prediction in evaluation.predictions)
        counts = [(label, given[label]) for label in self._names]
        self.labels = Grid([Column("Label"), Column("Documents given it", ",")], counts)
        self._confused: list[tuple[int, int]] = []
        if metrics := evaluation.metrics:
            self._names = metrics.labels
            self.labels = _with_rivals(metrics)
            self.confusions = views.confusions_grid(metrics)
            self.matrix = views.confusion_grid(metrics)
            rows = {name: row for row, name in enumerate(self._names)}
            self._confused = [
                (rows[true], rows[given] + 1) for true, given, _ in metrics.confusions()
            ]
        self.labels = views.with_telling(self.labels, views.telling(evaluation.classifier))

    @property
    def headline(self) -> str:
        evaluation, metrics = self.evaluation, self.evaluation.metrics
        if not metrics:
            return (
                f"Labelled {count(len(evaluation.documents), 'document')}; no true labels are known"
            )
        accuracy = f"Accuracy {metrics.accuracy:.1%}"
        if metrics.accuracy < metrics.baseline:
            return f"! {accuracy} is below chance ({metrics.baseline:.1%}) · Summary says why"
        if self.before:
            changed = count(len(self.changed.indices), "answer")
            return f"{accuracy}, was {self.before.accuracy:.1%} · {changed} changed: c lists them"
        line = f"{accuracy} · macro F1 {metrics.macro_f1:.3f} · baseline {metrics.baseline:.1%}"
        return f"{line} · notes in Summary" if evaluation.notes else line

    def of_label(self, row: int) -> Listing:
        label = self._names[row]
        if not self.evaluation.metrics:
            answers = enumerate(self.evaluation.predictions)
            return Listing(
                [at for at, answer in answers if answer.label == label], f"Given {label}"
            )
        missed, drawn = self._missed[label], self._drawn[label]
        if not missed and not drawn:
            return self._of_pair(label, label)
        title = f"{label}: {len(missed):,} missed, then {len(drawn):,} taken for it"
        return Listing(missed + drawn, title)

    def of_confusion(self, row: int) -> Listing:
        return self._of_pair(*self.confusions.rows[row][:2])

    def next_cell(self, row: int, column: int, step: int) -> tuple[int, int]:
        """The next cell of the matrix that holds mistakes, from the commonest down."""
        cells = self._confused or [(row, column)]
        at = cells.index((row, column)) + step if (row, column) in cells else 0
        return cells[at % len(cells)]

    def of_cell(self, row: int, column: int) -> Listing:
        """The first column, which names the label, stands for its right answers."""
        return self._of_pair(self._names[row], self._names[column - 1 if column else row])

    def _of_pair(self, true: str, given: str) -> Listing:
        if true == given:
            return Listing(self.evaluation.cell(true, given), f"{true}, labelled rightly")
        predictions = self.evaluation.predictions
        indices = [index for index in self._missed[true] if predictions[index].label == given]
        return Listing(indices, f"{true} taken for {given}")


def _changed(before: "Evaluation", now: "Evaluation") -> list[int]:
    def answers(found: "Evaluation") -> list[tuple[str, str, str | None]]:
        pairs = zip(found.documents, found.predictions, strict=True)
        return [(document.name, document.text, answer.label) for document, answer in pairs]

    earlier = set(answers(before))
    return [index for index, answer in enumerate(answers(now)) if answer not in earlier]


def _with_rivals(metrics: "Metrics") -> Grid:
    """The table of labels, with what each is most often taken for."""
    rivals = {true: f"{given} ({n:,})" for true, given, n in reversed(metrics.confusions())}
    grid = views.label_grid(metrics)
    rows = [(*row, rivals.get(row[0], "")) for row in grid.rows]
    return Grid([*grid.columns, Column("Most taken for")], rows)
