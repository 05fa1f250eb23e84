"""The one place that says what a file is. It is light enough to precede the first frame.

`types` lists what a file can be, `names` reads its name, and `contents` its first bytes.
"""

import os
from contextlib import suppress
from pathlib import Path

from ngram_engine.runtime.compression import decompressing
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds.contents import (
    binary_type,
    is_arpa,
    is_fasttext,
    is_json,
    is_token_stream,
    text_type,
)
from ngram_engine.runtime.kinds.names import is_clutter, type_by_name
from ngram_engine.runtime.kinds.types import SAVE_AS_TEXT, TYPES, FileType, Kind

__all__ = [
    "TYPES",
    "FileType",
    "Kind",
    "binary_type",
    "is_arpa",
    "is_classifier",
    "is_clutter",
    "is_fasttext",
    "is_json",
    "is_model",
    "is_token_stream",
    "type_by_name",
    "type_of",
    "type_of_bytes",
    "wrong_type",
]

_HEAD_BYTES = 1 << 16
_MODELS = (Kind.MODEL, Kind.ARPA)


def type_of(path: str | Path) -> FileType:
    """What a file is, by its first bytes and its name, through any compression.

    A stream cannot be read twice, so only its name counts, as for a file that cannot be read.
    """
    if os.path.isdir(path):
        return TYPES["folder"]
    if os.path.isfile(path):
        with (
            suppress(OSError, NgramError),
            open(path, "rb") as raw,
            decompressing(raw, path) as file,
        ):
            return type_of_bytes(file.read(_HEAD_BYTES), path)
    return type_by_name(path)


def type_of_bytes(data: bytes | memoryview, path: str | Path) -> FileType:
    """What a file is, given its contents or their start."""
    head = bytes(data[:_HEAD_BYTES])
    return binary_type(head, path) or text_type(head, path)


def is_model(path: str | Path) -> bool:
    """Whether a path that may hold a corpus or a model is to be opened as a model."""
    named = type_by_name(path).kind in _MODELS and not os.path.isdir(path)
    return named or type_of(path).kind in _MODELS


def is_classifier(path: str | Path) -> bool:
    return type_of(path).kind is Kind.CLASSIFIER


def wrong_type(path: str | Path, found: FileType, wanted: str) -> NgramError:
    """The refusal of a file, which names it for what it is. `wanted` is such as "text"."""
    # No export turns a document or a table into a model.
    is_hopeless = found.remedy == SAVE_AS_TEXT and wanted not in ("text", "a table")
    remedy = found.remedy if found.remedy and not is_hopeless else "Check the path."
    return NgramError(f"this is {found.description}, not {wanted}.", remedy, path=path)
