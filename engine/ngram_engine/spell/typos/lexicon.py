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
from ngram_engine.runtime.arrays import F64, I64, U8
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.spell.choices import spread
from ngram_engine.spell.typos.keys import keys_of, letter_sets, sounds
from ngram_engine.spell.typos.letters import LONGEST, code_points, letter_model, spelling_log_probs
from ngram_engine.text.vocabulary import Vocabulary


class Standing(IntEnum):
    RIGHT = 0  # never doubted
    RARE = 1  # in a large list; it is doubted, but also suggested
    ACCEPTED = 2  # never doubted, never suggested
    OBSCURE = 3  # in a large list, and hardly ever used
    HEARD = 4  # in transcripts or a model: names, slang and some misspellings
    DERIVED = 5  # put together from known parts
    UNLISTED = 6


class Entry(NamedTuple):
    word: str  # with its capitals, if it always has them
    log_prob: float
    standing: Standing


class Neighbours(NamedTuple):
    """Pairs of a string that was asked about and a known word."""

    asked: I64
    words: NDArray[np.object_]
    log_probs: F64
    sound_edits: I64


def lexicon_arrays(entries: Iterable[Entry], progress: Progress = silent) -> Arrays:
    """The words to suggest come first. Index 0 stands for any word that is not listed."""
    distinct = {entry.word.lower(): entry for entry in entries if 0 < len(entry.word) <= LONGEST}
    words = sorted(sorted(distinct), key=lambda word: distinct[word].standing)
    listed = [Entry("<unk>", -np.inf, Standing.UNLISTED), *map(distinct.__getitem__, words)]
    offered = words[: sum(entry.standing <= Standing.RARE for entry in listed)]
    progress(Step("Indexing words", 0, 3))
    sounded = sounds(offered)
    progress(Step("Indexing words", 1, 3))
    rows, keys = keys_of(offered, sounded)
    progress(Step("Indexing words", 2, 3))
    index = _distinct(keys.astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64))
    return {
        "words": _listing(["<unk>", *words]),
        "log_probs": np.array([entry.log_prob for entry in listed], np.float32),
        "standings": np.array([entry.standing for entry in listed], np.uint8),
        "offered": _listing([distinct[word].word for word in offered]),
        "sounds": _listing(sounded),
        "lengths": np.array(list(map(len, offered)), np.uint8),
        "letter_sets": letter_sets(code_points(offered)),
        "keys": (index >> np.uint64(32)).astype(np.uint32),
        "holders": index.astype(np.uint32),
        "letter_model": letter_model(offered),
    }


def _listing(words: list[str]) -> U8:
    return np.frombuffer("\n".join([*words, ""]).encode(errors="replace"), np.uint8)


def _distinct(values: np.ndarray) -> np.ndarray:
    # Several times faster than np.unique, which hashes.
    values.sort()
    return values.compress(np.append(True, values[1:] != values[:-1])[: len(values)])


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._vocabulary = Vocabulary.from_listing(arrays["words"])

    def look_up(self, words: Iterable[str]) -> tuple[U8, F64]:
        """The standing and log10 probability of words in lower case."""
        ids = self._vocabulary.encode(words)
        return self._arrays["standings"][ids], self._arrays["log_probs"][ids].astype(float)

    def as_new_words(self, words: Sequence[str]) -> F64:
        """log10 of the chance that a new word would be spelled like each of these."""
        return spelling_log_probs(self._arrays["letter_model"], words)

    @cached_property
    def _texts(self) -> list[NDArray[np.object_]]:
        """The words to suggest as they are shown, in lower case, and as they sound."""
        shown, sounded = (self._arrays[name].tobytes().decode() for name in ("offered", "sounds"))
        return [np.array(text.split("\n"), object) for text in (shown, shown.lower(), sounded)]

    def near(self, strings: Sequence[str]) -> Neighbours:
        """The words within two edits of each string, or a few more if they sound much like it."""
        shown, lowered, word_sounds = self._texts
        sounded, lengths = sounds(strings), np.array(list(map(len, strings)))
        asked, ids = self._sharing_keys(strings, sounded)
        reach = 2 + (lengths > 4) + (lengths > 8)
        differing = letter_sets(code_points(strings))[asked] ^ self._arrays["letter_sets"][ids]
        possible = np.bitwise_count(differing) <= 4
        possible &= np.abs(lengths[asked] - self._arrays["lengths"][ids]) <= reach[asked]
        asked, ids = np.divmod(_distinct(asked[possible] << 32 | ids[possible]), 1 << 32)
        edits = _edits(np.array(strings, object)[asked], lowered[ids])
        within = (edits > 0) & (edits <= reach[asked] + 1)
        asked, ids, edits = asked[within], ids[within], edits[within]
        sound_edits = _edits(np.array(sounded, object)[asked], word_sounds[ids])
        near = (edits == 1) | (edits + sound_edits <= reach[asked] + 1)
        log_probs = self._arrays["log_probs"][ids[near] + 1].astype(float)
        return Neighbours(asked[near], shown[ids[near]], log_probs, sound_edits[near])

    def _sharing_keys(self, strings: Sequence[str], sounded: list[str]) -> tuple[I64, I64]:
        rows, keys = keys_of(strings, sounded)
        order = np.argsort(keys)  # rising keys are found several times faster
        first, last = (
            np.searchsorted(self._arrays["keys"], keys[order], side) for side in ("left", "right")
        )
        holders = self._arrays["holders"][spread(first, last - first)]
        return np.repeat(rows[order], last - first), holders.astype(np.int64)


def _edits(strings: NDArray[np.object_], words: NDArray[np.object_]) -> I64:
    return np.asarray(cpdist(strings.tolist(), words.tolist(), scorer=OSA.distance), np.int64)
