"""The commands behind the Classify tab."""

from ngram_tui.commands.classify import predicting, sweeping, training
from ngram_tui.usages.classify import CLASSIFY, SWEEP
from ngram_tui.usages.scoring import PREDICT

COMMANDS = {
    CLASSIFY: training.classify,
    PREDICT: predicting.predict,
    SWEEP: sweeping.sweep,
}
