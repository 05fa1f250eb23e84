"""Tokens as words: in lower case, and with their clitics, however they were tokenised."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import EOS, RESERVED

CLITICS = ("n't", "'s", "'m", "'d", "'re", "'ve", "'ll")
_ENDING = re.compile(r"(?<=.)['’](?:s|d|ll|ve|re)$", re.IGNORECASE)


class Words(NamedTuple):
    """Punctuation and the sentence markers are words too."""

    spellings: list[str]  # each distinct word
    types: I64  # of each word, its index in `spellings`
    first_tokens: I64  # of each word; and then the number of tokens

    @classmethod
    def of_tokens(cls, tokens: np.ndarray, spellings: list[str]) -> "Words":
        numbers: dict[str, int] = {}
        lowered = Tokenizer().normalise("\n".join(spellings)).split("\n")
        types = np.array([numbers.setdefault(word, len(numbers)) for word in lowered])[tokens]
        distinct = list(numbers)
        is_clitic = np.zeros(len(distinct), bool)
        is_clitic[[numbers[clitic] for clitic in CLITICS if clitic in numbers]] = True
        hosts = np.flatnonzero(is_clitic[types[1:]] & ~is_clitic[types[:-1]])
        pairs, which = np.unique(types[hosts] << 32 | types[hosts + 1], return_inverse=True)
        halves = ((distinct[pair >> 32], distinct[pair & 0xFFFFFFFF]) for pair in pairs.tolist())
        wholes = [
            numbers.setdefault(host + clitic, len(numbers)) if host[-1:].isalnum() else -1
            for host, clitic in halves
        ]
        joined = np.array(wholes, int)[which]
        hosts = hosts[joined >= 0]
        types[hosts] = joined[joined >= 0]
        first_tokens = np.delete(np.arange(len(types) + 1), hosts + 1)
        return cls(list(numbers), types[first_tokens[:-1]], first_tokens)

    def places_of(self, *spellings: str) -> NDArray[np.bool_]:
        """Which words are one of these."""
        wanted = [self.spellings.index(word) for word in spellings if word in self.spellings]
        return np.isin(self.types, wanted)

    def sentence_ends(self) -> I64:
        """-1, and then where each `</s>` is."""
        return np.append(-1, np.flatnonzero(self.types == self.spellings.index(RESERVED[EOS])))


def split_clitic(word: str) -> list[str]:
    """A word's tokens, as the prose tokenizer cuts them."""
    for clitic in CLITICS if "'" in word else ():
        if word.endswith(clitic) and word != clitic:
            return [word.removesuffix(clitic), clitic]
    return [word]


def without_ending(word: str) -> str:
    """`word` less an ending such as `'s`, which any word may take."""
    return word if word.isalpha() else _ENDING.sub("", word)


def is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))
