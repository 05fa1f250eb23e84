"""Keeping what takes seconds to derive in the user's cache folder, if that can be written."""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import xxhash

from ngram_engine.runtime.config import cache_folder
from ngram_engine.runtime.errors import NgramError

Value = TypeVar("Value")
_LARGE = 100_000  # bytes; such a source is known by its size, to save reading it on every start


def package_file(package: str, *names: str) -> Path:
    """A data file of an installed package, found without importing it."""
    spec = find_spec(package)
    path = Path(spec.origin).parent.joinpath(*names) if spec and spec.origin else None
    if path is None or not path.is_file():
        raise NgramError(f"{package} has no file {names[-1]}.", "Install ngram-tui again.")
    return path


def cached(
    name: str,
    sources: list[Path],
    build: Callable[[], Value],
    write: Callable[[Value, Path], None],
    read: Callable[[Path], Value],
) -> Value:
    """`sources` are the data and the code that the value comes from: a change there renews it."""
    stamp = xxhash.xxh3_64()
    for source in sources:
        size = source.stat().st_size
        stamp.update(source.read_bytes() if size < _LARGE else size.to_bytes(8))
    folder = cache_folder()
    path = folder / f"{name}-{stamp.hexdigest()}.cache"
    with suppress(NgramError):  # missing or damaged
        return read(path)
    value = build()
    with suppress(NgramError, OSError):
        write(value, path)
        for stale in set(folder.glob(f"{name}-*.cache")) - {path}:
            stale.unlink()
    return value
