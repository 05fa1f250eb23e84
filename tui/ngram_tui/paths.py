"""Paths as people type them: `~`, the quoting of a drag and drop, and `sample:NAME`."""

import heapq
import os
import shlex
from contextlib import suppress
from pathlib import Path

from ngram_data import SAMPLES

SAMPLE = "sample:"
TRAINED = "(the model in Train)"  # stands in a field for a model that has no file


def resolve(typed: str) -> Path:
    """The path that a field's text names. It is never `-`, since the app owns standard input."""
    if not os.path.lexists(typed):
        typed = _as_dropped(typed.strip())
    if typed.startswith(SAMPLE):
        return SAMPLES / typed.removeprefix(SAMPLE)
    path = Path(os.path.expanduser(typed))
    return path.absolute() if str(path) == "-" else path


def _as_dropped(typed: str) -> str:
    """A terminal types a dropped file as a shell would want it, or as a URL."""
    if typed.startswith("file://"):
        from urllib.request import url2pathname

        return url2pathname(typed.removeprefix("file://").removeprefix("localhost"))
    if os.name == "nt":  # where a backslash is no escape
        return typed.removeprefix("& ").strip("'\"")
    with suppress(ValueError):
        words = shlex.split(typed)
        is_quoted = typed.startswith(("'", '"')) or "\\" in typed
        if len(words) == 1 and is_quoted:
            return words[0]
    return typed


def as_typed(stored: str) -> str:
    """A remembered path, in short."""
    return stored if stored == TRAINED else shorten(resolve(stored))


def is_sample(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(SAMPLES.resolve())


def shorten(path: str | Path) -> str:
    """A short way to type `path`."""
    full = Path(os.path.abspath(path))
    for base, prefix in ((SAMPLES, SAMPLE), (Path.cwd(), ""), (Path.home(), f"~{os.sep}")):
        if full.is_relative_to(base) and base != base.parent:
            short = f"{prefix}{full.relative_to(base)}"
            if os.path.abspath(resolve(short)) == str(full):
                return short
    return str(full)


def completions(typed: str, most: int = 50) -> list[str]:
    """`typed`, continued to each entry of its folder that it begins."""
    if typed == "~":
        return [typed + os.sep]
    cut = max(typed.rfind("/"), typed.rfind(os.sep)) + 1
    if typed.startswith(SAMPLE):
        cut = max(cut, len(SAMPLE))
    folder, stem = typed[:cut], typed[cut:]
    with suppress(OSError, ValueError):
        names = [
            name
            for name in (os.listdir(resolve(folder)) if typed else ())
            if name.startswith(stem) and name.isprintable() and (stem or name[0] != ".")
        ]
        found = [folder + name for name in heapq.nsmallest(most, names)]
        return [path + os.sep if os.path.isdir(resolve(path)) else path for path in found]
    return []
