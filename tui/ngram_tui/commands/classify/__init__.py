"""The commands behind the Classify tab."""

from collections.abc import Callable
from typing import Any

from ngram_tui.commands.classify import predicting, sweeping, training
from ngram_tui.usages.scoring import PREDICT

COMMANDS: dict[Any, Callable[..., None]] = {
    "classify": training.classify,
    PREDICT: predicting.predict,
    "sweep": sweeping.sweep,
}
