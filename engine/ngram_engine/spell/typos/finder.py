"""The words of a document that no dictionary vouches for, with their candidates."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.parallel import ranges
from ngram_engine.spell.choices import Choices, bounds_of, spread
from ngram_engine.spell.document import ACRONYM, LOWER, OPENING, SHOUTED, Document
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.personal import WordList
from ngram_engine.spell.typos.dictionary import Dictionary, Shortlist
from ngram_engine.spell.typos.letters import LONGEST
from ngram_engine.spell.typos.lexicon import Standing
from ngram_engine.spell.verdicts import Verdicts

_ENGLISH = re.compile(r"[a-z]+(?:'[a-z]+)?(?:-[a-z]+(?:'[a-z]+)?)*")
_ANY_LANGUAGE = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_ROMAN = re.compile(r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_ENDING = re.compile(r"(?<=..)'(?:s|d|ll|ve|re)$")
_SHORTEST = 3
_LONGEST_ACRONYM = 6
_BATCH = 2048  # words searched for at once, to bound the memory of their pairs
# Prior log10 odds that a word of this shape is a name. Any other shape is left alone.
_NAME_ODDS = {LOWER: 0.0, OPENING: 1.0, SHOUTED: 1.0, ACRONYM: 2.0}


class Suspects(NamedTuple):
    choices: Choices
    evidence: dict[str, F64]
    unlisted: NDArray[np.bool_]  # by site: reported even if no candidate is likelier
    parts: list[tuple[int, int]]  # by site: how many characters to spare at each end


@dataclass(frozen=True)
class TypoFinder:
    dictionary: Dictionary
    personal: WordList
    context: Callable[[Document, Choices], dict[str, F64]]

    def findings(
        self, document: Document, taken: NDArray[np.bool_], threshold: float
    ) -> Iterator[tuple[int, Finding]]:
        """As `Verdicts.findings`. `taken` are the words that were reported already."""
        if suspects := self.suspects(document, taken):
            choices, evidence, unlisted, parts = suspects
            verdicts = Verdicts("typo", choices, evidence | self.context(document, choices))
            beaten = (verdicts.log_odds > threshold) & (np.diff(choices.bounds) > 1)
            yield from verdicts.findings(document, beaten | (unlisted & (threshold <= 0)), parts)

    def suspects(self, document: Document, taken: NDArray[np.bool_]) -> Suspects | None:
        spellings, types = document.words.spellings, document.words.types
        doubts = _doubtful_parts(spellings, self.dictionary, self.personal)
        sizes = np.zeros(len(spellings), int)
        sizes[list(doubts)] = [len(part) for part, _, _ in doubts.values()]
        sites = np.flatnonzero((sizes[types] > 0) & ~document.hidden & ~taken)
        shapes = document.shapes[sites]
        checked = np.isin(shapes, list(_NAME_ODDS))
        checked &= (shapes != ACRONYM) | (sizes[types[sites]] > _LONGEST_ACRONYM)
        sites, shapes = sites[checked], shapes[checked]
        if not len(sites):
            return None
        by_site = [doubts[type_] for type_ in types[sites].tolist()]
        numbers: dict[str, int] = {}
        which = np.array([numbers.setdefault(part, len(numbers)) for part, _, _ in by_site])
        shortlist, standings = _shortlist(list(numbers), self.dictionary)
        counts = np.diff(shortlist.bounds)[which]
        rows = spread(shortlist.bounds[which], counts)
        choices = Choices(sites, sites + 1, bounds_of(counts), rows, shortlist.words)
        frequency = shortlist.frequency[rows]
        frequency[choices.bounds[:-1]] += [_NAME_ODDS[shape] for shape in shapes.tolist()]
        evidence = {"frequency": frequency, "typing": shortlist.typing[rows]}
        unlisted = (standings[which] == Standing.UNLISTED) & (shapes == LOWER)
        parts = [(head, tail) for _, head, tail in by_site]
        return Suspects(choices, evidence, unlisted & self.dictionary.english, parts)


def _shortlist(words: list[str], dictionary: Dictionary) -> tuple[Shortlist, np.ndarray]:
    batches = [dictionary.shortlist(words[a:b]) for a, b in ranges(len(words), _BATCH)]
    lists = [shortlist for shortlist, _ in batches]
    joined = Shortlist(
        bounds_of(np.concatenate([np.diff(each.bounds) for each in lists])),
        [word for each in lists for word in each.words],
        np.concatenate([each.frequency for each in lists]),
        np.concatenate([each.typing for each in lists]),
    )
    return joined, np.concatenate([standings for _, standings in batches])


def _doubtful_parts(
    spellings: list[str], dictionary: Dictionary, personal: WordList
) -> dict[int, tuple[str, int, int]]:
    """By type: its first doubtful part, between hyphens and before `'s`, and its margins."""
    is_word = (_ENGLISH if dictionary.english else _ANY_LANGUAGE).fullmatch
    parts = []
    for type_ in np.flatnonzero(dictionary.look_up(spellings)[0] != Standing.RIGHT).tolist():
        word = spellings[type_]
        if is_word(word) and word not in personal:
            head = 0
            for part in (_ENDING.sub("", word) if "'" in word else word).split("-"):
                if _SHORTEST <= len(part) <= LONGEST and not _ROMAN.fullmatch(part):
                    parts.append((type_, (part, head, len(word) - head - len(part))))
                head += len(part) + 1
    standings, _ = dictionary.look_up([part for _, (part, _, _) in parts])
    doubted = reversed(np.flatnonzero(standings != Standing.RIGHT).tolist())
    return dict(parts[at] for at in doubted if parts[at][1][0] not in personal)
