"""The classifier file. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ngram_engine.classify.answers import MAX_LABELS, Predictor
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.model.encoder import Encoder, EncoderWeights
from ngram_engine.classify.model.encoder_files import NETWORK_FILES, EncoderName, find_again
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.packing import pack, unpack
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import Weights
from ngram_engine.counts.options import ORDER
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.array_file import (
    Arrays,
    Format,
    file_size,
    read_arrays,
    require,
    vector,
    write_arrays,
)
from ngram_engine.runtime.arrays import F32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import origin_of
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.text.files import StrPath, open_bytes
from ngram_engine.text.options import TOKENIZER, UNIT
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary

FORMAT = Format("classifier", b"\x89NGRAMCL", 2)
_MOST_UNITS = 2
_LARGEST = 1e6  # far above any real weight, and far below where a sum of them could overflow


def save_classifier(classifier: Predictor, path: StrPath, *, progress: Progress = silent) -> None:
    """Write a classifier file atomically."""
    if not isinstance(classifier, Classifier):
        raise NgramError("the textbook rule cannot be saved.", "Use the default.", setting="save")
    write_arrays(path, FORMAT, *_contents(classifier), progress)
    classifier.origin = origin_of(path, load_classifier)


def saved_size(classifier: Classifier) -> int:
    return file_size(*_contents(classifier))


def _contents(classifier: Classifier) -> tuple[dict[str, Any], Arrays]:
    units, arrays = [], {"bias": classifier.bias}
    for number, unit in enumerate(classifier.units):
        features = unit.features
        settings = {"order": features.trie.order, "skips_repeats": features.skips_repeats}
        units.append({"tokenizer": asdict(features.tokenizer), **settings})
        own: Arrays = {
            "vocabulary": features.vocabulary.listing,
            **features.trie.to_arrays(),
            "unknown": unit.per_token,
            **_weight_arrays(unit.each_time, "language."),
            **_weight_arrays(unit.once, "linear."),
        }
        if unit.usual_known is not None:
            own["usual_known"] = unit.usual_known
        arrays |= {f"{number}.{name}": array for name, array in own.items()}
    header = {"labels": classifier.labels, "units": units, "blend": classifier.blend}
    if classifier.encoder:
        encoder, weights, arrays["encoder.bias"] = classifier.encoder
        header["encoder"], arrays["encoder.weights"] = asdict(encoder.name), weights.reshape(-1)
    return {**header, "packed": classifier.packed}, pack(arrays) if classifier.packed else arrays


def load_classifier(path: StrPath, *, progress: Progress = silent) -> Classifier:
    """Open a classifier file, checking all of it."""
    with open_bytes(path) as file, read_arrays(file, path, FORMAT, progress) as (header, arrays):
        labels, units, packed = header["labels"], header["units"], bool(header.get("packed"))
        arrays = unpack(arrays) if packed else arrays
        require(type(labels) is list and all(type(label) is str for label in labels))
        require(2 <= len(set(labels)) == len(labels) <= MAX_LABELS, "its labels are invalid")
        require(type(units) is list and 1 <= len(units) <= _MOST_UNITS)
        require(f"{len(units)}.vocabulary" not in arrays)
        encoder = header.get("encoder")
        return Classifier(
            labels,
            [_unit(unit, arrays, f"{number}.", len(labels)) for number, unit in enumerate(units)],
            _sound(vector(arrays, "bias", np.float32, len(labels))),
            {name: float(weight) for name, weight in dict(header["blend"]).items()},
            _encoder(EncoderName(**encoder), arrays, len(labels), path) if encoder else None,
            packed,
            origin_of(path, load_classifier),
        )


def _encoder(name: EncoderName, arrays: Arrays, labels: int, path: StrPath) -> EncoderWeights:
    require(name.network in NETWORK_FILES and type(name.name) is type(name.checksum) is str)
    require(name.revision is None or type(name.revision) is str)
    weights = _sound(vector(arrays, "encoder.weights", np.float32)).reshape(-1, labels)
    bias = _sound(vector(arrays, "encoder.bias", np.float32, labels))
    encoder = Encoder(name, find_again(name, path))
    require(encoder.embed([""]).shape == (1, len(weights)))
    return EncoderWeights(encoder, weights, bias)


def _unit(saved: dict[str, Any], arrays: Arrays, prefix: str, labels: int) -> UnitWeights:
    order, name, unit = saved["order"], saved["tokenizer"]["name"], saved["tokenizer"]["unit"]
    require(type(order) is int and ORDER.type.allows(order))
    require(TOKENIZER.type.allows(name) and UNIT.type.allows(unit), "its tokenizer is unknown")
    vocabulary = Vocabulary.from_saved(vector(arrays, prefix + "vocabulary", np.uint8))
    trie = Trie.from_arrays(arrays, order, len(vocabulary), prefix)
    features = Features(Tokenizer(name, unit), vocabulary, trie, bool(saved.get("skips_repeats")))
    require(features.size <= np.iinfo(np.int32).max)
    language, linear = (
        _weights(arrays, prefix + part, features.size, labels) for part in ("language.", "linear.")
    )
    unknown = vector(arrays, prefix + "unknown", np.float32, labels)
    for values in (language.values, linear.values, unknown):
        _sound(values)
    usual_known = None
    if prefix + "usual_known" in arrays:
        usual_known = vector(arrays, prefix + "usual_known", np.float32, labels)
        require(np.all((usual_known >= 0) & (usual_known <= 1)), "it holds impossible shares")
    return UnitWeights(features, language, linear, unknown, usual_known)


def _weight_arrays(weights: Weights, prefix: str) -> Arrays:
    return {
        prefix + "sizes": np.diff(weights.bounds).astype(np.uint16),
        prefix + "labels": weights.labels,
        prefix + "values": weights.values,
    }


def _weights(arrays: Arrays, prefix: str, features: int, width: int) -> Weights:
    """Undo `_weight_arrays`, checking all that the kernels rely on."""
    bounds = bounds_of(vector(arrays, prefix + "sizes", np.uint16, features))
    labels = vector(arrays, prefix + "labels", np.uint16, int(bounds[-1]))
    rises = np.ones(len(labels) + 1, bool)
    rises[1:-1] = labels[1:] > labels[:-1]
    rises[bounds] = True
    require(rises.all() and labels.max(initial=0) < width, "its weights name no label")
    return Weights(bounds, labels, vector(arrays, prefix + "values", np.float32, len(labels)))


def _sound(values: F32) -> F32:
    in_range = values.min(initial=0) >= -_LARGEST and values.max(initial=0) <= _LARGEST
    require(in_range, "it holds impossible weights")
    return values
