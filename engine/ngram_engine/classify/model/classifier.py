"""A trained classifier: weights on the n-grams of one trie for each unit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ngram_engine.classify.answers import BLANK, Explanation, Prediction, rival_of
from ngram_engine.classify.evidence import credit, strongest
from ngram_engine.classify.model.confidence import to_probabilities
from ngram_engine.classify.model.features import Matches
from ngram_engine.classify.model.short_text import ShortTextScorer
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.texts import PIECE, as_texts, canonical, cut_anywhere
from ngram_engine.runtime.arrays import F32, F64
from ngram_engine.runtime.origin import Origin
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.short_text import SHORT

Result = TypeVar("Result")

EXPLAINED = 1 << 18  # the characters of a text, from its start, in which evidence is looked for
_BLOCK = 1 << 17  # characters scored at once
_BLOCK_SCORES = 1 << 19  # texts times labels, scored at once
_MOST_EXPLAINED = 32  # texts in a part, so that a cancel is felt at once
_MARKERS = 2  # the tokens of a blank text


class _Piece(NamedTuple):
    """A part of a text that is too long to tokenise at once."""

    text: str
    last: bool


class _Read(NamedTuple):
    """What the units found in some texts, or in the pieces of one text so far."""

    matches: list[Matches]  # by unit
    openings: list[str]  # the start of each text
    whole: bool = True

    def plus(self, later: "_Read") -> "_Read":
        return _Read(
            list(map(Matches.plus, self.matches, later.matches)), self.openings, later.whole
        )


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
        if len(texts) == 1 and len(texts[0]) < SHORT:
            return [self._predict_short(texts[0])]
        predictions: list[Prediction] = []
        for block in self._stream(texts, self._decide):
            predictions += block or []
            progress(Step("Classifying", len(predictions), len(texts), "documents"))
        return predictions

    def probabilities(self, texts: Iterable[str], progress: Progress = silent) -> F64:
        """An array of texts by `labels`, whose rows sum to 1. A blank text's row is even."""
        return self.judge(texts, progress)[0]

    def judge(self, texts: Iterable[str], progress: Progress = silent) -> tuple[F64, np.ndarray]:
        """`probabilities`, and which of the texts are blank."""
        texts = as_texts(texts)
        found, blank = np.empty((len(texts), len(self.labels))), np.empty(len(texts), bool)
        done = 0
        for block in self._stream(texts, self._judge):
            if block:
                rows = slice(done, done + len(block[0]))
                (found[rows], blank[rows]), done = block, rows.stop
            progress(Step("Classifying", done, len(texts), "documents"))
        return found, blank

    def explain(self, text: str, against: str | None = None, top: int = 10) -> Explanation:
        """The n-grams that put the label ahead of `against`, or else of the runner-up."""
        pieces = (self._read([piece]) for piece in cut_anywhere(as_texts([text])[0]))
        return self._explain(reduce(_Read.plus, pieces), against, top)[0]

    def answers(
        self,
        texts: Iterable[str | Iterable[str]],
        explain: bool = False,
        workers: Workers | None = None,
    ) -> Iterator[Sequence[Prediction | Explanation]]:
        """Stream the answers, in order and in batches. A long text may come as its chunks."""
        if explain:
            return (b or [] for b in self._stream(texts, self._explain, workers, _MOST_EXPLAINED))
        return (block or [] for block in self._stream(texts, self._decide, workers))

    def _stream(
        self,
        texts: Iterable[str | Iterable[str]],
        conclude: Callable[[_Read], Result],
        workers: Workers | None = None,
        most: int | None = None,
    ) -> Iterator[Result | None]:
        """Conclude on each block. None comes during a long text, so that the caller can cancel."""
        parts = _parts(texts, most or _BLOCK_SCORES // len(self.labels))
        held = None
        for found in map_parts(partial(self._work_on, conclude), parts, workers):
            if not isinstance(found, _Read):
                yield found
            elif (held := held.plus(found) if held else found).whole:
                yield conclude(held)
                held = None
            else:
                yield None

    def _work_on(
        self, conclude: Callable[[_Read], Result], part: list[str] | _Piece
    ) -> Result | _Read:
        if isinstance(part, _Piece):
            return self._read([part.text])._replace(whole=part.last)
        return conclude(self._read(part))

    def _read(self, texts: list[str]) -> _Read:
        alike = list(map(canonical, texts))
        matches = [unit.features.match(alike) for unit in self.units]
        return _Read(matches, [text[:EXPLAINED] for text in texts])

    def _judge(self, read: _Read) -> tuple[F64, np.ndarray]:
        scores = np.tile(self._bias_row, (len(read.openings), 1))
        for unit, matches in zip(self.units, read.matches, strict=True):
            unit.add_scores(matches.longest, scores)
        letters = np.hstack([matches.letters for matches in read.matches])
        to_probabilities(scores, letters, self._usual_known)
        blank = np.diff(read.matches[0].longest.bounds) == 0
        scores[blank] = 1 / len(self.labels)
        return scores, blank

    def _decide(self, read: _Read) -> list[Prediction]:
        probabilities, blank = self._judge(read)
        labels = np.array(self.labels, object)[probabilities.argmax(axis=1)]
        confidences = probabilities.max(axis=1).astype(object)
        labels[blank] = confidences[blank] = None
        return list(map(Prediction, labels, confidences))

    def _predict_short(self, text: str) -> Prediction:
        text, scores = canonical(text), self._bias_row.copy()
        letters = np.empty((1, 2 * len(self.units)), np.int64)
        for scorer in self._short_scorers:
            if scorer.add_scores(text, scores, letters) <= _MARKERS:
                return Prediction(None, None)
        to_probabilities(scores, letters, self._usual_known)
        best = scores.argmax()
        return Prediction(self.labels[best], scores.item(best))

    def _explain(self, read: _Read, against: str | None = None, top: int = 10) -> list[Explanation]:
        judged = zip(read.openings, *self._judge(read), strict=True)
        return [
            BLANK if blank else self._explain_one(opening, probabilities, against, top)
            for opening, probabilities, blank in judged
        ]

    def _explain_one(self, text: str, shares: F64, against: str | None, top: int) -> Explanation:
        ranked = np.argsort(-shares, kind="stable").tolist()
        rival = rival_of(self.labels, ranked, against)
        ranking = [(self.labels[label], float(shares[label])) for label in ranked]
        shown, *finer = (unit.features.tokenizer.split(text) for unit in self.units)
        evidence = []
        if len(shown):
            found = self.units[0].occurrences(shown, ranked[0], rival)
            for unit, tokens in zip(self.units[1:], finer, strict=True):
                found = credit(found, shown, unit.occurrences(tokens, ranked[0], rival), tokens)
            evidence = strongest(shown, self.units[0].features.tokenizer, found, top)
        return Explanation(*ranking[0], self.labels[rival], ranking, evidence)

    @cached_property
    def _bias_row(self) -> F64:
        return self.bias.astype(np.float64)[None]

    @cached_property
    def _usual_known(self) -> F32:
        shares = [unit.usual_known for unit in self.units if unit.usual_known is not None]
        return np.array(shares, np.float32).reshape(-1, len(self.labels))

    @cached_property
    def _short_scorers(self) -> list[ShortTextScorer]:
        return [ShortTextScorer(unit, number) for number, unit in enumerate(self.units)]

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


def _parts(texts: Iterable[str | Iterable[str]], most: int) -> Iterator[list[str] | _Piece]:
    """Blocks of up to `most` short texts, and the pieces of long ones."""
    block: list[str] = []
    room = _BLOCK
    for text in texts:
        short = isinstance(text, str) and len(text) <= PIECE
        if block and (room <= 0 or len(block) >= most or not short):
            yield block
            block, room = [], _BLOCK
        if isinstance(text, str) and short:
            block.append(text)
            room -= len(text) + 1
        else:
            yield from (_Piece(piece, False) for piece in cut_anywhere(text))
            yield _Piece("", True)
    if block:
        yield block
