"""The product's own model file. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any, BinaryIO

import numpy as np

from ngram_engine.counts.options import MAX_ORDER
from ngram_engine.counts.trie import Trie
from ngram_engine.models.model.language_model import LanguageModel, Packed, Training
from ngram_engine.models.options import Smoothing
from ngram_engine.models.storage.packing import unpack
from ngram_engine.runtime.array_file import (
    Arrays,
    Contents,
    Format,
    file_size,
    read_arrays,
    require,
    vector,
    write_arrays,
)
from ngram_engine.runtime.arrays import F32
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress
from ngram_engine.text.files import StrPath
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary

FORMAT = Format("model", b"\x89NGRAMLM", 2)
_PLAIN = FORMAT._replace(version=1)  # only a packed model needs format 2
LARGEST_LOG_PROB = 0.01  # above 0, since some toolkits round a certainty upwards


def write_model(model: LanguageModel, path: StrPath, progress: Progress) -> None:
    write_arrays(path, FORMAT if model.packed else _PLAIN, *_contents(model), progress)


def model_file_size(model: LanguageModel) -> int:
    """The bytes of the model's file."""
    return file_size(*_contents(model))


def packed_file_size(packed: Packed, tokenizer: Tokenizer) -> int:
    return file_size(*_packed_contents(packed, tokenizer))


def _packed_contents(packed: Packed, tokenizer: Tokenizer) -> Contents:
    header = {"order": packed.order, "tokenizer": asdict(tokenizer), "step": packed.step}
    return Contents(header, packed.arrays)


def _contents(model: LanguageModel) -> Contents:
    if model.packed:
        return _packed_contents(model.packed, model.tokenizer)
    header: dict[str, Any] = {"order": model.order, "tokenizer": asdict(model.tokenizer)}
    arrays = {"vocabulary": model.vocabulary.listing, **model.trie.to_arrays()}
    arrays |= {f"log_probs{k}": array for k, array in enumerate(model.log_probs, 1)}
    arrays |= {f"backoffs{k}": array for k, array in enumerate(model.backoffs, 1)}
    if training := model.training:
        header["training"] = {
            "smoothing": asdict(training.smoothing),
            "tokens": training.tokens,
            "sentences": training.sentences,
            "notes": model.notes,
        }
        for k, frequencies in enumerate(training.frequencies, 1):
            arrays[f"frequencies{k}"] = np.array([*frequencies.items()], np.uint32).reshape(-1)
            arrays[f"commonest{k}"] = training.commonest[k - 1].reshape(-1)
    return Contents(header, arrays)


def read_model(file: BinaryIO, path: StrPath, progress: Progress) -> LanguageModel:
    with read_arrays(file, path, FORMAT, progress) as (header, arrays):
        order = header["order"]
        require(type(order) is int and 1 <= order <= MAX_ORDER)
        require(f"log_probs{order + 1}" not in arrays and f"odds{order + 1}" not in arrays)
        tokenizer = Tokenizer(**header["tokenizer"])
        if header["version"] != _PLAIN.version:
            return unpack(Packed(order, header["step"], arrays), tokenizer, progress)
        vocabulary = Vocabulary.from_saved(vector(arrays, "vocabulary", np.uint8))
        trie = Trie.from_arrays(arrays, order, len(vocabulary))
        sizes = list(enumerate(trie.sizes, 1))
        log_probs = [_logs(arrays, f"log_probs{k}", n, LARGEST_LOG_PROB) for k, n in sizes]
        backoffs = [_logs(arrays, f"backoffs{k}", n, np.finfo("f").max) for k, n in sizes[:-1]]
        training, notes = None, []
        if "training" in header:
            training = _training(header["training"], arrays, order, len(vocabulary))
            notes = list(map(str, header["training"]["notes"]))
        return LanguageModel(vocabulary, tokenizer, trie, log_probs, backoffs, training, notes)


def _logs(arrays: Arrays, name: str, length: int, largest: Any) -> F32:
    values: F32 = vector(arrays, name, np.float32, length)
    peaks = map_ranges(lambda a, b: values[a:b].max(), ranges(length, 1 << 21))
    require(all(peak <= largest for peak in peaks), "it holds impossible probabilities")
    return values


def _training(saved: dict[str, Any], arrays: Arrays, order: int, words: int) -> Training:
    frequencies, commonest = [], []
    for k in range(1, order + 1):
        pairs = vector(arrays, f"frequencies{k}", np.uint32).reshape(-1, 2)
        rows = vector(arrays, f"commonest{k}", np.uint32).reshape(-1, k + 1)
        require(pairs.all() and (rows[:, :-1] < words).all() and (k > 1 or len(pairs)))
        frequencies.append(dict(pairs.tolist()))
        commonest.append(rows)
    totals = int(saved["tokens"]), int(saved["sentences"])
    return Training(Smoothing(**saved["smoothing"]), *totals, frequencies, commonest)
