"""`stats` and `tokenize`: the first steps of the spelling assignment."""

import ngram_engine as engine
from ngram_engine.models import CUTOFF
from ngram_engine.runtime import FORCE, check_output
from ngram_engine.text import TOKENIZER, UNIT
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.usages.models import BIGRAMS, CORPUS, COUNT_TABLES, PLOT, reading
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable

_ROWS = 11  # of the table on screen; --json and --out have them all


def stats(values: Values) -> None:
    """Show N_C, unseen mass, adjusted counts and their plot.

    \b
    Example:
      ngram-tui stats train_tokens.txt --out results
    """
    from ngram_tui.views.models import adjusted_counts_grid, statistics_summary
    from ngram_tui.views.plot import FrequencyPlot

    corpus, cutoff, plot = values[CORPUS], values[CUTOFF], values[PLOT]
    if plot:
        check_output(plot, corpus)
    with progress_line() as progress:
        found = engine.corpus_statistics(
            corpus,
            values[BIGRAMS],
            cutoff,
            out=values[COUNT_TABLES],
            tokenizer=values[TOKENIZER],
            unit=values[UNIT],
            progress=progress,
            **reading(values, note),
        )
    if plot:
        FrequencyPlot(found, ascii_only=True).save(plot)
    if not values[JSON]:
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


def tokenize(values: Values) -> None:
    """Write a token stream.

    It has a token on each line, and each sentence between <s> and </s>.

    \b
    Example:
      ngram-tui tokenize train_reviews.txt -o train_tokens.txt
    """
    from ngram_tui.views.models import corpus_size

    output = values["output"]
    with progress_line(streaming=output == "-") as progress:
        tokens, sentences = engine.write_token_stream(
            values[CORPUS],
            output,
            tokenizer=values[TOKENIZER],
            force=values[FORCE],
            progress=progress,
            **reading(values, note),
        )
    if output == "-":
        return
    if values[JSON]:
        show_json({"tokens": tokens, "sentences": sentences})
    else:
        show_lines([f"Wrote {corpus_size(tokens, sentences)} to {printable(output)}."])
