"""Paths as people type them: `~`, quotation marks from a drag and drop, and `sample:NAME`."""

import heapq
import os
from contextlib import suppress
from pathlib import Path

from ngram_data import SAMPLES

SAMPLE = "sample:"
TRAINED = "(the model in Train)"  # stands in a field for a model that has no file


def resolve(typed: str) -> Path:
    """The path that a field's text names. It is never `-`, since the app owns standard input."""
    if not os.path.lexists(typed):
        typed = typed.strip()
        if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"":
            typed = typed[1:-1]
    if typed.startswith(SAMPLE):
        return SAMPLES / typed.removeprefix(SAMPLE)
    path = Path(os.path.expanduser(typed))
    return path.absolute() if str(path) == "-" else path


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
        return [path + os.sep * os.path.isdir(resolve(path)) for path in found]
    return []
