"""How people mistype: the cost, in log10, of writing one string for another."""

from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.spell.typos.letters import LONGEST

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOWELS = "aeiouy"
_ALIKE = ("ck", "cs", "sz", "kq", "cq", "gj", "fv", "dt", "bp", "mn", "ct", "st", "sx", "uw", "bd")
_CODES = 128  # all other characters share the last


class Costs(NamedTuple):
    """Fitted to real misspellings in newsgroup posts and product reviews."""

    replaced: float = 3.6
    replaced_vowel: float = 2.2
    replaced_alike: float = 2.5
    replaced_nearby_key: float = 2.9
    omitted: float = 2.1
    omitted_vowel: float = 1.7
    omitted_double: float = 1.0
    omitted_apostrophe: float = 0.6
    added: float = 3.2
    added_vowel: float = 2.5
    added_double: float = 1.7
    swapped: float = 1.7
    first_letter: float = 0.8
    omitted_space: float = 2.6
    sound: float = 0.5  # for each edit between the two sounds


class TypingModel:
    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        # By (meant, typed); code 0 is "nothing".
        self._table = table = np.full((_CODES, _CODES), costs.replaced, np.float32)
        keys = {k: (y, x + y / 3) for y, row in enumerate(_KEYBOARD) for x, k in enumerate(row)}
        for a, (row, column) in keys.items():
            for b, (other_row, other_column) in keys.items():
                if a in _VOWELS and b in _VOWELS:
                    table[ord(a), ord(b)] = costs.replaced_vowel
                elif a + b in _ALIKE or b + a in _ALIKE:
                    table[ord(a), ord(b)] = costs.replaced_alike
                elif abs(row - other_row) <= 1 and abs(column - other_column) < 1.1:
                    table[ord(a), ord(b)] = costs.replaced_nearby_key
        table[:, 0], table[0, :] = costs.omitted, costs.added
        vowels = list(_VOWELS.encode())
        table[vowels, 0], table[0, vowels] = costs.omitted_vowel, costs.added_vowel
        table[ord("'"), 0] = costs.omitted_apostrophe

    def cost(self, typed: U32, asked: I64, meant: U32, sound_edits: I64) -> F64:
        """Of typing row `asked[i]` of `typed` for row i of `meant`. Rows hold code points."""
        costs, found = self.costs, np.empty(len(asked))
        special = costs.omitted_double, costs.added_double, costs.swapped
        grid = np.empty((LONGEST + 1, LONGEST + 1))
        _align(typed, asked, meant, self._table, *special, grid, found)
        first_differs = typed[asked, 0] != meant[:, 0]
        return np.asarray(found + costs.first_letter * first_differs + costs.sound * sound_edits)


@kernel
def _align(
    typed: Matrix[U32],
    asked: I64,
    meant: Matrix[U32],
    table: Matrix[F32],
    omitted_double: float,
    added_double: float,
    swapped: float,
    grid: Out[Matrix[F64]],
    found: Out[F64],
) -> None:
    """The cheapest alignment of each pair: Damerau's distance, with a cost for each edit."""
    for pair in range(len(asked)):
        row = asked[pair]
        columns = 0
        while columns < LONGEST and typed[row, columns]:
            columns += 1
        i = 0
        a = above = 0
        while True:
            a_code = a if a < _CODES else _CODES - 1
            omit = omitted_double if a == above else table[a_code, 0]
            best = grid[i - 1, 0] + omit if i else 0.0
            grid[i, 0] = best
            before = 0
            for j in range(1, columns + 1):
                b = typed[row, j - 1]
                b_code = b if b < _CODES else _CODES - 1
                best += added_double if b == before else table[0, b_code]
                if i:
                    other = grid[i - 1, j] + omit
                    best = other if other < best else best
                    other = grid[i - 1, j - 1] + (0.0 if a == b else table[a_code, b_code])
                    best = other if other < best else best
                    if a == before and above == b:
                        other = grid[i - 2, j - 2] + swapped
                        best = other if other < best else best
                grid[i, j], before = best, b
            if i == LONGEST or not meant[pair, i]:
                break
            above, a, i = a, meant[pair, i], i + 1
        found[pair] = best
