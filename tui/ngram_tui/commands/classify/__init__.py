"""The commands behind the Classify tab."""

from collections.abc import Callable

from ngram_tui.commands.classify import predicting, sweeping, training

COMMANDS: dict[str, Callable[..., None]] = {
    "classify": training.classify,
    "predict": predicting.predict,
    "sweep": sweeping.sweep,
}
