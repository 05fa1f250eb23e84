"""The files below a folder, less those that Git ignores and those that a user excludes."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.kinds import is_clutter

_INSTALLED = {"node_modules", "site-packages", "__pycache__"}  # other people's files


class Patterns:
    """Lines as in a `.gitignore`, which are about the paths below one folder."""

    def __init__(self, folder: str | Path, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in lines:
            with suppress(ValueError, re.error):  # Git passes over a malformed line too
                patterns += GitIgnoreSpec.from_lines([line]).patterns
        self._folder, self._spec = (
            os.path.join(os.path.abspath(folder), ""),
            GitIgnoreSpec(patterns),
        )

    def verdict(self, path: str) -> bool | None:
        """Whether they leave out an absolute path, in which a folder ends in a separator."""
        if not path.startswith(self._folder):
            return None
        return self._spec.check_file(path.removeprefix(self._folder)).include


def excluding(globs: Iterable[str], folders: Iterable[str]) -> Callable[[str], bool]:
    """A test of paths. A glob may start from any of the folders, or match a path as it is shown."""
    globs = [glob.strip().removeprefix("./") for each in globs for glob in each.split(",")]
    patterns = [Patterns(folder, globs) for folder in folders]
    patterns.append(Patterns(os.sep, filter(os.path.isabs, globs)))

    def is_excluded(path: str) -> bool:
        shown, whole = os.path.normpath(path), os.path.abspath(path)
        if any(fnmatch(name, os.path.normpath(glob)) for glob in globs for name in (shown, whole)):
            return True
        return any(
            each.verdict(whole + os.sep if os.path.isdir(path) else whole) for each in patterns
        )

    return is_excluded


def repository_of(folder: str) -> str | None:
    """The top of the Git repository that a folder is in."""
    path = Path(os.path.abspath(folder))
    return next((str(top) for top in (path, *path.parents) if os.path.exists(top / ".git")), None)


def walk(folder: str, is_excluded: Callable[[str], bool] | None = None) -> Iterator[str]:
    """In sorted order."""

    def below(folder: str, ignored: list[Patterns], above: frozenset[str]) -> Iterator[str]:
        real, absolute = os.path.realpath(folder), os.path.join(os.path.abspath(folder), "")
        with blaming(folder), os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in scan}
        is_environment = bool(above) and "pyvenv.cfg" in entries
        if real in above or is_environment:  # the first is a link back up the tree
            return
        ignored = _patterns_in(absolute, ".gitignore") + ignored
        for name, entry in sorted(entries.items()):
            try:
                is_folder, is_file = entry.is_dir(), entry.is_file()
            except OSError:  # a link that leads in a circle
                continue
            whole = absolute + name + os.sep if is_folder else absolute + name
            if is_clutter(name) or name in _INSTALLED or (ignored and _is_ignored(whole, ignored)):
                continue
            if is_excluded and is_excluded(entry.path):
                continue
            if is_folder:
                yield from below(entry.path, ignored, above | {real})
            elif is_file:
                yield entry.path

    return below(folder, _ignored_above(folder), frozenset())


def _is_ignored(path: str, ignored: list[Patterns]) -> bool:
    """The nearest `.gitignore` that has a say decides."""
    verdicts = (each.verdict(path) for each in ignored)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _patterns_in(folder: str | Path, name: str) -> list[Patterns]:
    if not os.path.isfile(file := os.path.join(folder, name)):
        return []
    with blaming(file):
        return [Patterns(folder, Path(file).read_text("utf-8-sig", "surrogateescape").splitlines())]


def _ignored_above(folder: str) -> list[Patterns]:
    """The patterns from a folder's parents, up to its repository's top or the current folder."""
    path, top = Path(os.path.abspath(folder)), repository_of(folder) or os.getcwd()
    parents = [parent for parent in path.parents if parent.is_relative_to(top)]
    ignored = [each for parent in parents for each in _patterns_in(parent, ".gitignore")]
    ignored += _patterns_in(top, ".git/info/exclude")
    # A folder that is named is checked, even if it is ignored itself.
    return [each for each in ignored if not each.verdict(os.path.join(path, ""))]
