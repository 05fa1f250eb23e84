"""`classify`."""

import os
from typing import TYPE_CHECKING

from ngram_engine.classify import FOLDS, USUAL_FOLDS, Method, Textbook
from ngram_engine.runtime import NgramError
from ngram_tui.commands.classify.reports import beside_data, check_report, evaluation_fields
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.usages.classify import (
    DATA,
    METHOD,
    MISTAKES,
    PREDICTIONS,
    SAVE,
    SETTINGS,
    SUSPECTS,
    TEST,
    TEXTBOOK_SETTING,
    evaluate,
    method_of,
)
from ngram_tui.usages.scoring import EXPLAIN
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.usage import flag
from ngram_tui.usages.values import Values

if TYPE_CHECKING:
    from ngram_engine.classify import Evaluation

_MOST_CONFUSIONS = 15


def classify(values: Values) -> None:
    """Train a classifier on labelled text, and test it.

    \b
    Examples:
      ngram-tui classify reviews.csv --save reviews.classifier
      ngram-tui classify train.csv --test test.csv --explain
      ngram-tui classify reviews.csv --folds 5 --suspects suspects.csv
      ngram-tui classify data/blogs 2 word 0.8
    """
    method = _method(values)
    save, predictions, suspects = values[SAVE], values[PREDICTIONS], values[SUSPECTS]
    if save and isinstance(method, Textbook):
        raise NgramError("the textbook rule cannot be saved.", "Drop N UNIT LAM, or drop --save.")
    outputs = [os.path.realpath(path) for path in (save, predictions, suspects) if path]
    if twice := [path for path in outputs if outputs.count(path) > 1]:
        raise NgramError("two outputs name this.", "Give each its own.", path=twice[0])
    folds = values[FOLDS] or (USUAL_FOLDS if suspects else None)
    hypotheses = None if folds else _hypothesis_file(values)
    check_report(save, values, "classifier")
    for report in (predictions, suspects, hypotheses):
        check_report(report, values)
    with progress_line() as progress:
        found = evaluate(values, method, folds, progress)
        if save:
            found.save(save, progress)
    if save and found.held_out and found.documents and not folds:
        note(f"Saved {save}, trained again with the held-out documents.")
    if suspects:
        found.write_suspects(suspects)
    if predictions:
        found.write_predictions(predictions)
    elif found.documents and not found.metrics and not hypotheses:
        note("--predictions FILE writes the labels that the test documents were given.")
    if hypotheses and not found.held_out:
        found.write_hypotheses(hypotheses)
    with beside_data(save, predictions, suspects):
        if values[JSON]:
            show_json(evaluation_fields(found))
        elif isinstance(method, Textbook) and not values[EXPLAIN]:
            _show_accuracy(found)
        else:
            _show_tables(found, values[MISTAKES], values[EXPLAIN])


def _method(values: Values) -> Method:
    """The one that is named, or else the one that the other options imply."""
    given = {name for names in SETTINGS.values() for name in names if values.is_given(name)}
    if setting := values[TEXTBOOK_SETTING]:
        if given or values.is_given(METHOD.name):
            raise NgramError(f"N UNIT LAM does not go with {flag(min(given, default='method'))}.")
        try:
            n, unit, lam = setting
            return Textbook(int(n), unit, float(lam))
        except ValueError:
            raise NgramError(
                f"expected N UNIT LAM after the data, such as 2 word 0.8, not {' '.join(setting)}.",
                "Test data goes after --test.",
            ) from None
    name = values[METHOD]
    if not values.is_given(METHOD.name) and given.intersection(SETTINGS["cross-entropy"]):
        name = "cross-entropy"
    if stray := given.difference(SETTINGS[name]):
        owners = " or ".join(method for method in SETTINGS if min(stray) in SETTINGS[method])
        raise NgramError(f"{flag(min(stray))} is a setting of --method {owners}.")
    return method_of(values, name)


def _hypothesis_file(values: Values) -> str | None:
    """The assignment's, which spells the setting as it was typed."""
    from ngram_engine.datasets import is_dataset

    if not values[TEXTBOOK_SETTING] or values[TEST] or not is_dataset(values[DATA]):
        return None
    return os.path.join(values[DATA], f"hypothesis-{'-'.join(values[TEXTBOOK_SETTING])}.csv")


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
        parts.append(views.with_telling(views.label_grid(metrics), views.telling(found.classifier)))
        if views.matrix_fits(metrics):
            parts.append(views.confusion_grid(metrics))
        elif metrics.correct < metrics.total:
            parts.append(views.confusions_grid(metrics, _MOST_CONFUSIONS))
        if len(rows := found.coverage()) > 1:
            parts.append(views.coverage_grid(rows))
        if mistakes and metrics.correct < metrics.total:
            parts.append(views.mistakes_grid(found, mistakes, explain=explain))
    show(*parts)
