"""Something that a tab can save."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ngram_engine.runtime import Progress


class Export(NamedTuple):
    title: str
    name: str  # the path that is proposed
    write: Callable[[Path, Progress], object]
    replaces: Path | None = None  # the one input that it is meant to be saved over
    saved: Callable[[], object] | None = None
    files: tuple[str, ...] = ()  # what it writes into its path, if that is a folder
