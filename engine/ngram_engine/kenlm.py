"""A stand-in for the `kenlm` module: `from ngram_engine import kenlm`.

As in KenLM, a sentence is split at white space and otherwise taken as it is, whatever tokenizer
the model was trained with.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ngram_engine.models import load_model, word_scorer
from ngram_engine.runtime import NgramError

_START, _UNKNOWN_ID = b"<s>", 0


class FullScoreReturn(NamedTuple):
    log_prob: float  # log10
    ngram_length: int
    oov: bool


@dataclass(order=True, unsafe_hash=True, slots=True)
class State:
    """What the next word's score depends on: the words of the last n-gram that matched."""

    words: tuple[bytes, ...] = ()


class Config:
    """How KenLM maps its own files. Any attribute may be set, and none has an effect here."""


class Model:
    """A model file or an ARPA file."""

    def __init__(self, path: str | bytes | os.PathLike[str], config: Config | None = None) -> None:
        self.path = os.fsencode(os.path.abspath(path))
        try:
            model = load_model(os.fsdecode(self.path))
        except NgramError as error:
            raise OSError(str(error)) from error  # what KenLM's callers catch
        self.order = model.order
        self._scorer = word_scorer(model)
        self._totals = self._scorer.totals
        self._start = self._totals(_START)[0]

    def score(self, sentence: str | bytes, bos: bool = True, eos: bool = True) -> float:
        """The log10 probability, after `<s>` if `bos`, and with `</s>` if `eos`."""
        if bos and eos and type(sentence) is str:
            return self._totals(f"<s> {sentence} </s>".encode())[0] - self._start
        return self._totals(_marked(sentence, bos, eos))[0] - (self._start if bos else 0)

    def perplexity(self, sentence: str | bytes) -> float:
        return float(10 ** (-self.score(sentence) / (len(_as_bytes(sentence).split()) + 1)))

    def full_scores(
        self, sentence: str | bytes, bos: bool = True, eos: bool = True
    ) -> Iterator[tuple[float, int, bool]]:
        """For each word: its log10 probability, the length of its n-gram, and if it is unknown."""
        rows = self._scorer.each(_marked(sentence, bos, eos))
        for log_prob, length, word_id in rows[1:] if bos else rows:
            yield log_prob, int(length), word_id == _UNKNOWN_ID

    def BeginSentenceWrite(self, state: State) -> None:
        state.words = (_START,)

    def NullContextWrite(self, state: State) -> None:
        state.words = ()

    def BaseScore(self, in_state: State, word: str | bytes, out_state: State) -> float:
        """The word's log10 probability after `in_state`. `out_state` becomes the state after it."""
        return self._advance(in_state, word, out_state)[0]

    def BaseFullScore(
        self, in_state: State, word: str | bytes, out_state: State
    ) -> FullScoreReturn:
        return FullScoreReturn(*self._advance(in_state, word, out_state), word not in self)

    def _advance(self, in_state: State, word: str | bytes, out_state: State) -> tuple[float, int]:
        words = (*in_state.words, _one_word(word))
        _, _, _, _, log_prob, length = self._totals(b" ".join(words))
        out_state.words = words[len(words) - min(length, self.order - 1) :]
        return log_prob, length

    def __contains__(self, word: str | bytes) -> bool:
        return not self._totals(_one_word(word))[2]

    def __repr__(self) -> str:
        return f"<Model from {os.path.basename(self.path)!r}>"

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self.path,)


LanguageModel = Model  # KenLM's older name


def _as_bytes(text: str | bytes) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if isinstance(text, bytes):
        return text
    raise TypeError(f"Cannot convert {type(text)} to string")


def _marked(sentence: str | bytes, bos: bool, eos: bool) -> bytes:
    return b" ".join([b"<s>" if bos else b"", _as_bytes(sentence), b"</s>" if eos else b""])


def _one_word(word: str | bytes) -> bytes:
    """No model knows an empty word, or one that holds a space."""
    spelled = _as_bytes(word)
    return spelled if spelled.split() == [spelled] else b"<unk>"
