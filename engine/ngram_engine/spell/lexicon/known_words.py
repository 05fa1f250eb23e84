"""Known words, how common and how trusted each is, and which of them are near a string."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from ngram_engine.runtime.array_file import Arrays
from ngram_engine.runtime.arrays import F64, I64, U8, U32
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.runs import spread
from ngram_engine.spell.lexicon.index import index_arrays, promising
from ngram_engine.spell.lexicon.keys import sounds
from ngram_engine.spell.lexicon.letters import LONGEST, letter_model, spelling_log_probs
from ngram_engine.text.vocabulary import Vocabulary


class Standing(IntEnum):
    RIGHT = 0  # never doubted
    RARE = 1  # in a large list; it is doubted, but also suggested
    ACCEPTED = 2  # never doubted, never suggested
    OBSCURE = 3  # in a large list, and hardly ever used
    HEARD = 4  # in transcripts or a model: names, slang and some misspellings
    DERIVED = 5  # put together from known parts
    UNLISTED = 6


_NEVER_DOUBTED = Standing.RIGHT, Standing.ACCEPTED


class ListedWord(NamedTuple):
    word: str  # with its capitals, if it always has them
    log_prob: float
    standing: Standing


class Neighbours(NamedTuple):
    """Pairs of a string that was asked about and a known word."""

    asked: I64
    words: NDArray[np.object_]
    log_probs: np.ndarray
    edits: I64  # 0 for a reading as two words
    sound_edits: I64

    def take(self, rows: I64) -> "Neighbours":
        return Neighbours._make(column[rows] for column in self)


def lexicon_arrays(entries: Iterable[ListedWord], progress: Progress = silent) -> Arrays:
    """The words to suggest come first. Index 0 stands for any word that is not listed."""
    distinct = {entry.word.lower(): entry for entry in entries if 0 < len(entry.word) <= LONGEST}
    words = sorted(sorted(distinct), key=lambda word: distinct[word].standing)
    listed = [ListedWord("<unk>", -np.inf, Standing.UNLISTED), *map(distinct.__getitem__, words)]
    offered = words[: sum(entry.standing <= Standing.RARE for entry in listed)]
    progress(Step("Indexing words", 0, 2))
    sounded = sounds(offered)
    progress(Step("Indexing words", 1, 2))
    return {
        "words": _listing(["<unk>", *words]),
        "log_probs": np.array([entry.log_prob for entry in listed], np.float32),
        "standings": np.array([entry.standing for entry in listed], np.uint8),
        "offered": _listing([distinct[word].word for word in offered]),
        "sounds": _listing(sounded),
        **index_arrays(offered, sounded),
        "letter_model": letter_model(offered),
    }


def _listing(words: list[str]) -> U8:
    return np.frombuffer("\n".join([*words, ""]).encode(errors="replace"), np.uint8)


class _Listing:
    """Lines of UTF-8, decoded only when they are asked for."""

    def __init__(self, data: U8) -> None:
        self._data, self._starts = data, np.append(0, np.flatnonzero(data == ord("\n")) + 1)

    def text(self, numbers: I64) -> str:
        starts = self._starts[numbers]
        return self._data[spread(starts, self._starts[numbers + 1] - starts)].tobytes().decode()

    def lines(self, numbers: I64) -> list[str]:
        return self.text(numbers).split("\n")[:-1]


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self.log_probs = arrays, arrays["log_probs"]
        self._vocabulary = Vocabulary.from_listing(arrays["words"])

    def look_up(self, words: Iterable[str]) -> tuple[U8, F64]:
        """The standing and log10 probability of words in lower case."""
        ids = self._vocabulary.encode(words)
        return self._arrays["standings"][ids], self._arrays["log_probs"][ids].astype(float)

    def ids(self, words: Iterable[str]) -> U32:
        """Of words in lower case; 0 for one that is not listed."""
        return self._vocabulary.encode(words)

    def words(self, ids: U32) -> list[str]:
        return list(map(self._vocabulary.word, ids.tolist()))

    def all_words(self) -> list[str]:
        return self._vocabulary.words()

    def right_words(self) -> tuple[dict[str, float], dict[str, float]]:
        """The log10 probabilities of single words: all that are right, and those to suggest."""
        words, shown = (
            self._vocabulary.words(),
            set(self._arrays["offered"].tobytes().decode().split("\n")),
        )
        rows = zip(words, self.log_probs.tolist(), self._arrays["standings"].tolist(), strict=True)
        right = {w: p for w, p, standing in rows if standing in _NEVER_DOUBTED and " " not in w}
        return right, {word: right[word] for word in right if word in shown or word == "i"}

    def as_new_words(self, words: Sequence[str]) -> F64:
        """log10 of the chance that a new word would be spelled like each of these."""
        return spelling_log_probs(self._arrays["letter_model"], words)

    @cached_property
    def _listings(self) -> list[_Listing]:
        """The words to suggest as they are shown, and as they sound."""
        return [_Listing(self._arrays[name]) for name in ("offered", "sounds")]

    def near(self, strings: Sequence[str]) -> Neighbours:
        """The words within two edits of each string, or a few more if they sound much like it."""
        shown, word_sounds = self._listings
        sounded, lengths = sounds(strings), np.array(list(map(len, strings)))
        log_probs = self.log_probs[1:]
        asked, ids = promising(self._arrays, log_probs, strings, sounded)
        reach = 3 + (lengths > 4) + (lengths > 8)
        apart = edits(
            np.array(strings, object)[asked].tolist(), shown.text(ids).lower().split("\n")[:-1]
        )
        within = (apart > 0) & (apart <= reach[asked])
        asked, ids, apart = asked[within], ids[within], apart[within]
        sound_edits = edits(np.array(sounded, object)[asked].tolist(), word_sounds.lines(ids))
        near = (apart == 1) | (apart + sound_edits <= reach[asked])
        words = np.array(shown.lines(ids[near]), object)
        return Neighbours(asked[near], words, log_probs[ids[near]], apart[near], sound_edits[near])


def edits(strings: list[str], others: list[str]) -> I64:
    """How many letters must be changed, added, dropped or swapped, pair by pair."""
    return np.asarray(cpdist(strings, others, scorer=OSA.distance), np.int64)
