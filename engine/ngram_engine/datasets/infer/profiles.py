"""What a column's values say about it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

GENDERS = {"m", "f", "male", "female", "man", "woman", "men", "women", "男", "女"}
_USUAL_LABELS = GENDERS | {"pos", "neg", "positive", "negative", "neutral", "spam", "ham"}
# What a split column may say -> whether it means the test set.
SIDES = {"test": True, "testing": True} | dict.fromkeys(
    ("train", "training", "dev", "val", "valid", "validation"), False
)
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b|.{0,24}\b\d\d?:\d\d\b.{0,16}\Z")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_most(answers: Iterable[object]) -> bool:
    """Whether more than half are true."""
    truths = list(map(bool, answers))
    return 2 * sum(truths) > len(truths)


class Profile:
    """One column of a sample."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell[:1000].strip() for cell in cells]
        self.counts = Counter(filter(None, self.cells))
        self.filled = self.counts.total()
        self.distinct = len(self.counts)
        size = max(self.filled, 1)
        self.length = sum(map(len, self.cells)) / size
        # Good-Turing's estimate of the chance that the next value is a new one.
        self.novelty = sum(times == 1 for times in self.counts.values()) / size
        some = list(filter(None, self.cells))[:: size // 200 + 1] or [""]
        self.is_date = is_most(map(_DATE.match, some))
        self.is_number = all(map(is_number, some))
        self.is_names = all(cell.istitle() and cell.count(" ") < 3 for cell in some)
        self.words = 0 if self.is_date else sum(map(_words, some)) / len(some)

    def _mostly(self, vocabulary: set[str]) -> bool:
        known = sum(times for cell, times in self.counts.items() if cell.lower() in vocabulary)
        return known > 0.6 * self.filled

    @property
    def has_usual_labels(self) -> bool:
        return self._mostly(_USUAL_LABELS)

    @property
    def is_split(self) -> bool:
        return self._mostly(set(SIDES))

    @property
    def is_only_split(self) -> bool:
        """Nothing but `train`, `test` and the like. The first rows may all be on one side."""
        values = {cell.lower() for cell in self.counts}
        return values <= SIDES.keys() and not values.isdisjoint(("train", "training", "test"))

    @property
    def is_running_text(self) -> bool:
        return self.words >= 4

    @property
    def is_categorical(self) -> bool:
        """Short values that repeat."""
        short = self.length <= 60 and not self.is_date
        return short and self.distinct < self.filled and self.novelty <= 0.15 + 2 / self.filled

    def determines(self, other: "Profile") -> bool:
        """Whether rows that agree here nearly always agree in `other`."""
        pairs = [pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)]
        values = len({mine for mine, _ in pairs})
        extra = len(set(pairs)) - values
        repeated = sum(times > 1 for times in self.counts.values())
        return extra <= 0.1 * repeated + (repeated >= 4)


def _words(cell: str) -> float:
    """How much running text a cell holds. Scripts without spaces count two characters a word."""
    if cell.startswith(("http://", "https://")) and " " not in cell:
        return 0
    unspaced = sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in cell[:200])
    return sum(any(map(str.isalpha, word)) for word in cell.split()[:100]) + unspaced / 2
