"""Pieces of text as a run of words, each of which knows its place in its file."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import F64, I64, U8, U32
from ngram_engine.spell.documents.pieces import Piece
from ngram_engine.spell.documents.prose import Prose
from ngram_engine.spell.documents.words import Words, without_ending
from ngram_engine.spell.markup.roles import BREAK
from ngram_engine.text import character_classes
from ngram_engine.text.spans import OPEN
from ngram_engine.text.tokenizer import Tokenizer

# How a word is written. A name has a capital that neither the sentence nor shouting explains.
LOWER, OPENING, NAME, SHOUTED, ACRONYM, MIXED = range(6)


class Whereabouts(NamedTuple):
    piece: int
    line: int
    column: int
    sentence: int  # within the piece
    token: int
    start: int  # within the piece
    end: int
    word: str  # as a reader sees it


class TextBatch:
    def __init__(self, pieces: list[Piece], tokenizer: Tokenizer) -> None:
        self.pieces = pieces
        self._piece_starts = np.array([0, *accumulate(len(piece.text) + 1 for piece in pieces)])
        self._source = "\n".join(piece.unescaped for piece in pieces)
        roles = bytes([BREAK]).join(piece.roles for piece in pieces) if pieces[0].roles else b""
        self._prose = Prose(self._source, roles)
        self.tokens = tokenizer.split(self._prose.text, stream=pieces[0].stream)
        self.words = Words.of_tokens(self.tokens.indices, self.tokens.type_words())
        self.hidden = self._hidden()
        self.spelled: dict[object, tuple[U32, I64]] = {}  # for each `Speller` to keep its work in
        self._opens = np.flatnonzero(self.tokens.indices == OPEN)
        starts = self.tokens.character_offsets(self.tokens.starts[self._opens])
        # Piece i holds the sentences from sentence_bounds[i] up to the next.
        self.sentence_bounds = np.searchsorted(starts, self._prose.text_offsets(self._piece_starts))

    def _hidden(self) -> NDArray[np.bool_]:
        """Which words are code, addresses and the like."""
        starts, stops = self._spans(np.arange(len(self.words.types)))
        running = np.cumsum(np.append(False, self._prose.hidden), dtype=np.int32)
        return np.asarray(running[stops] > running[starts])

    def _spans(self, starts: I64, stops: I64 | None = None) -> tuple[I64, I64]:
        """Where words, or runs of words, begin and end in the prose."""
        tokens, first_tokens = self.tokens, self.words.first_tokens
        first, last = first_tokens[starts], first_tokens[starts + 1 if stops is None else stops] - 1
        in_bytes = np.stack([tokens.starts[first], tokens.stops[last]])
        begins, ends = tokens.character_offsets(in_bytes)
        return begins, ends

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
        starts, stops = self._spans(words)
        firsts, lasts = (self._prose.source_offsets(each).tolist() for each in (starts, stops - 1))
        source, spans = self._source, zip(firsts, lasts, strict=True)
        around = (source[a - 1 : a] + source[b + 1 : b + 2] for a, b in spans)
        return np.fromiter((marks in ('""', "''", "**") for marks in around), bool)

    def share_of_capitals(self, words: I64) -> F64:
        """Among the words of each one's sentence. It is high in a heading."""
        ends = self.words.sentence_ends()
        capitals = np.diff(np.append(0, np.cumsum(self.shapes != LOWER))[ends + 1])
        shares = capitals / np.maximum(np.diff(ends) - 2, 1)
        return np.asarray(shares[np.searchsorted(ends, words) - 1])

    def caseless(self, words: I64) -> NDArray[np.bool_]:
        """Which of these words are in a text that has lost its capitals, and so hides its names."""
        return np.array([piece.caseless for piece in self.pieces])[self._owners(words)]

    @cached_property
    def code_words(self) -> set[str]:
        """The runs of letters in the code, paths and identifiers, in lower case."""
        return self._prose.code_words()

    def _owners(self, words: I64) -> I64:
        starts = self._prose.source_offsets(self._spans(words)[0])
        return np.searchsorted(self._piece_starts, starts, "right") - 1

    def words_at(self, sentences: I64, tokens: I64) -> I64:
        """The words at those locations that lie in this document."""
        inside = (sentences >= 0) & (sentences < len(self._opens))
        sentences, tokens = sentences[inside], tokens[inside]
        at = self._opens[sentences] + tokens
        closes = np.append(self._opens[1:], len(self.tokens))[sentences] - 1
        at = at[(tokens > 0) & (at < closes)]
        return np.asarray(np.searchsorted(self.words.first_tokens, at, "right") - 1)

    def places(
        self, starts: I64, stops: I64, parts: list[int] | None = None
    ) -> Iterator[Whereabouts]:
        """Where each run of words is, or that one of its `parts` between hyphens."""
        first, owners = self.words.first_tokens[starts], self._owners(starts)
        sentences = np.searchsorted(self._opens, first, "right") - 1
        columns = (
            owners,
            self._piece_starts[owners],
            sentences - self.sentence_bounds[owners],
            first - self._opens[sentences],
            *self._spans(starts, stops),
        )
        current, text, seen, line, line_start = -1, "", 0, 0, 0
        for number, row in enumerate(np.column_stack(columns).tolist()):
            owner, piece_start, sentence, token, start, end = row
            word = self._prose.text[start:end]
            if parts and not word.isalpha():
                *before, word = without_ending(word).split("-")[: parts[number] + 1]
                start += sum(len(part) + 1 for part in before)
            start, end = self._prose.source_span(start, start + len(word))
            start, end = start - piece_start, end - piece_start
            if owner != current:
                piece = self.pieces[current := owner]
                text, seen, line, line_start = piece.text, 0, piece.line, 1 - piece.column
            if breaks := text.count("\n", seen, start):
                line, line_start = line + breaks, text.rfind("\n", seen, start) + 1
            seen = start
            column = start - line_start + 1
            yield Whereabouts(
                owner, line, column, sentence, token, start, end, " ".join(word.split())
            )
