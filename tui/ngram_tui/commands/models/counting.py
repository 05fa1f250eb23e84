"""`stats` and `tokenize`: the first steps of the spelling assignment."""

from typing import Annotated

from typer import Option

from ngram_engine.runtime.outputs import check_output, is_standard_output
from ngram_tui.commands.models import options as opt
from ngram_tui.commands.options import Encoding, Json, TokenizerName, Unit
from ngram_tui.commands.output import progress_line, show, show_json, show_lines
from ngram_tui.views.plain import printable

_ROWS = 11  # of the table on screen; --json and --out have them all


def stats(
    corpus: opt.Texts,
    order: opt.Order = 2,
    cutoff: opt.Cutoff = 5,
    out: Annotated[
        str | None, Option(metavar="DIR", help="Write bigrams.txt, ff.txt and GTTable.txt here.")
    ] = None,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Save the plot: as SVG if FILE ends in .svg.")
    ] = None,
    unit: Unit = "word",
    tokenizer: TokenizerName = "prose",
    encoding: Encoding = "utf-8",
    json: Json = False,
) -> None:
    """Show N_C, unseen mass, adjusted counts and their plot.

    \b
    Example:
      ngram-tui stats train_tokens.txt --out results
    """
    from ngram_engine import corpus_statistics
    from ngram_tui.views.models import adjusted_counts_grid, statistics_summary
    from ngram_tui.views.plot import FrequencyPlot

    if plot:
        check_output(plot, corpus)
    with progress_line() as progress:
        found = corpus_statistics(
            corpus,
            order,
            cutoff,
            out=out,
            tokenizer=tokenizer,
            unit=unit,
            encoding=encoding,
            progress=progress,
        )
    if plot:
        FrequencyPlot(found, ascii_only=True).save(plot)
    if not json:
        table = adjusted_counts_grid(found, max(_ROWS, cutoff + 2))
        return show(statistics_summary(found), table, FrequencyPlot(found, ascii_only=True))
    columns = "count", "frequency", "good_turing", "laplace"
    return show_json(
        {
            "vocabulary": found.vocabulary,
            "total": found.total,
            "seen": found.seen,
            "unseen": found.unseen,
            "unseen_mass": {"laplace": found.laplace_mass, "good_turing": found.good_turing_mass},
            "fit": found.line._asdict() if found.line else dict.fromkeys(["a", "b", "r_squared"]),
            "ff": list(found.frequencies.items()),
            "table": [dict(zip(columns, row, strict=True)) for row in found.table()],
        }
    )


def tokenize(
    text: opt.Texts,
    output: opt.Output = "-",
    tokenizer: TokenizerName = "prose",
    encoding: Encoding = "utf-8",
    force: opt.Force = False,
    json: Json = False,
) -> None:
    """Write a token stream.

    It has a token on each line, and each sentence between <s> and </s>.

    \b
    Example:
      ngram-tui tokenize train_reviews.txt -o train_tokens.txt
    """
    from ngram_engine import write_token_stream
    from ngram_tui.views.models import corpus_size

    with progress_line(streaming=is_standard_output(output)) as progress:
        tokens, sentences = write_token_stream(
            text, output, tokenizer=tokenizer, encoding=encoding, force=force, progress=progress
        )
    if is_standard_output(output):
        return
    if json:
        show_json({"tokens": tokens, "sentences": sentences})
    else:
        show_lines([f"Wrote {corpus_size(tokens, sentences)} to {printable(output)}."])
