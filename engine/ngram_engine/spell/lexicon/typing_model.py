"""How people mistype: the cost, in log10, of writing one string for another."""

import re
from operator import ne
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, I64, U32, Matrix, Out
from ngram_engine.runtime.kernels import kernel
from ngram_engine.spell.lexicon.letters import code_points

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOWELS = "aeiouy"
_ALIKE = ("ck", "cs", "sz", "kq", "cq", "gj", "fv", "dt", "bp", "mn", "ct", "st", "sx", "uw", "bd")
_CODES = 128  # all other characters share the last
# Spelling by sound, or by a rule that has exceptions, is one slip and not several.
_MISAPPLIED = [
    (re.compile(wrong, re.MULTILINE), right)
    for wrong, right in (
        (r"(?<=[^aeiou\n])ys$", "ies"),
        (r"(?<=[al])fe?s$", "ves"),
        (r"ieing$", "ying"),
        (r"shun(?=s?$)", "tion"),
        (r"(?<!f)f+", "ph"),
    )
]


class TypingCosts(NamedTuple):
    """From tests/benchmarks/fit_typo_weights.py."""

    replaced: float = 3.36
    replaced_vowel: float = 1.87
    replaced_alike: float = 1.74
    replaced_nearby_key: float = 2.38
    omitted: float = 1.22
    omitted_vowel: float = 1.23
    omitted_double: float = 0.73
    omitted_apostrophe: float = 1.56
    omitted_space: float = 3.7
    added: float = 2.43
    added_vowel: float = 2.55
    added_e: float = 1.84
    added_double: float = 1.68
    swapped: float = 1.34
    by_rule: float = 1.38  # for all of `_MISAPPLIED`
    first_letter: float = 1.39
    last_letter: float = 0.69
    sound: float = 0.3  # for each edit between the two sounds
    any_sound: float = 0.24  # once, if they differ at all


class TypingModel:
    def __init__(self, costs: TypingCosts) -> None:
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
        table[ord("'"), 0], table[ord(" "), 0] = costs.omitted_apostrophe, costs.omitted_space
        table[0, ord("e")] = costs.added_e

    def cost(self, typed: list[str], asked: I64, meant: U32, sound_edits: I64) -> F64:
        """Of typing `typed[asked[i]]` for row i of `meant`, which holds code points."""
        costs, respelled = self.costs, _respelled(typed)
        found = self._edits(code_points(typed), asked, meant)
        found += costs.sound * sound_edits + costs.any_sound * (sound_edits > 0)
        rows = np.flatnonzero(np.fromiter(map(ne, typed, respelled), bool)[asked])
        by_rule = costs.by_rule + self._edits(code_points(respelled), asked[rows], meant[rows])
        found[rows] = np.minimum(found[rows], by_rule)
        return found

    def _edits(self, typed: U32, asked: I64, meant: U32) -> F64:
        costs, found = self.costs, np.empty(len(asked))
        special = costs.omitted_double, costs.added_double, costs.swapped
        grid = np.empty((meant.shape[1] + 1, typed.shape[1] + 1))
        _align(typed, asked, meant, self._table, *special, grid, found)
        # People get a word's first and last letters right, or at worst swap one with the next.
        ours, theirs = _ends(typed)[:, asked], _ends(meant)
        for cost, end, inner in (costs.first_letter, 0, 1), (costs.last_letter, 3, 2):
            swapped = (ours[end] == theirs[inner]) & (ours[inner] == theirs[end])
            found += cost * ((ours[end] != theirs[end]) & ~swapped)
        return found


def _respelled(words: list[str]) -> list[str]:
    listing = "\n".join(words)
    for wrong, right in _MISAPPLIED:
        listing = wrong.sub(right, listing)
    return listing.split("\n")


def _ends(codes: U32) -> U32:
    """The first two and last two letters of each row, by column."""
    rows, last = np.arange(len(codes)), np.count_nonzero(codes, axis=1) - 1
    return np.array([codes[rows, at] for at in (0, np.minimum(last, 1), last - 1, last)])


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
        while columns < typed.shape[1] and typed[row, columns]:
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
            if i == meant.shape[1] or not meant[pair, i]:
                break
            above, a, i = a, meant[pair, i], i + 1
        found[pair] = best
