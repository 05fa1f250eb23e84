"""`classify`."""

import os
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ngram_engine.classify.methods import Blend, CrossEntropy, Method, Textbook
from ngram_engine.datasets import DEFAULTS, TableOptions
from ngram_engine.models import SMOOTHERS
from ngram_engine.runtime.errors import NgramError
from ngram_tui.commands.classify.options import (
    Data,
    Test,
    beside_data,
    check_report,
    evaluation_fields,
)
from ngram_tui.commands.datasets.table_options import with_table_options
from ngram_tui.commands.options import Json, Seed
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines

if TYPE_CHECKING:
    from ngram_engine.classify.evaluate.evaluation import Evaluation

_MOST_CONFUSIONS = 15


@with_table_options
def classify(
    data: Data,
    setting: Annotated[
        list[str] | None,
        Argument(metavar="[N UNIT LAM]", help="Use the textbook rule, such as 2 word 0.8."),
    ] = None,
    test: Test = None,
    save: Annotated[
        str | None, Option(metavar="FILE", help="Save the classifier, for `predict`.")
    ] = None,
    predictions: Annotated[
        str | None, Option(metavar="FILE", help="Write each test document's label as CSV.")
    ] = None,
    mistakes: Annotated[int, Option(min=0, help="How many mistakes to list.")] = 10,
    explain: Annotated[
        bool, Option("--explain", help="Name the n-grams that decided each listed mistake.")
    ] = False,
    method: Annotated[
        Literal["default", "cross-entropy"] | None,
        Option(help="cross-entropy: only a language model for each label."),
    ] = None,
    order: Annotated[
        int | None, Option("--order", "-n", help="cross-entropy: 2 words or 5 characters if unset.")
    ] = None,
    unit: Annotated[
        Literal["word", "character"] | None, Option(help="cross-entropy: what a token is.")
    ] = None,
    smoothing: Annotated[
        str | None, Option(metavar="S", help=f"cross-entropy: {', '.join(SMOOTHERS)}.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Let --save replace a file that is not a classifier.")
    ] = False,
    seed: Seed = 0,
    table: TableOptions = DEFAULTS,
    json: Json = False,
) -> None:
    """Train a classifier on labelled text, and test it.

    \b
    Examples:
      ngram-tui classify reviews.csv --save reviews.classifier
      ngram-tui classify train.csv --test test.csv --explain
      ngram-tui classify data/blogs 2 word 0.8
    """
    from ngram_engine.classify.evaluate.evaluation import evaluate_classifier
    from ngram_engine.datasets import is_dataset, load_dataset

    chosen = _method(setting, method, order, unit, smoothing)
    if save and isinstance(chosen, Textbook):
        raise NgramError("the textbook rule cannot be saved. Drop N UNIT LAM, or drop --save.")
    if save and predictions and os.path.realpath(save) == os.path.realpath(predictions):
        raise NgramError("both --save and --predictions name this. Give each its own.", path=save)
    hypotheses = None
    if setting and is_dataset(data) and not test:
        hypotheses = os.path.join(data, f"hypothesis-{'-'.join(setting)}.csv")
    if save:
        check_report(save, data, test, writes="classifier", force=force)
    for output in filter(None, (predictions, hypotheses)):
        check_report(output, data, test)
    with progress_line() as progress:
        dataset = load_dataset(data, test, table, progress)
        found = evaluate_classifier(dataset, chosen, seed=seed, progress=progress)
        if save:
            found.save(save, progress)
    if save and found.held_out and found.documents:
        note(f"Saved {save}, trained again with the held-out documents.")
    if predictions:
        found.write_predictions(predictions)
    if hypotheses and not found.held_out:
        found.write_hypotheses(hypotheses)
    with beside_data(save, predictions):
        if json:
            show_json(evaluation_fields(found))
        elif isinstance(chosen, Textbook) and not explain:
            _show_accuracy(found)
        else:
            _show_tables(found, mistakes, explain)


def _method(
    setting: list[str] | None,
    name: str | None,
    order: int | None,
    unit: str | None,
    smoothing: str | None,
) -> Method:
    modelled = (order, unit, smoothing) != (None, None, None)
    if setting:
        if name or modelled:
            raise NgramError("N UNIT LAM does not go with --method, -n, --unit or --smoothing.")
        try:
            n, kind, lam = setting
            return Textbook(int(n), kind, float(lam))
        except ValueError:
            raise NgramError(
                f"expected N UNIT LAM after the data, such as 2 word 0.8, not {' '.join(setting)}. "
                "Test data goes after --test."
            ) from None
    if name == "default" and modelled:
        raise NgramError("-n, --unit and --smoothing are settings of --method cross-entropy.")
    if name == "cross-entropy" or modelled:
        return CrossEntropy(order, unit or "word", smoothing or "kneser-ney")
    return Blend()


def _show_accuracy(found: "Evaluation") -> None:
    """As the assignment asks, standard output holds nothing but the accuracy."""
    from ngram_tui.views.classification import baseline_words

    if found.metrics:
        show_lines([f"{found.metrics.accuracy:.12}"])
        note(f"Majority baseline: {baseline_words(found.metrics)}")
    for message in found.notes:
        note(message)


def _show_tables(found: "Evaluation", mistakes: int, explain: bool) -> None:
    from ngram_tui.views import classification as views

    parts = [views.summary(found)]
    if metrics := found.metrics:
        parts.append(views.label_grid(metrics))
        if views.matrix_fits(metrics):
            parts.append(views.confusion_grid(metrics))
        elif metrics.correct < metrics.total:
            parts.append(views.confusions_grid(metrics, _MOST_CONFUSIONS))
        if mistakes and metrics.correct < metrics.total:
            parts.append(views.mistakes_grid(found, mistakes, explain=explain))
    show(*parts)
