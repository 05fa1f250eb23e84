"""How conversational a sentence is, which says whether to expect a contraction in it."""

import numpy as np

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.windows import FLOOR
from ngram_engine.text.vocabulary import RESERVED

_NEUTRAL_WORDS = 3  # added to every sentence, so that a short one says little


def tones(english: English, batch: TextBatch, choices: Choices) -> F64:
    """For each site: the mean log10 of spoken over written frequency, of the other words."""
    words, model = batch.words, english.speller.model
    ids = model.vocabulary.encode(words.spellings)
    written = np.maximum(english.lexicon.look_up(words.spellings)[1], FLOOR)
    leanings = np.clip(model.log_probs[0][ids] - written, -1, 1)
    counted = (ids >= len(RESERVED))[words.types] & ~batch.hidden
    ends = words.sentence_ends()
    sentences = np.searchsorted(ends, choices.starts)

    def around(values: np.ndarray) -> F64:
        running = bounds_of(values)
        before = running[choices.starts] - running[ends[sentences - 1] + 1]
        return np.asarray(before + running[ends[sentences]] - running[choices.stops], float)

    # Whole thousandths add up exactly, so a sentence's tone is the same wherever it stands.
    thousandths = (1000 * leanings).astype(int)[words.types] * counted
    return around(thousandths) / 1000 / (around(counted) + _NEUTRAL_WORDS)
