"""`score`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ngram_engine.runtime import SCHEDULER
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text import ENCODING, list_files
from ngram_tui.commands.models.querying import open_model
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.usages.scoring import BELOW, INPUTS, PER_LINE, PER_TOKEN
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable

if TYPE_CHECKING:
    from ngram_engine import Score, TokenScore
    from ngram_engine.models import LineScores

_TOTALS = ("perplexity", "perplexity_without_oov", "cross_entropy", "tokens", "oov", "log_prob")
_ROW, _BLANK_ROW = "%.4f\t%.6f\t%d\t%d\t%s", "-\t%.6f\t%d\t%d\t%s"
_LINE_FIELDS = ("perplexity", "log_prob", "tokens", "oov", "text")


def score(values: Values) -> None:
    """Measure a text's perplexity under a model.

    \b
    Examples:
      ngram-tui score my.ngram test.txt
      ngram-tui score my.ngram crawl.txt.gz --below 500 > fluent.txt
    """
    from ngram_engine import cluster, score, score_lines, score_tokens
    from ngram_engine.models import with_notes

    per_line, per_token, below, json = (
        values[PER_LINE],
        values[PER_TOKEN],
        values[BELOW],
        values[JSON],
    )
    by_line = per_line or below is not None
    if per_token and by_line:
        raise NgramError("--per-token does not go with --per-line or --below. Choose one.")
    sources = list_files(values[INPUTS])
    with (
        progress_line(streaming=by_line or per_token) as progress,
        cluster(values[SCHEDULER]) as workers,
    ):
        loaded = open_model(values)
        job: dict[str, Any] = {
            "encoding": values[ENCODING],
            "workers": workers,
            "progress": progress,
        }
        if per_token:
            return _show_tokens(score_tokens(loaded, sources, **job), json)
        if by_line:
            batches = score_lines(loaded, sources, **job)
            total = with_notes(_show_lines(batches, below, per_line, json), loaded)
        else:
            total = score(loaded, sources, **job)
    for remark in total.notes:
        note(remark)
    if by_line:
        return None
    if json:
        return show_json(score_fields(total))
    from ngram_tui.views.models import score_summary

    return show(score_summary(total))


def score_fields(total: "Score") -> dict[str, float]:
    return {name: getattr(total, name) for name in _TOTALS}


def _show_lines(
    batches: Iterator["LineScores"], below: float | None, with_scores: bool, json: bool
) -> "Score":
    from ngram_engine import Score

    total = Score()

    def columns() -> Iterator[list[list[Any]]]:
        nonlocal total
        for batch in batches:
            total += batch.total
            batch = batch if below is None else batch.below(below)
            numbers = batch.perplexities, batch.log_probs, batch.tokens, batch.oov
            # A filter must pass text on untouched; only a screen needs protecting from it.
            on_screen = sys.stdout.isatty() and not json
            lines = list(map(printable, batch.lines)) if on_screen else batch.lines
            yield [*(column.tolist() for column in numbers), lines]

    if json:
        rows = (row for batch in columns() for row in zip(*batch, strict=True))
        totals = {name: lambda name=name: getattr(total, name) for name in _TOTALS}
        show_json({"lines": (dict(zip(_LINE_FIELDS, r, strict=True)) for r in rows), **totals})
        return total
    for batch in columns():
        lines = batch[-1]
        if with_scores:
            lines = [
                _ROW % row if row[2] else _BLANK_ROW % row[1:] for row in zip(*batch, strict=True)
            ]
        sys.stdout.write("\n".join([*lines, ""]))
    return total


def _show_tokens(tokens: Iterator["TokenScore"], json: bool) -> None:
    if json:
        show_json({"per_token": ({**t._asdict(), "surprisal": t.surprisal} for t in tokens)})
    else:
        show_lines(
            f"{printable(t.token)}\t{t.surprisal:.3f}\t{t.order if t.known else 'OOV'}"
            for t in tokens
        )
