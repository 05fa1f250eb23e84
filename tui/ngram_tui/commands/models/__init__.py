"""The commands behind the Train tab."""

from ngram_tui.commands.models import counting, querying, reshaping, scoring, training
from ngram_tui.usages import models
from ngram_tui.usages.scoring import SCORE

COMMANDS = {
    models.TRAIN: training.train,
    models.COMPARE: training.compare,
    models.EXPORT: training.export,
    models.MIX: reshaping.mix,
    models.SHRINK: reshaping.shrink,
    SCORE: scoring.score,
    models.PROB: querying.prob,
    models.NEXT: querying.next_words,
    models.GENERATE: querying.generate,
    models.STATS: counting.stats,
    models.TOKENIZE: counting.tokenize,
}
