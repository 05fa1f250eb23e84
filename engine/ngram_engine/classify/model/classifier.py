"""A trained classifier: weights on the n-grams of one trie for each unit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ngram_engine.classify.answers import BLANK, Evidence, Explanation, Prediction, rival_of
from ngram_engine.classify.evidence import credit, strongest
from ngram_engine.classify.model.confidence import to_probabilities
from ngram_engine.classify.model.encoder import EncoderWeights
from ngram_engine.classify.model.features import Matches
from ngram_engine.classify.model.short_text import ShortTextScorer
from ngram_engine.classify.model.telling import telling_ngrams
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
_FEW = 32  # texts in a part whose texts are slow, so that a cancel is felt at once
ENCODER_EVIDENCE = "(sentence encoder)"
_MARKERS = 2  # the tokens of a blank text


class _Piece(NamedTuple):
    """A part of a text that is too long to tokenise at once."""

    text: str
    last: bool


class _Read(NamedTuple):
    """What the units found in some texts, or in the pieces of one text so far."""

    matches: list[Matches]  # by unit
    openings: list[str]  # the start of each text
    vectors: F32 | None = None  # the encoder's, of the openings
    whole: bool = True

    def plus(self, later: "_Read") -> "_Read":
        matches = list(map(Matches.plus, self.matches, later.matches))
        return self._replace(matches=matches, whole=later.whole)


@dataclass(eq=False)
class Classifier:
    """Made by `train_classifier` or `load_classifier`. Threads may share it."""

    labels: list[str]
    units: list[UnitWeights] = field(repr=False)
    bias: F32 = field(repr=False)
    blend: dict[str, float] = field(repr=False)  # each component's weight, for people to read
    encoder: EncoderWeights | None = field(default=None, repr=False)
    packed: bool = False  # its weights are rounded, and its file is compressed
    origin: Origin | None = None

    def predict(self, texts: Iterable[str], progress: Progress = silent) -> list[Prediction]:
        """Each text's label, and the probability that it is right."""
        texts = as_texts(texts)
        if len(texts) == 1 and len(texts[0]) < SHORT and not self.encoder:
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

    def telling_ngrams(self, top: int = 10) -> dict[str, list[tuple[str, float]]]:
        """Each label's n-grams that put it furthest ahead of every other label, and by how much."""
        return dict(zip(self.labels, telling_ngrams(self.units[0], top), strict=True))

    def answers(
        self,
        texts: Iterable[str | Iterable[str]],
        explain: bool = False,
        workers: Workers | None = None,
    ) -> Iterator[Sequence[Prediction | Explanation]]:
        """Stream the answers, in order and in batches. A long text may come as its chunks."""
        if explain:
            return (b or [] for b in self._stream(texts, self._explain, workers, slow=True))
        return (block or [] for block in self._stream(texts, self._decide, workers))

    def _stream(
        self,
        texts: Iterable[str | Iterable[str]],
        conclude: Callable[[_Read], Result],
        workers: Workers | None = None,
        slow: bool = False,
    ) -> Iterator[Result | None]:
        """Conclude on each block. None comes during a long text, so that the caller can cancel."""
        parts = _parts(texts, _FEW if slow or self.encoder else _BLOCK_SCORES // len(self.labels))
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
        vectors = self.encoder.encoder.embed(alike) if self.encoder else None
        return _Read(matches, [text[:EXPLAINED] for text in texts], vectors)

    def _judge(self, read: _Read) -> tuple[F64, np.ndarray]:
        scores = np.tile(self._bias_row, (len(read.openings), 1))
        for unit, matches in zip(self.units, read.matches, strict=True):
            unit.add_scores(matches.longest, scores)
        if self.encoder and read.vectors is not None:
            scores += self.encoder.scores(read.vectors)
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
        explanations = []
        for number, (shares, blank) in enumerate(zip(*self._judge(read), strict=True)):
            ranked = np.argsort(-shares, kind="stable").tolist()
            rival = rival_of(self.labels, ranked, against)
            ranking = [(self.labels[label], float(shares[label])) for label in ranked]
            evidence = self._evidence(read, number, ranked[0], rival, top)
            explained = Explanation(*ranking[0], self.labels[rival], ranking, evidence)
            explanations.append(BLANK if blank else explained)
        return explanations

    def _evidence(self, read: _Read, text: int, label: int, rival: int, top: int) -> list[Evidence]:
        shown, *finer = (unit.features.tokenizer.split(read.openings[text]) for unit in self.units)
        if not len(shown):
            return []
        found = self.units[0].occurrences(shown, label, rival)
        for unit, tokens in zip(self.units[1:], finer, strict=True):
            found = credit(found, shown, unit.occurrences(tokens, label, rival), tokens)
        evidence = strongest(shown, self.units[0].features.tokenizer, found, top)
        if self.encoder and read.vectors is not None:
            (scores,) = self.encoder.scores(read.vectors[text : text + 1])
            evidence.append(Evidence(ENCODER_EVIDENCE, float(scores[label] - scores[rival]), []))
        return sorted(evidence, key=lambda item: (item.weight < 0, -abs(item.weight)))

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
