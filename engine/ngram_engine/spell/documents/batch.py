"""Pieces of text as a run of words, each of which knows its place in its file."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64, U8, U32
from ngram_engine.spell.documents.pieces import Piece
from ngram_engine.spell.documents.words import Words, without_ending
from ngram_engine.text import character_classes
from ngram_engine.text.spans import OPEN
from ngram_engine.text.tokenizer import Tokenizer

# How a word is written. A name has a capital that neither the sentence nor shouting explains.
LOWER, OPENING, NAME, SHOUTED, ACRONYM, MIXED = range(6)


class Place(NamedTuple):
    piece: int
    line: int
    column: int
    sentence: int  # within the piece
    token: int
    start: int  # within the piece
    end: int
    word: str  # as a reader sees it


class Batch:
    def __init__(self, pieces: list[Piece], tokenizer: Tokenizer) -> None:
        self.pieces = pieces
        self._piece_starts = np.array([0, *accumulate(len(piece.prose) + 1 for piece in pieces)])
        text = "\n".join(piece.prose for piece in pieces)
        self.tokens = tokenizer.split(text, stream=pieces[0].stream)
        self.words = Words.of_tokens(self.tokens.indices, self.tokens.type_words())
        self.hidden = self._hidden()
        self.spelled: dict[object, tuple[U32, I64]] = {}  # for each `Speller` to keep its work in
        self._opens = np.flatnonzero(self.tokens.indices == OPEN)
        starts = self.tokens.character_offsets(self.tokens.starts[self._opens])
        # Piece i holds the sentences from sentence_bounds[i] up to the next.
        self.sentence_bounds = np.searchsorted(starts, self._piece_starts)

    def _hidden(self) -> NDArray[np.bool_]:
        """Which words are code, addresses and the like."""
        spans = [
            (start + at, stop + at)
            for piece, at in zip(self.pieces, self._piece_starts.tolist(), strict=False)
            for start, stop in piece.hidden
        ]
        if not spans:
            return np.zeros(len(self.words.types), bool)
        first = self.words.first_tokens[:-1]
        starts = self.tokens.character_offsets(self.tokens.starts[first])
        begun, ended = (np.searchsorted(s, starts, "right") for s in np.sort(np.array(spans).T))
        return np.asarray((begun > ended) & (self.tokens.indices[first] >= 0))

    @cached_property
    def shapes(self) -> U8:
        """`LOWER`, `OPENING` and so on, for each word."""
        classes = character_classes.classify(self.tokens.data)
        first = self.words.first_tokens[:-1]
        starts, stops = self.tokens.starts[first], self.tokens.stops[first]
        capitals, small = (
            (running := np.cumsum(np.append(False, classes == kind), dtype=np.int32))[stops]
            - running[starts]
            for kind in (character_classes.UPPER, character_classes.LOWER)
        )
        # A sentence, a quotation, a cell or what follows a colon may open with a capital.
        before = self.tokens.data[np.roll(starts, 1)]
        opens = np.roll(self.tokens.indices[first] == OPEN, 1) | np.isin(before, list(b':|"'))
        lettered = np.flatnonzero(capitals + small)
        opening = np.zeros(len(first), bool)
        opening[lettered] = np.diff(np.cumsum(opens)[lettered], prepend=0) > 0
        loud = (small == 0) & (capitals > 1)
        among = np.pad(loud[lettered], 1)
        shouted = np.zeros(len(first), bool)
        shouted[lettered] = among[1:-1] & (among[:-2] | among[2:])
        initial = classes[starts] == character_classes.UPPER
        # `Anglo-Saxon` is a name, where `camelCase` is mixed.
        conditions = [capitals == 0, shouted, loud, ~initial, opening & (capitals == 1)]
        shapes = np.select(conditions, [LOWER, SHOUTED, ACRONYM, MIXED, OPENING], NAME)
        return shapes.astype(np.uint8)

    def is_clipped(self, words: I64) -> NDArray[np.bool_]:
        """Which of these words have an apostrophe for their last letter, as `goin'` has."""
        stops = self.tokens.stops[self.words.first_tokens[words + 1] - 1].astype(int)
        ends = self.tokens.data[stops[:, None] + np.arange(-2, 3)]
        straight, curly = (list(f"in{mark}".encode()) for mark in "'’")
        return np.asarray((ends[:, :3] == straight).all(1) | (ends == curly).all(1))

    def is_set_off(self, words: I64) -> NDArray[np.bool_]:
        """Which of these words stand alone between straight quotation marks or asterisks."""
        tokens = self.words.first_tokens[words]
        before = self.tokens.data[self.tokens.starts[tokens].astype(int) - 1]
        after = self.tokens.data[self.tokens.stops[tokens]]
        return np.asarray((before == after) & np.isin(before, list(b"\"'*")))

    def caseless(self, words: I64) -> NDArray[np.bool_]:
        """Which of these words are in a text that has lost its capitals, and so hides its names."""
        return np.array([piece.caseless for piece in self.pieces])[self._owners(words)]

    def is_in_code(self, words: I64, spellings: Iterable[str]) -> NDArray[np.bool_]:
        """Which of these words their piece also has in its code, paths or identifiers."""

        @cache
        def names(owner: int) -> set[str]:
            piece = self.pieces[owner]
            code = " ".join(piece.prose[start:stop] for start, stop in piece.hidden)
            return set(re.findall("[a-z]+", code.lower()))

        pairs = zip(spellings, self._owners(words).tolist(), strict=True)
        return np.fromiter((word in names(owner) for word, owner in pairs), bool)

    @cached_property
    def code_words(self) -> set[str]:
        """The runs of letters in the code, paths and identifiers, in lower case."""
        code = " ".join(p.prose[start:stop] for p in self.pieces for start, stop in p.hidden)
        return set(re.findall("[a-z]+", code.lower()))

    def _owners(self, words: I64) -> I64:
        starts = self.tokens.character_offsets(self.tokens.starts[self.words.first_tokens[words]])
        return np.searchsorted(self._piece_starts, starts, "right") - 1

    def words_at(self, sentences: I64, tokens: I64) -> I64:
        """The words at those locations that lie in this document."""
        inside = (sentences >= 0) & (sentences < len(self._opens))
        sentences, tokens = sentences[inside], tokens[inside]
        at = self._opens[sentences] + tokens
        closes = np.append(self._opens[1:], len(self.tokens))[sentences] - 1
        at = at[(tokens > 0) & (at < closes)]
        return np.asarray(np.searchsorted(self.words.first_tokens, at, "right") - 1)

    def places(self, starts: I64, stops: I64, parts: list[int] | None = None) -> Iterator[Place]:
        """Where each run of words is, or that one of its `parts` between hyphens."""
        first, last = self.words.first_tokens[starts], self.words.first_tokens[stops] - 1
        begins = self.tokens.character_offsets(self.tokens.starts[first])
        ends = self.tokens.character_offsets(self.tokens.stops[last])
        owners = np.searchsorted(self._piece_starts, begins, "right") - 1
        sentences = np.searchsorted(self._opens, first, "right") - 1
        columns = (
            owners,
            sentences - self.sentence_bounds[owners],
            first - self._opens[sentences],
            begins - self._piece_starts[owners],
            ends - self._piece_starts[owners],
        )
        current, text, seen, line, line_start = -1, "", 0, 0, 0
        for number, row in enumerate(np.column_stack(columns).tolist()):
            owner, sentence, token, start, end = row
            word = self.pieces[owner].prose[start:end]
            if parts and not word.isalpha():
                *before, word = without_ending(word).split("-")[: parts[number] + 1]
                start += sum(len(part) + 1 for part in before)
                end = start + len(word)
            if owner != current:
                piece = self.pieces[current := owner]
                text, seen, line, line_start = piece.text, 0, piece.line, 1 - piece.column
            if breaks := text.count("\n", seen, start):
                line, line_start = line + breaks, text.rfind("\n", seen, start) + 1
            seen = start
            column = start - line_start + 1
            yield Place(owner, line, column, sentence, token, start, end, " ".join(word.split()))
