"""A pretrained sentence encoder, run by ONNX Runtime: a vector for each text."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ngram_engine.classify.model.encoder_files import TOKENIZER_FILE, EncoderName, find_again
from ngram_engine.runtime.arrays import F32, F64
from ngram_engine.runtime.errors import NgramError

_MOST_TOKENS = 256
_MOST_CHARACTERS = 16 * _MOST_TOKENS
_FATAL_ONLY = 4  # ONNX Runtime's level of logging


class Encoder:
    """It reads the start of a text. Its files are opened when they are first needed."""

    def __init__(self, name: EncoderName, folder: Path | None = None) -> None:
        self.name, self._folder = name, folder

    def embed(self, texts: Sequence[str]) -> F32:
        """A vector of length 1 for each text.

        They go through one at a time: in a batch, a quantised network's rounding would make each
        text's vector depend on the others.
        """
        vectors = np.array([self._network.run(text[:_MOST_CHARACTERS]) for text in texts])
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)

    @cached_property
    def _network(self) -> "_Network":
        return _opened(self.name, self._folder or find_again(self.name, None))

    def __reduce__(self) -> Any:
        """Another machine finds the files for itself."""
        return _unpickled, (self.name, self._folder)


def _unpickled(name: EncoderName, folder: Path | None) -> Encoder:
    return Encoder(name, folder if folder and folder.is_dir() else None)


class EncoderWeights(NamedTuple):
    encoder: Encoder
    weights: F32  # by dimension and label
    bias: F32

    def scores(self, vectors: F32) -> F64:
        return np.asarray(
            np.einsum("td,dl->tl", vectors, self.weights, dtype=np.float64) + self.bias
        )

    def scaled(self, factor: float) -> "EncoderWeights":
        return EncoderWeights(self.encoder, self.weights * factor, self.bias * factor)


class _Network:
    def __init__(self, name: EncoderName, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self._first_token, self._truncation = name.first_token, Truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each of our threads has texts of its own
        options.log_severity_level = _FATAL_ONLY
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
            network = str(folder / name.network)
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [wanted.name for wanted in self._session.get_inputs()]
            self.run("a trial")
        except Exception as error:  # neither library has a narrower family
            cause = f"{name.name} does not run as a sentence encoder: {error}."
            raise NgramError(
                cause, "Fetch it again, or choose another.", setting="encoder"
            ) from error

    def run(self, text: str) -> F32:
        text = text.encode(errors="replace").decode()
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        ids = np.array([tokens.ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        found: F32 = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        if found.ndim == 1:  # the network pools its tokens itself
            return found
        return np.asarray(found[0] if self._first_token else found.mean(axis=0))


_opened = lru_cache(maxsize=2)(_Network)
