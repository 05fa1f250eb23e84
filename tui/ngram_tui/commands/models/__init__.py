"""The commands behind the Train tab."""

from collections.abc import Callable

from ngram_tui.commands.models import counting, querying, scoring, training

COMMANDS: dict[str, Callable[..., None]] = {
    "train": training.train,
    "compare": training.compare,
    "export": training.export,
    "score": scoring.score,
    "prob": querying.prob,
    "next": querying.next_words,
    "generate": querying.generate,
    "stats": counting.stats,
    "tokenize": counting.tokenize,
}
