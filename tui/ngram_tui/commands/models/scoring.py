"""`score`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ngram_engine import datasets, models
from ngram_engine.datasets import TableOptions
from ngram_engine.models import AGAINST, BELOW, BEST
from ngram_engine.runtime import SCHEDULER, NgramError
from ngram_engine.text import list_files
from ngram_tui.commands.models.querying import open_model
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.commands.records import note_rows, report, writing_options
from ngram_tui.usages.scoring import INPUTS, PER_LINE, PER_TOKEN, RECORDS_OUT
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable
from ngram_tui.views.records import rows_kept

if TYPE_CHECKING:
    from ngram_engine import LanguageModel, Score, TokenScore

_TOTALS = ("perplexity", "perplexity_without_oov", "cross_entropy", "tokens", "oov", "log_prob")
_FORMATS = {"perplexity": ".4f", "log_prob": ".6f", "tokens": "d", "oov": "d", "difference": ".6f"}
Columns = dict[str, list[Any]]  # some lines' results, and last their `text`


def score(values: Values) -> None:
    """Measure a text's perplexity under a model, or score and filter a table's rows.

    \b
    Examples:
      ngram-tui score my.ngram test.txt
      ngram-tui score my.ngram crawl.txt.gz --below 500 > fluent.txt
      ngram-tui score my.ngram posts.csv -o scored.csv
      ngram-tui score my.ngram shards/ --against web.ngram --best 30% -o kept/
    """
    from ngram_engine import cluster

    output = values[RECORDS_OUT]
    ranks = _filters(values) or values[AGAINST] is not None
    if values[PER_TOKEN] and (output or ranks or values[PER_LINE]):
        raise NgramError("--per-token only prints tokens.", "Leave out the options for rows.")
    files, table = list_files(values[INPUTS]), values.of(TableOptions)
    streaming = output == "-" if output else ranks or values[PER_LINE] or values[PER_TOKEN]
    has_tables = streaming and any(datasets.is_table(file, table) for file in files)
    wants_rows = has_tables and ranks and not (values[PER_LINE] or values[JSON])
    if not output and (wants_rows or values["to"]):
        output = "-"
    with progress_line(streaming=streaming) as progress, cluster(values[SCHEDULER]) as workers:
        model = open_model(values)
        job: dict[str, Any] = {"workers": workers, "progress": progress}
        if output:
            _write_rows(model, values, output, job)
        elif values[PER_TOKEN]:
            _show_tokens(
                models.score_tokens(model, values[INPUTS], **_reading(values), **job), values[JSON]
            )
        elif streaming:
            _print_lines(model, values, job, has_tables=has_tables)
        else:
            _show_total(
                models.score(model, values[INPUTS], **_reading(values), **job), values[JSON]
            )


def score_fields(total: "Score") -> dict[str, float]:
    return {name: getattr(total, name) for name in _TOTALS}


def _filters(values: Values) -> bool:
    return values[BELOW] is not None or values[BEST] is not None


def _reading(values: Values) -> dict[str, Any]:
    return {"table": values.of(TableOptions), "report": note}


def _selection(values: Values) -> dict[str, Any]:
    against = values[AGAINST] and open_model(Values(values.options, _as_model(values)))
    return {"against": against or None, "below": values[BELOW], "best": values[BEST]}


def _as_model(values: Values) -> dict[str, Any]:
    """The second model is opened as the first is."""
    return {"model": values[AGAINST], "tokenizer": values["tokenizer"], "unit": values["unit"]}


def _show_total(total: "Score", json: bool) -> None:
    from ngram_tui.views.models import score_summary

    for remark in total.notes:
        note(remark)
    if json:
        show_json(score_fields(total))
    else:
        show(score_summary(total))


def _write_rows(model: "LanguageModel", values: Values, output: str, job: dict[str, Any]) -> None:
    options = writing_options(values, output) | _selection(values) | job
    account = models.score_table(model, values[INPUTS], output, **options)
    total = models.total_score(account.totals, model)
    account.notes += total.notes
    if report(account, values, filtered=_filters(values), fields=score_fields(total)):
        _show_total(replace(total, notes=()), json=False)


def _print_lines(
    model: "LanguageModel", values: Values, job: dict[str, Any], *, has_tables: bool
) -> None:
    account, total = datasets.RecordAccount(), models.Score()

    def rows() -> Iterator[Columns]:
        nonlocal total
        options = {"table": values.of(TableOptions), **_selection(values), **job}
        for records, results in models.score_rows(model, values[INPUTS], account, **options):
            yield results | {"text": records.texts}
        total = models.total_score(account.totals, model)

    def lines() -> Iterator[Columns]:
        """Plain text is scored sooner in whole blocks than a line at a time."""
        nonlocal total
        for batch in models.score_lines(model, values[INPUTS], **_reading(values), **job):
            total += batch.total
            account.rows += len(batch.lines)
            batch = batch if (limit := values[BELOW]) is None else batch.below(limit)
            account.kept += len(batch.lines)
            perplexities = datasets.result_column(batch.perplexities, batch.tokens == 0)
            numbers = (column.tolist() for column in (batch.log_probs, batch.tokens, batch.oov))
            yield dict(zip(_FORMATS, [perplexities, *numbers], strict=False)) | {
                "text": batch.lines
            }
        total = models.with_notes(total, model)

    needs_rows = has_tables or values[AGAINST] or values[BEST] is not None
    batches = rows() if needs_rows else lines()
    if values[JSON]:
        each = (
            dict(zip(b, r, strict=True)) for b in batches for r in zip(*b.values(), strict=True)
        )
        totals = {name: lambda name=name: getattr(total, name) for name in _TOTALS}
        show_json({"lines": each, **totals})
    else:
        with_scores = values[PER_LINE] or not _filters(values)
        for batch in batches:
            sys.stdout.write("\n".join([*_as_lines(batch, with_scores), ""]))
    account.notes += total.notes
    note_rows(account)
    if _filters(values):
        note(rows_kept(account, filtered=True) + ".")


def _as_lines(batch: Columns, with_scores: bool) -> Iterable[str]:
    # A filter must pass text on untouched; only a screen needs protecting from it.
    texts = [text.replace("\n", " ") for text in batch.pop("text")]
    texts = list(map(printable, texts)) if sys.stdout.isatty() else texts
    if not with_scores:
        return texts
    template = "".join(f"%{_FORMATS[name]}\t" for name in batch) + "%s"

    def with_gaps(row: tuple[Any, ...]) -> str:
        numbers = zip(batch, row, strict=False)
        return "\t".join(
            [*("-" if n is None else format(n, _FORMATS[k]) for k, n in numbers), row[-1]]
        )

    rows = zip(*batch.values(), texts, strict=True)
    return (with_gaps(row) if None in row else template % row for row in rows)


def _show_tokens(tokens: Iterator["TokenScore"], json: bool) -> None:
    if json:
        show_json({"per_token": ({**t._asdict(), "surprisal": t.surprisal} for t in tokens)})
    else:
        show_lines(
            f"{printable(t.token)}\t{t.surprisal:.3f}\t{t.order if t.known else 'OOV'}"
            for t in tokens
        )
