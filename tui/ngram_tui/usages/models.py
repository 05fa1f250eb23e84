"""The commands behind the Train tab."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ngram_engine import models
from ngram_engine.datasets import TEXT_OPTIONS, TableOptions
from ngram_engine.models import CUTOFF, ORDER, SMOOTHING, ArpaOptions, CountingOptions, Smoothing
from ngram_engine.runtime import FORCE, FilePath, ListOf, Option, Repeated, Text
from ngram_engine.text import ENCODING, TOKENIZER, UNIT
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage
from ngram_tui.usages.values import Values

CORPUS: Option[Sequence[str]] = Option(
    "corpus",
    Repeated(FilePath()),
    (),
    "Corpus",
    "Text files, tables, token streams or folders; - is standard input",
)
MODEL = Option("model", FilePath(), "", "Model", "A model file or an ARPA file")
MODELS: Option[Sequence[str]] = Option(
    "models", Repeated(FilePath()), (), "Models", "Model files or ARPA files"
)
TUNE: Option[str | None] = Option(
    "tune", FilePath(), None, "Tune on", "Choose the weights that best predict this held-out text"
)
HELD_OUT = Option(
    "test",
    FilePath(),
    "",
    "Held-out",
    "Other text, on which perplexity is measured",
    aliases=("held_out",),
)
SMOOTHERS = Option(
    "smoothing", ListOf(SMOOTHING.type), tuple(models.SMOOTHERS), "Smoothers", "Which to compare"
)
COUNT_TABLES: Option[str | None] = Option(
    "out",
    FilePath("folder", output=True),
    None,
    "Tables",
    "Write bigrams.txt, ff.txt and GTTable.txt here",
)
PLOT: Option[str | None] = Option(
    "plot", FilePath(output=True), None, "Plot", "Save the plot: as SVG if the name ends in .svg"
)
WORD = Option("word", Text(), "", "Word", "One token, or </s> for the end of the sentence")
CONTEXT = Option(
    "context", Text(), "", "Context", "What precedes. Begin with <s> for the start of a sentence"
)
NEXT_CONTEXT = replace(CONTEXT, default="<s>")
BIGRAMS = replace(ORDER, default=2)

TRAIN = Usage(
    "train",
    [CORPUS],
    [ORDER, Smoothing, CountingOptions, *TEXT_OPTIONS],
    [OUTPUT, FORCE, JSON],
    required=[OUTPUT],
)
COMPARE = Usage(
    "compare",
    [CORPUS],
    [HELD_OUT, models.ORDERS, SMOOTHERS, Smoothing, CountingOptions, *TEXT_OPTIONS],
    [JSON],
    required=[HELD_OUT],
)
EXPORT = Usage("export", [MODEL], [ArpaOptions, ENCODING], [OUTPUT, FORCE, JSON], required=[OUTPUT])
MIX = Usage(
    "mix",
    [MODELS],
    [TUNE, models.WEIGHTS, ArpaOptions, *TEXT_OPTIONS],
    [OUTPUT, FORCE, JSON],
    required=[OUTPUT],
)
SHRINK = Usage(
    "shrink",
    [MODEL],
    [models.MOST_NGRAMS, models.MOST_BYTES, ArpaOptions],
    [OUTPUT, FORCE, JSON],
    required=[OUTPUT],
)
PROB = Usage("prob", [MODEL, WORD], [CONTEXT, ArpaOptions], [JSON])
NEXT = Usage("next", [MODEL], [NEXT_CONTEXT, models.NEXT_WORDS, ArpaOptions], [JSON])
GENERATE = Usage(
    "generate",
    [MODEL],
    [models.PROMPT, models.SENTENCES, models.SAMPLING_SEED, models.MAX_TOKENS, ArpaOptions],
    [JSON],
)
STATS = Usage(
    "stats", [CORPUS], [BIGRAMS, CUTOFF, UNIT, TOKENIZER, *TEXT_OPTIONS], [COUNT_TABLES, PLOT, JSON]
)
TOKENIZE = Usage(
    "tokenize", [CORPUS], [TOKENIZER, *TEXT_OPTIONS], [replace(OUTPUT, default="-"), FORCE, JSON]
)


def reading(values: Values, report: Callable[[str], None]) -> dict[str, Any]:
    """The keyword arguments with which a job reads text and tables."""
    return {"table": values.of(TableOptions), "report": report}


def table_flags(table: TableOptions) -> dict[str, Any]:
    """The options of a command line that read a table so."""
    return {option.name: getattr(table, option.name) for option in TEXT_OPTIONS}
