"""`score`."""

from dataclasses import replace

from ngram_engine.models import ArpaOptions
from ngram_engine.runtime import SCHEDULER, Number, Option, Switch
from ngram_engine.text import ENCODING
from ngram_tui.usages.models import CORPUS, MODEL
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.usage import Usage

INPUTS = replace(CORPUS, name="inputs")
PER_LINE = Option(
    "per_line",
    Switch(),
    False,
    "Per line",
    "Print perplexity, log10 probability, tokens, OOV and the line",
)
BELOW: Option[float | None] = Option(
    "below", Number(), None, "Below", "Print just the lines of a lower perplexity"
)
PER_TOKEN = Option(
    "per_token",
    Switch(),
    False,
    "Per token",
    "Print each token, its surprisal in bits and its order",
)

SCORE = Usage(
    "score", [MODEL, INPUTS], [ArpaOptions, ENCODING], [PER_LINE, BELOW, PER_TOKEN, SCHEDULER, JSON]
)
