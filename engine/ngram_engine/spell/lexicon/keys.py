"""Keys that a misspelling shares with the word that was meant: its start less a letter or two
(Garbe's symmetric delete), and the consonants that it sounds like.
"""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ngram_engine.runtime.arrays import I64, U32
from ngram_engine.spell.lexicon.letters import code_points

_PREFIX = 7
_SHORTEST_TO_DROP_MOST = 5
_FACTORS = np.array([pow(0x9E3779B1, power, 1 << 32) for power in range(1, _PREFIX + 1)], np.uint32)

# In order. X is `sh` or `ch`, T is `th`, and A is a vowel that opens the word.
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        (r"'", ""),
        (r"\n(?:[kgp](?=n)|w(?=r)|p(?=s))", "\n"),
        (r"ph|ugh(?=s?\n)(?<=[ao]ugh)(?<![hr]ough)", "f"),
        (r"gh(?![aeiou])|g(?=ns?\n)|(?:b(?<=mb)|n(?<=mn))(?=s?\n)", ""),
        (r"ch(?=[rnl])|ch(?<=sch)", "k"),
        (r"t?ch|sh|[tsc]i(?=[aou]|en)(?<!\n..)|t(?=ur[ea])(?<!\nt)", "X"),
        (r"c(?=[eiy])|z", "s"),
        (r"d?g(?=[eiy])(?<!\ng)", "j"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"th", "T"),
        (r"\n[aeiou]", "\nA"),
        (r"[aeiouhwy](?<!\n.)", ""),
        (r"(.)(?=\1)", ""),
    )
]


def sounds(words: Sequence[str]) -> list[str]:
    """Roughly how English words sound, without their vowels."""
    listing = "\n".join(["", *words, ""])
    for letters, sound in _SOUNDS:
        listing = letters.sub(sound, listing)
    return listing.split("\n")[1:-1]


def _deletions(most: int) -> U32:
    """A column for each way to drop up to `most` letters: the hash's factor for each letter."""
    ways = [gone for count in range(most + 1) for gone in combinations(range(_PREFIX), count)]
    factors = np.zeros((_PREFIX, len(ways)), np.uint32)
    for column, gone in enumerate(ways):
        kept = [at for at in range(_PREFIX) if at not in gone]
        factors[kept, column] = _FACTORS[: len(kept)]
    return factors


_OF_LETTERS, _OF_SOUNDS = _deletions(2), _deletions(1)
SOUND_KEY = _OF_LETTERS.shape[1]  # the column of a whole sound's key


def keys_of(words: Sequence[str], sounded: Sequence[str]) -> U32:
    """A row of keys for each word; 0 is no key."""
    upper = [sound.upper() for sound in sounded]
    return np.hstack([_hashes(words, _OF_LETTERS), _hashes(upper, _OF_SOUNDS)])


def _hashes(words: Sequence[str], factors: U32) -> U32:
    codes, dropped = code_points(words, _PREFIX), factors == 0
    shortest = (dropped * np.arange(1, _PREFIX + 1)[:, None]).max(0)
    # A short word is too like all others once it has lost as many letters as a long one may.
    most = dropped.sum(0) == dropped.sum(0).max()
    shortest[most] = np.maximum(shortest[most], _SHORTEST_TO_DROP_MOST)
    return np.asarray((codes @ factors) * (np.count_nonzero(codes, axis=1)[:, None] >= shortest))


def letter_bags(words: Sequence[str]) -> I64:
    """A bit for each letter that a word has, and another if it has that letter twice."""
    once, twice = np.zeros((2, len(words)), np.int64)
    for codes in code_points(words).T:
        bits = (codes > 0) << codes % 31
        twice |= once & bits
        once |= bits
    return np.asarray(twice << 31 | once)
