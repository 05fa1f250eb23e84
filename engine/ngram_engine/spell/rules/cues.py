"""Cues learnt from a training corpus: a logistic model that picks a set's member from the words,
endings and word classes around it. It sees further than an n-gram: `between` has an `and` ahead.
"""

import math
import zlib
from collections.abc import Callable

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.runtime.parallel import ranges
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.documents.words import Words
from ngram_engine.spell.scoring.choices import Choices

MOST_TOKENS = 4_000_000  # of a corpus, to learn from
_WORD, _ENDING, _CLASS = range(3)
_REACH = 8
_SLOTS = 1 << 22
_PASSES = 2
_RATE = 0.14
_MIX = 0x2545F4914F6CDD1D
_BATCH = 1 << 14


def _templates() -> I64:
    """Rows of (name, attribute, two offsets). Cues of one name share their weights."""
    near, pairs = (-2, -1, 1, 2), ((-2, -1), (-1, 1), (1, 2))
    cues = [
        *((f"word {at}", _WORD, at, at) for at in near),
        *((f"ending {at}", _ENDING, at, at) for at in (-1, 1)),
        *((f"class {at}", _CLASS, at, at) for at in near),
        *((f"classes {a} {b}", _CLASS, a, b) for a, b in pairs),
        *((f"word on side {at > 0}", _WORD, at, at) for at in range(-_REACH, _REACH + 1) if at),
        *((f"class on side {at > 0}", _CLASS, at, at) for at in range(-4, 5) if at),
    ]
    return np.array([(_hash(name), *rest) for name, *rest in cues])


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class Cues:
    def __init__(
        self,
        corpus: Words,
        confusables: Confusables,
        class_of: Callable[[str], int],
        progress: Progress,
    ) -> None:
        self._class_of, self._templates = class_of, _templates()
        self._weights = np.zeros((_SLOTS + len(confusables.phrases), 2), np.float32)
        choices, _ = confusables.find(corpus)
        attributes, scores = self._attributes(corpus), np.empty(len(choices.options))
        batches = ranges(len(choices.starts), _BATCH) * _PASSES
        for done, batch in enumerate(batches):
            progress(Step("Learning cues", done, len(batches), "batches"))
            self._run(attributes, choices, *batch, _RATE, scores)

    def score(self, words: Words, choices: Choices) -> F64:
        """Each row's log10 odds, up to a constant for its site."""
        scores = np.empty(len(choices.options))
        self._run(self._attributes(words), choices, 0, len(choices.starts), 0.0, scores)
        return scores / math.log(10)

    def _attributes(self, words: Words) -> tuple[U32, I64]:
        """A row for each word, and where each sentence ends."""
        by_type = [(_hash(w), _hash(w[-2:]), self._class_of(w)) for w in words.spellings]
        return np.array(by_type, np.uint32)[words.types], words.sentence_ends()

    def _run(
        self, text: tuple[U32, I64], choices: Choices, a: int, b: int, rate: float, scores: F64
    ) -> None:
        attributes, ends = text
        starts, stops = choices.starts[a:b], choices.stops[a:b]
        sentences = np.searchsorted(ends, starts)
        sites = np.column_stack([starts, stops - 1, ends[sentences - 1] + 1, ends[sentences]])
        rows = choices.bounds[a : b + 1], choices.options
        slots = np.zeros(len(self._templates) + 1, np.int64)
        _step(attributes, self._templates, sites, *rows, rate, slots, self._weights, scores)


@kernel
def _step(
    attributes: Matrix[U32],
    templates: Matrix[I64],
    sites: Matrix[I64],
    bounds: I64,
    options: I64,
    rate: float,
    slots: Out[I64],
    weights: Out[Matrix[F32]],
    scores: Out[F64],
) -> None:
    """Score the rows; with a `rate`, also take an AdaGrad step towards what was written.

    A site is (first word, last word, its `<s>`, its `</s>`). A weight lies beside the sum of its
    squared gradients, at its cue's slot plus the candidate's number. Slot 0 is the bias.
    """
    for site in range(len(sites)):
        used = 1
        for cue in range(len(templates)):
            key, inside = templates[cue, 0], True
            for column in range(2, 4):
                offset = templates[cue, column]
                at = offset + (sites[site, 0] if offset < 0 else sites[site, 1])
                if sites[site, 2] <= at <= sites[site, 3]:
                    key = (key ^ (key >> 29) ^ attributes[at, templates[cue, 1]]) * _MIX
                else:
                    inside = False
            slots[used] = (key >> 30) & (_SLOTS - 1)
            used += inside
        total = 0.0
        for row in range(bounds[site], bounds[site + 1]):
            score = 0.0
            for cue in range(used):
                score += weights[slots[cue] + options[row], 0]
            scores[row] = score
            total += math.exp(score)
        for row in range(bounds[site], bounds[site + 1] if rate else 0):
            error = math.exp(scores[row]) / total - (row == bounds[site])
            for cue in range(used if abs(error) > 0.003 else 0):
                at = slots[cue] + options[row]
                weights[at, 1] += error * error
                weights[at, 0] -= rate * error / math.sqrt(weights[at, 1] + 1)
