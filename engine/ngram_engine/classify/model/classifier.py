"""A trained classifier: weights on the n-grams of one trie for each unit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from ngram_engine.classify.answers import BLANK, Explanation, Prediction, rival_of, softmax
from ngram_engine.classify.evidence import Occurrences, credit, strongest
from ngram_engine.classify.model.familiarity import trust
from ngram_engine.classify.model.features import Features, roots_of
from ngram_engine.classify.model.sparse import Rows
from ngram_engine.classify.texts import PIECE, as_texts, canonical, cut_anywhere
from ngram_engine.runtime.arrays import F32, F64
from ngram_engine.runtime.origin import Origin
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.passages import batches
from ngram_engine.text.tokenizer import Tokens
from ngram_engine.text.vocabulary import MISSING

EXPLAINED = 1 << 18  # the characters of a text, from its start, in which evidence is looked for
_BLOCK_SCORES = 1 << 19  # texts times labels, scored at once
_MOST_EXPLAINED = 32  # texts in a part, so that a cancel is felt at once
_LEAST_TRUST = 1e-3  # keeps the labels in their order
_SHORT = 1 << 17  # characters scored at once: their nodes stay in the cache


@dataclass(frozen=True)
class UnitWeights:
    """What the words, or the characters, of a text add to each label's score.

    The sum is divided by the root of the text's length.
    """

    features: Features
    language: Rows  # by feature and label: for every occurrence
    unknown: F32  # by label: the same for every token, whatever it is
    linear: Rows  # by feature and label: once, if the text has the feature
    usual_known: F32 | None  # by label: see `familiarity`. Format 1 has none

    def scores(self, counts: Rows) -> F64:
        labels, lengths = len(self.unknown), self.features.lengths(counts)[:, None]
        scores = counts.times(self.language, labels) + lengths * self.unknown
        scores += counts.presence().times(self.linear, labels)
        scores /= roots_of(lengths)
        return scores

    def occurrences(self, tokens: Tokens, label: int, rival: int) -> Occurrences:
        """What each n-gram of a text adds to the lead of `label` over `rival`."""
        nodes = self.features.trie.lookup(tokens.ids(self.features.vocabulary))
        levels, last_tokens = np.nonzero(nodes != MISSING)
        features = nodes[levels, last_tokens] + self.features.firsts[levels]
        distinct, which, times = np.unique(features, return_inverse=True, return_counts=True)
        language, linear = (
            weights.difference(distinct, label, rival) for weights in (self.language, self.linear)
        )
        language[distinct < self.features.firsts[1]] += self.unknown[label] - self.unknown[rival]
        each = (language + linear / times) / np.sqrt(len(tokens))
        return Occurrences(last_tokens, levels + 1, each[which])


class _Piece(NamedTuple):
    """A part of a text that is too long to tokenise at once."""

    text: str
    last: bool


class _Counted(NamedTuple):
    counts: list[Rows]  # by unit
    start: str  # of the text
    last: bool

    def plus(self, later: "_Counted") -> "_Counted":
        pairs = zip(self.counts, later.counts, strict=True)
        return _Counted([Rows.stack(pair).total() for pair in pairs], self.start, later.last)


@dataclass(eq=False)
class Classifier:
    """Made by `train_classifier` or `load_classifier`. Threads may share it."""

    labels: list[str]
    units: list[UnitWeights] = field(repr=False)
    bias: F32 = field(repr=False)
    blend: dict[str, float] = field(repr=False)  # each component's weight, for people to read
    origin: Origin | None = None

    def predict(self, texts: Iterable[str], progress: Progress = silent) -> list[Prediction]:
        """Each text's label, and the probability that it is right."""
        texts = as_texts(texts)
        predictions: list[Any] = []
        for block in self.answers(texts):
            predictions += block
            progress(Step("Classifying", len(predictions), len(texts), "documents"))
        return predictions

    def probabilities(self, texts: Iterable[str], progress: Progress = silent) -> F64:
        """An array of texts by `labels`, whose rows sum to 1. A blank text's row is even."""
        return self.judge(texts, progress)[0]

    def judge(self, texts: Iterable[str], progress: Progress = silent) -> tuple[F64, Any]:
        """`probabilities`, and which of the texts are blank."""
        texts = as_texts(texts)
        found = np.full((len(texts), len(self.labels)), 1 / len(self.labels))
        blank, done = np.ones(len(texts), bool), 0
        for counts in map_parts(self._count, batches(texts, _SHORT)):
            rows = slice(done, done := done + counts[0].height)
            blank[rows] = np.diff(counts[0].bounds) == 0
            found[rows][~blank[rows]] = self._probabilities(counts)[~blank[rows]]
            progress(Step("Classifying", done, len(texts), "documents"))
        return found, blank

    def explain(self, text: str, against: str | None = None, top: int = 10) -> Explanation:
        """The n-grams that put the label ahead of `against`, or else of the runner-up."""
        (text,) = as_texts([text])
        pieces = (self._count_piece(_Piece(piece, False), True) for piece in cut_anywhere(text))
        whole = reduce(_Counted.plus, pieces)
        return self._explain(whole.counts, whole.start, against, top)

    def answers(
        self,
        texts: Iterable[str | Iterable[str]],
        explain: bool = False,
        workers: Workers | None = None,
    ) -> Iterator[Sequence[Prediction | Explanation]]:
        """Stream the answers, in order and in batches. A long text may come as its chunks."""
        held = None
        parts = self._parts(
            texts, _MOST_EXPLAINED if explain else _BLOCK_SCORES // len(self.labels)
        )
        for found in map_parts(partial(self._answer, explain), parts, workers):
            if not isinstance(found, _Counted):
                yield found
                continue
            held = held.plus(found) if held else found
            if not held.last:
                yield []  # lets the caller report progress, or cancel
                continue
            yield [self._explain(held.counts, held.start)] if explain else self._decide(held.counts)
            held = None

    def _parts(
        self, texts: Iterable[str | Iterable[str]], most: int
    ) -> Iterator[list[str] | _Piece]:
        block: list[str] = []
        room = _SHORT
        for text in texts:
            short = isinstance(text, str) and len(text) <= PIECE
            if block and (room <= 0 or len(block) >= most or not short):
                yield block
                block, room = [], _SHORT
            if isinstance(text, str) and short:
                block.append(text)
                room -= len(text) + 1
            else:
                yield from (_Piece(piece, False) for piece in cut_anywhere(text))
                yield _Piece("", True)
        if block:
            yield block

    def _answer(
        self, explain: bool, part: list[str] | _Piece
    ) -> Sequence[Prediction | Explanation] | _Counted:
        if isinstance(part, _Piece):
            return self._count_piece(part, explain)
        counts = self._count(part)
        if not explain:
            return self._decide(counts)
        each = ([rows.part(at, at + 1) for rows in counts] for at in range(len(part)))
        return [
            self._explain(rows, text[:EXPLAINED]) for rows, text in zip(each, part, strict=True)
        ]

    def _count_piece(self, piece: _Piece, explain: bool) -> _Counted:
        return _Counted(self._count([piece.text]), piece.text[: EXPLAINED * explain], piece.last)

    def _explain(
        self, counts: list[Rows], start: str, against: str | None = None, top: int = 10
    ) -> Explanation:
        if not len(counts[0].columns):
            return BLANK
        probabilities = self._probabilities(counts)[0]
        ranked = np.argsort(-probabilities, kind="stable").tolist()
        rival = rival_of(self.labels, ranked, against)
        ranking = [(self.labels[label], float(probabilities[label])) for label in ranked]
        shown, *finer = (unit.features.tokenizer.split(start) for unit in self.units)
        evidence = []
        if len(shown):
            found = self.units[0].occurrences(shown, ranked[0], rival)
            for unit, tokens in zip(self.units[1:], finer, strict=True):
                found = credit(found, shown, unit.occurrences(tokens, ranked[0], rival), tokens)
            evidence = strongest(shown, self.units[0].features.tokenizer, found, top)
        return Explanation(*ranking[0], self.labels[rival], ranking, evidence)

    def _count(self, texts: Sequence[str]) -> list[Rows]:
        texts = list(map(canonical, texts))
        return [unit.features.count(texts) for unit in self.units]

    def _probabilities(self, counts: list[Rows]) -> F64:
        scores = (unit.scores(rows) for unit, rows in zip(self.units, counts, strict=True))
        probabilities = softmax(sum(scores, self.bias.astype(np.float64)))
        best, trusted = probabilities.argmax(axis=1), np.ones(len(probabilities))
        for unit, rows in zip(self.units, counts, strict=True):
            if unit.usual_known is not None:
                known, unknown = unit.features.known_and_unknown(rows)
                trusted *= trust(unit.usual_known[best], known, unknown)
                if unit is self.units[-1]:
                    trusted[(known == 0) & (unknown > 0)] = 0
        trusted = np.maximum(trusted, _LEAST_TRUST)[:, None]
        return trusted * probabilities + (1 - trusted) / len(self.labels)

    def _decide(self, counts: list[Rows]) -> list[Prediction]:
        probabilities = self._probabilities(counts)
        blank = np.diff(counts[0].bounds) == 0
        labels = np.array(self.labels, object)[probabilities.argmax(axis=1)]
        confidences = probabilities.max(axis=1).astype(object)
        labels[blank] = confidences[blank] = None
        return list(map(Prediction, labels, confidences))
