"""Which file something was read from, whether that has changed, and opening it in a worker."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import NoneType
from typing import Any

from ngram_engine.runtime.errors import NgramError, blaming

Stamp = tuple[int, int]

_reopening = threading.Lock()


@dataclass(frozen=True)
class Origin:
    """The file that a model or a classifier is a copy of, and how to load it again."""

    path: str
    stamp: Stamp
    load: Callable[..., Any]
    options: dict[str, str | None]

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """A pickle is whole and outlives the file, so it has no origin."""
        return NoneType, ()

    def reduce_to_path(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """How the cluster pickles whatever has this origin: each worker loads the file once."""
        return _reopen, (self.path, self.stamp, self.load, self.options)


def stamp_of(path: str | Path) -> Stamp:
    """Differs once the file has changed."""
    with blaming(path):
        status = os.stat(path)
    return status.st_size, status.st_mtime_ns


def origin_of(path: str | Path, load: Callable[..., Any], **options: str | None) -> Origin | None:
    """For the `origin` attribute of what `load(path, **options)` gives. A stream has none."""
    if str(path) == "-" or not os.path.isfile(path):
        return None
    return Origin(os.path.realpath(path), stamp_of(path), load, options)


def _reopen(
    path: str, stamp: Stamp, load: Callable[..., Any], options: dict[str, str | None]
) -> Any:
    with _reopening:
        return _load_once(path, stamp, load, **options)


@lru_cache(maxsize=6)
def _load_once(path: str, stamp: Stamp, load: Callable[..., Any], **options: str | None) -> Any:
    loaded = load(path, **options)
    if stamp_of(path) != stamp:
        raise NgramError("this file changed while it was in use.", "Run again.", path=path)
    return loaded
