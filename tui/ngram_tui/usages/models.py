"""The commands behind the Train tab."""

from collections.abc import Sequence
from dataclasses import replace

from ngram_engine import models
from ngram_engine.models import CUTOFF, ORDER, SMOOTHING, ArpaOptions, CountingOptions, Smoothing
from ngram_engine.runtime import FORCE, FilePath, ListOf, Option, Repeated, Text
from ngram_engine.text import ENCODING, TOKENIZER, UNIT
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage

CORPUS: Option[Sequence[str]] = Option(
    "corpus",
    Repeated(FilePath()),
    (),
    "Corpus",
    "Text files, token streams or folders; - is standard input",
)
MODEL = Option("model", FilePath(), "", "Model", "A model file or an ARPA file")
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
    "train", [CORPUS], [ORDER, Smoothing, CountingOptions], [OUTPUT, FORCE, JSON], required=[OUTPUT]
)
COMPARE = Usage(
    "compare",
    [CORPUS],
    [HELD_OUT, models.ORDERS, SMOOTHERS, Smoothing, CountingOptions],
    [JSON],
    required=[HELD_OUT],
)
EXPORT = Usage("export", [MODEL], [ArpaOptions, ENCODING], [OUTPUT, FORCE, JSON], required=[OUTPUT])
PROB = Usage("prob", [MODEL, WORD], [CONTEXT, ArpaOptions], [JSON])
NEXT = Usage("next", [MODEL], [NEXT_CONTEXT, models.NEXT_WORDS, ArpaOptions], [JSON])
GENERATE = Usage(
    "generate",
    [MODEL],
    [models.PROMPT, models.SENTENCES, models.SAMPLING_SEED, models.MAX_TOKENS, ArpaOptions],
    [JSON],
)
STATS = Usage(
    "stats", [CORPUS], [BIGRAMS, CUTOFF, UNIT, TOKENIZER, ENCODING], [COUNT_TABLES, PLOT, JSON]
)
TOKENIZE = Usage(
    "tokenize", [CORPUS], [TOKENIZER, ENCODING], [replace(OUTPUT, default="-"), FORCE, JSON]
)
