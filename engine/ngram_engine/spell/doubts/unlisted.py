"""The words of a text that no dictionary vouches for: how the text uses them, and what is near."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.documents.batch import ACRONYM, LOWER, MIXED, NAME, SHOUTED, TextBatch
from ngram_engine.spell.documents.words import without_ending
from ngram_engine.spell.lexicon.compounds import PREFIXES
from ngram_engine.spell.lexicon.dictionary import NEVER_MET, Dictionary
from ngram_engine.spell.lexicon.known_words import Lexicon, ListedWord, Standing, lexicon_arrays
from ngram_engine.spell.lexicon.letters import LONGEST
from ngram_engine.spell.scoring.patterns import PatternCounts
from ngram_engine.spell.word_list import WordList

_ENGLISH = re.compile(r"[a-z]+(?:'[a-z]+)?(?:-[a-z]+(?:'[a-z]+)?)*")
_ANY_LANGUAGE = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_ROMAN = re.compile(r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_ISE = re.compile(r"(?m)(?<=...[^aeiousw]i)s(?=(?:e[drs]?|ers|ing|ations?|able)$)")
_SHORTEST = 2
_LONGEST_ACRONYM = 5
_MOST_COPIES = 3  # of a sentence, that count as uses of its words
_TERM_USES = 4  # from here on, a word is offered as what others may have meant
_BEYOND_DOUBT = 40  # uses
_MOST_SAY, _HALF_SAY = 0.7, 50_000  # the text's share in a word's frequency, and words for half


class UnlistedSites(NamedTuple):
    sites: I64  # in a batch's words
    which: I64  # by site: its word's number
    parts: I64  # by site: which of its parts between hyphens that is


class UnlistedWords:
    """Each is numbered, and searched for once however many batches have it."""

    def __init__(
        self,
        batches: Sequence[TextBatch],
        counts: PatternCounts,
        dictionary: Dictionary,
        personal: WordList,
    ) -> None:
        numbers: dict[str, int] = {}
        found = []
        for spellings, each in map_parts(partial(_occurrences, dictionary, personal), batches):
            renumbered = np.array(
                [numbers.setdefault(word, len(numbers)) for word in spellings], int
            )
            found.append(each._replace(which=renumbered[each.which]))
        pairs = list(zip(batches, found, strict=True))
        shapes = np.concatenate([batch.shapes[each.sites] for batch, each in pairs])
        fresh = np.concatenate([counts.is_counted(batch)[each.sites] for batch, each in pairs])
        tally = partial(
            np.bincount, np.concatenate([each.which for each in found]), minlength=len(numbers)
        )
        every = tally()
        uses = np.clip(_MOST_COPIES * (tally(fresh) - 1) + 1, 1, every)
        named, lower = tally(shapes == NAME) / every, tally(shapes == LOWER) / every
        checked = np.isin(shapes, (ACRONYM, SHOUTED, MIXED), invert=True)
        long = np.fromiter(map(len, numbers), int) > _LONGEST_ACRONYM
        doubted = (uses < _BEYOND_DOUBT) & (
            (tally(checked) > 0) | long & (tally(shapes != MIXED) > 0)
        )

        words = np.array(list(numbers), object)
        doubted &= ~_is_british(list(numbers), counts, dictionary)
        renumbered = bounds_of(doubted)
        self.uses, self.named, self.lower = uses[doubted], named[doubted], lower[doubted]
        self._occurrences = {}
        for batch, (sites, which, parts) in pairs:
            shapes = batch.shapes[sites]
            kept = doubted[which] & (shapes != MIXED)
            kept &= long[which] | np.isin(shapes, (ACRONYM, SHOUTED), invert=True)
            self._occurrences[batch] = UnlistedSites(
                sites[kept], renumbered[which[kept]], parts[kept]
            )
        terms = [
            ListedWord(word.title() if share > 0.5 else word, NEVER_MET, Standing.RARE)
            for word, share in zip(
                words[uses >= _TERM_USES], named[uses >= _TERM_USES], strict=True
            )
        ]
        offered = [Lexicon(lexicon_arrays(terms))] if terms else []
        self.readings = dictionary.read(list(words[doubted]), offered, partial(_as_used, counts))

    def in_batch(self, batch: TextBatch) -> UnlistedSites:
        return self._occurrences[batch]


def _is_british(words: list[str], counts: PatternCounts, dictionary: Dictionary) -> np.ndarray:
    """Which are the -ise form of a rare word or a term in -ize."""
    american = _ISE.sub("z", "\n".join(words)).split("\n")[: len(words)]
    known = (dictionary.look_up(american)[0] <= Standing.OBSCURE) | (counts.uses(american) > 0)
    return np.asarray(known & (np.array(american, object) != np.array(words, object)))


def _as_used(counts: PatternCounts, words: Sequence[str], log_probs: F64) -> F64:
    """Frequencies in English, mixed with those in the text."""
    say = _MOST_SAY * counts.size / (counts.size + _HALF_SAY)
    return np.log10((1 - say) * 10**log_probs + say * counts.uses(words) / counts.size)


def _occurrences(
    dictionary: Dictionary, personal: WordList, batch: TextBatch
) -> tuple[list[str], UnlistedSites]:
    types = batch.words.types
    doubtful = _doubtful_parts(batch.words.spellings, dictionary, personal)
    numbers = np.full(len(batch.words.spellings), -1)
    numbers[list(doubtful)] = np.arange(len(doubtful))
    sites = np.flatnonzero((numbers[types] >= 0) & ~batch.hidden)
    sites = sites[~batch.is_clipped(sites)]
    used, which = np.unique(numbers[types[sites]], return_inverse=True)
    found = list(doubtful.values())
    parts = np.array([found[number][1] for number in used.tolist()], int)
    return [found[number][0] for number in used.tolist()], UnlistedSites(sites, which, parts[which])


def _doubtful_parts(
    spellings: list[str], dictionary: Dictionary, personal: WordList
) -> dict[int, tuple[str, int]]:
    """By type: its first doubtful part, between hyphens and before `'s`, and that part's number."""
    is_word = (_ENGLISH if dictionary.english else _ANY_LANGUAGE).fullmatch
    parts = []
    for type_ in np.flatnonzero(dictionary.look_up(spellings)[0] != Standing.RIGHT).tolist():
        word = spellings[type_]
        if is_word(word) and word not in personal:
            for number, part in enumerate(without_ending(word).split("-")):
                sized = _SHORTEST <= len(part) <= LONGEST
                if sized and part not in PREFIXES and not _ROMAN.fullmatch(part):
                    parts.append((type_, (part, number)))
    standings, _ = dictionary.look_up([part for _, (part, _) in parts])
    doubted = reversed(np.flatnonzero(standings != Standing.RIGHT).tolist())
    return dict(parts[at] for at in doubted if parts[at][1][0] not in personal)
