"""Finding the members of confusion sets in a text."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.confusions.sets import ConfusionSet
from ngram_engine.spell.documents.words import Words
from ngram_engine.spell.scoring.choices import Choices


class Confusables:
    """A word's alternatives are the other members of every set that doubts it."""

    def __init__(self, sets: Iterable[ConfusionSet]) -> None:
        self.sets = list(sets)
        groups: dict[str, dict[str, float]] = {}
        for each in self.sets:
            for word in each.doubted:
                group = groups.setdefault(word, {word: 0.0})
                for other in each.members:
                    group[other] = min(group.get(other, each.prior), each.prior)
        self.phrases = list(dict.fromkeys(word for group in groups.values() for word in group))
        numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        self._options = np.array([numbers[w] for group in groups.values() for w in group], int)
        self._priors = -np.array([prior for group in groups.values() for prior in group.values()])
        self._bounds = bounds_of([len(group) for group in groups.values()])
        self._groups = {word: number for number, word in enumerate(groups)}
        self._lengths = np.array([word.count(" ") + 1 for word in groups], int)
        self._several = sorted(
            ((word.split(), group) for word, group in self._groups.items() if " " in word),
            key=lambda phrase: len(phrase[0]),
        )

    def find(self, words: Words, hidden: NDArray[np.bool_] | bool = False) -> tuple[Choices, F64]:
        """Every occurrence, and each row's prior log odds. Of an overlap, the first counts."""
        types = np.where(hidden, -1, words.types)
        groups = np.array([*(self._groups.get(word, -1) for word in words.spellings), -1])[types]
        numbers = {word: number for number, word in enumerate(words.spellings)}
        for phrase, group in self._several:
            if all(word in numbers for word in phrase):
                at = np.flatnonzero(types == numbers[phrase[0]])
                for step, word in enumerate(phrase[1:], 1):
                    at = at[at + step < len(types)]
                    at = at[types[at + step] == numbers[word]]
                groups[at] = group
        starts = np.flatnonzero(groups >= 0)
        stops = starts + self._lengths[groups[starts]]
        free = starts >= np.maximum.accumulate(np.append(0, stops))[:-1]
        return self._choices(starts[free], stops[free], groups[starts[free]])

    def swapped(self, choices: Choices) -> tuple[I64, Choices, F64]:
        """As if each doubted alternative had been written: its row, and what `find` would give."""
        groups = np.array([self._groups.get(word, -1) for word in self.phrases])[choices.options]
        groups[choices.bounds[:-1]] = -1
        rows = np.flatnonzero(groups >= 0)
        starts, stops = choices.by_row(choices.starts), choices.by_row(choices.stops)
        return rows, *self._choices(starts[rows], stops[rows], groups[rows])

    def _choices(self, starts: I64, stops: I64, groups: I64) -> tuple[Choices, F64]:
        sizes = np.diff(self._bounds)[groups]
        rows = spread(self._bounds[groups], sizes)
        choices = Choices(starts, stops, bounds_of(sizes), self._options[rows], self.phrases)
        return choices, self._priors[rows]
