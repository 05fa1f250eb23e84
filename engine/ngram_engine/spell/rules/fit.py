"""How much better one word fits a place than another, by English and by the text's own habits."""

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.english.loading import English
from ngram_engine.spell.scoring import network
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.spell.scoring.marks import CLASS
from ngram_engine.spell.scoring.network import Clues, load_network
from ngram_engine.spell.scoring.patterns import PATTERNS, PatternCounts, log_counts
from ngram_engine.spell.scoring.windows import FLOOR, Windows
from ngram_engine.text.vocabulary import BOS, EOS, UNK

_PAUSE = -1.0  # log10 probability of a sentence's start or end


def fit_odds(english: English, batch: TextBatch, counts: PatternCounts, choices: Choices) -> F64:
    """For rows of one word each: log10 P(the row | its place) / P(its site's first row | same)."""
    fitted = load_network(network.WEIGHTS / "fit.npz")
    odds = np.zeros(len(choices.options))
    if len(odds):
        odds[choices.alternatives] = fitted.log_odds(*fit_clues(english, batch, counts, choices))
    return odds


def fit_clues(
    english: English, batch: TextBatch, counts: PatternCounts, choices: Choices
) -> tuple[Clues, I64]:
    """For each alternative: the clues to its site's first row, how its own differ, and classes."""
    sites, marks = choices.by_row(choices.starts), english.marker.marks(choices.phrases)
    marks = marks[choices.options]
    uses = log_counts(counts.elsewhere(batch, sites, marks))
    by_row = _english_clues(english, batch, choices)
    by_row |= {f"uses of {pattern}": uses[:, at] for at, pattern in enumerate(PATTERNS)}
    others = choices.alternatives
    firsts = choices.by_row(choices.bounds[:-1])[others]
    clues = {name: clue[firsts] for name, clue in by_row.items()}
    clues |= {f"change in {name}": clue[others] - clue[firsts] for name, clue in by_row.items()}
    clues["size of the text"] = np.full(len(others), np.log10(counts.size))
    around = counts.around(batch, sites[others])[:, :, CLASS]
    return clues, np.column_stack([around, marks[firsts, CLASS], marks[others, CLASS]])


def _english_clues(english: English, batch: TextBatch, choices: Choices) -> Clues:
    model, ids = english.speller.model, Windows(english.speller, batch, choices).around_word()
    _, left, word, right, _ = ids.T
    alone = np.where((ids == BOS) | (ids == EOS), _PAUSE, model.log_probs[0][ids])
    by_words, orders = (each.reshape(ids.shape) for each in model.score_ids(ids.ravel()))
    by_classes = english.classes.score_ids(ids.ravel()).reshape(ids.shape)
    in_books = english.lexicon.look_up(choices.phrases)[1][choices.options]
    clues = {"in speech": alone[:, 2], "in books": np.maximum(in_books, FLOOR)}
    for at, place in enumerate(("the word", "the next", "the one after"), 2):
        usual = np.where(ids[:, at] == BOS, 0, alone[:, at])
        clues[f"n-grams' gain for {place}"] = np.maximum(by_words[:, at], FLOOR) - usual
        clues[f"classes' gain for {place}"] = np.maximum(by_classes[:, at], FLOOR) - usual
        clues[f"order that matched {place}"] = orders[:, at].astype(float)
    clues["company before"], clues["company after"] = english.company.sides(left, word, word, right)
    for side, at in ("before", 1), ("after", 3):
        clues[f"word {side}, in speech"] = alone[:, at]
        clues[f"word {side} is unknown"] = (ids[:, at] == UNK).astype(float)
    return clues
