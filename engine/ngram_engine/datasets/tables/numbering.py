"""Numbers for values that recur, such as labels and authors, found for a whole column at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ngram_engine.datasets.tables.cells import MAX_WORDS, Cells, Integers, Mask, Words

SLOT_BITS = 18
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Memo:
    """Recent answers to keys of a few words, one in each slot. Keys are compared whole.

    A key of only zeros has the answer 0.
    """

    def __init__(self) -> None:
        self._tables: dict[int, tuple[Words, Integers]] = {}  # by the number of words

    def __call__(self, keys: list[Words], answer: Callable[[Integers], Iterable[int]]) -> Integers:
        """`keys` are columns of words. `answer` is asked for the rows that are not remembered."""
        if len(keys) not in self._tables:
            size = 1 << SLOT_BITS
            self._tables[len(keys)] = np.zeros((len(keys), size), np.uint64), np.zeros(size, int)
        known, answers = self._tables[len(keys)]
        mixed = reduce(lambda sum_, word: (sum_ + word) * _GOLDEN, keys[1:], keys[0] * _GOLDEN)
        slots = (mixed >> (64 - SLOT_BITS)).view(np.int64)
        found = answers.take(slots)
        differs = (old.take(slots) != new for old, new in zip(known, keys, strict=True))
        missed = np.flatnonzero(reduce(np.logical_or, differs))
        if len(missed):
            found[missed] = np.fromiter(answer(missed), np.int64, len(missed))
            answers[slots[missed]] = found[missed]
            known[:, slots[missed]] = [word[missed] for word in keys]
        return found


class Numbering(dict[str, int]):
    """A value as written -> the place of its clean form in `names`. The empty value is 0."""

    def __init__(self, clean: Callable[[str], str] = str) -> None:
        self.names = [""]
        self._numbers = {"": 0}
        self._clean = clean
        self._memo = Memo()

    def __missing__(self, written: str) -> int:
        value = self._clean(written)
        if value not in self._numbers:
            self._numbers[value] = len(self.names)
            self.names.append(value)
        return self.setdefault(written, self._numbers[value])

    def of(self, cells: Cells) -> Integers:
        count = int(cells.sizes.max(initial=1) + 7) // 8
        if count > MAX_WORDS:
            return np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))
        return self._memo(cells.words(count), lambda rows: map(self.__getitem__, cells[rows]))


@dataclass(frozen=True)
class Numbered:
    """A column of values, as their numbers."""

    numbers: Integers
    numbering: Numbering

    def __getitem__(self, rows: Integers | Mask) -> "Numbered":
        return Numbered(self.numbers[rows], self.numbering)

    def names(self) -> list[str]:
        return list(map(self.numbering.names.__getitem__, self.numbers.tolist()))
