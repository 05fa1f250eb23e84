"""`score` and `predict`, which take records in and give records out."""

from dataclasses import replace

from ngram_engine.classify import KEEP, MIN_CONFIDENCE, PROBABILITIES, TOP
from ngram_engine.datasets import TEXT_OPTIONS, WRITE_AS
from ngram_engine.models import AGAINST, BELOW, BEST, ArpaOptions
from ngram_engine.runtime import FORCE, SCHEDULER, FilePath, Option, Switch
from ngram_tui.usages.models import CORPUS, MODEL
from ngram_tui.usages.shared import JSON, OUTPUT
from ngram_tui.usages.usage import Usage

INPUTS = replace(CORPUS, name="inputs", help="Tables, text files or folders; - is standard input")
RECORDS_OUT = replace(
    OUTPUT,
    type=FilePath("path", output=True),
    help="A table, or a folder of shards, for every row and its results; - prints them",
)
REPLACE = replace(FORCE, help="Replace an output that does not hold earlier results")
PER_LINE = Option("per_line", Switch(), False, "Per line", "Each line of plain text is a document")
PER_TOKEN = Option(
    "per_token",
    Switch(),
    False,
    "Per token",
    "Print each token, its surprisal in bits and its order",
)
CLASSIFIER = Option("classifier", FilePath(), "", "Classifier", "A file that classify saved")
EXPLAIN = Option("explain", Switch(), False, "Explain", "Name the n-grams that decided each label")

_WRITING = [RECORDS_OUT, WRITE_AS, REPLACE, SCHEDULER, JSON]
SCORE = Usage(
    "score",
    [MODEL, INPUTS],
    [ArpaOptions, *TEXT_OPTIONS],
    [PER_LINE, PER_TOKEN, AGAINST, BELOW, BEST, *_WRITING],
)
PREDICT = Usage(
    "predict",
    [CLASSIFIER, INPUTS],
    TEXT_OPTIONS,
    [PER_LINE, EXPLAIN, TOP, PROBABILITIES, MIN_CONFIDENCE, KEEP, *_WRITING],
)
