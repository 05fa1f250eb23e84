"""Keys that a misspelling shares with the word that was meant: its start less a letter or two
(Garbe's symmetric delete), and the consonants that it sounds like.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ngram_engine.runtime.arrays import I64, U32
from ngram_engine.spell.typos.letters import code_points

_PREFIX = 7
_FACTORS = np.array([pow(0x9E3779B1, power, 1 << 32) for power in range(1, _PREFIX + 1)], np.uint32)

# In order. X is `sh` or `ch`, T is `th`, and A is a vowel that opens the word.
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        (r"'", ""),
        (r"\n(?:[kgp](?=n)|w(?=r)|p(?=s))", "\n"),
        (r"ph|ugh(?=s?\n)(?<=[ao]ugh)(?<![hr]ough)", "f"),
        (r"gh(?![aeiou])|g(?=ns?\n)|b(?<=mb)(?=s?\n)", ""),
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


def keys_of(words: Sequence[str], sounded: Sequence[str]) -> tuple[I64, U32]:
    """(index of a word, one of its keys), as two arrays."""
    found = [*_deletions(words, (0, 1, 5)), *_deletions([s.upper() for s in sounded], (0, 5))]
    return np.concatenate([rows for rows, _ in found]), np.concatenate([keys for _, keys in found])


def _deletions(words: Sequence[str], shortest: tuple[int, ...]) -> Iterator[tuple[I64, U32]]:
    """Hashes of each word's prefix less k letters, for words of `shortest[k]` letters or more."""
    codes = code_points(words, _PREFIX)
    lengths = np.count_nonzero(codes, axis=1)
    for deleted, least in enumerate(shortest):
        for gone in combinations(range(_PREFIX), deleted):
            rows = np.flatnonzero(lengths >= max(least, max(gone, default=0) + 1))
            factors = np.zeros(_PREFIX, np.uint32)
            factors[[at for at in range(_PREFIX) if at not in gone]] = _FACTORS[: _PREFIX - deleted]
            yield rows, (codes @ factors)[rows]


def letter_sets(codes: U32) -> U32:
    """A bit for each letter of a row. An edit changes two bits at most."""
    return np.asarray(np.bitwise_or.reduce((codes > 0) << codes % 32, axis=1), np.uint32)
