"""Which file something was read from, whether that has changed, and opening it in a worker."""

import os
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ngram_engine.runtime.errors import NgramError, blaming

_reopening = threading.Lock()


class Origin(NamedTuple):
    """The file that a model or a classifier is a copy of."""

    path: str
    stamp: tuple[int, int]
    encoding: str = "utf-8"


def stamp_of(path: str | Path) -> tuple[int, int]:
    """Differs once the file has changed."""
    with blaming(path):
        status = os.stat(path)
    return status.st_size, status.st_mtime_ns


def origin_of(path: str | Path, encoding: str = "utf-8") -> Origin | None:
    if str(path) == "-" or not os.path.isfile(path):
        return None
    return Origin(os.path.realpath(path), stamp_of(path), encoding)


def reopen(noun: str, load: Callable[..., Any], origin: Origin, options: dict[str, str]) -> Any:
    """Unpickle what was sent as its path: `load` its file, once in each process."""
    with _reopening:
        return _reopened(noun, load, origin, **options)


@lru_cache(maxsize=6)
def _reopened(noun: str, load: Callable[..., Any], origin: Origin, **options: str) -> Any:
    loaded = load(origin.path, **options)
    if loaded.origin != origin:
        raise NgramError(f"this {noun} changed while it was in use. Run again.", path=origin.path)
    return loaded
