"""Which files of a folder hold prose."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.kinds import Kind, is_clutter, type_by_name, type_of
from ngram_engine.text.files import Paths, list_files

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Most files with no ending are for programs to read, so those for people are listed.
_BARE_PROSE = re.compile(r"readme|changelog|changes|contributing|faq|install|news|notes|todo|\d+")
_FOR_PROGRAMS = re.compile(
    r"(?:^|[/\\_.-])(?:requirements(?:[/\\_.-][\w.-]+)?|constraints|cmake\w+|robots)\.txt$"
)


class DocumentList(list[str]):
    """Files that were just found, so that a job's layers need not each look for them again."""


class _Ignored(NamedTuple):
    """The patterns of one `.gitignore`."""

    folder: str  # absolute, and ending in a separator
    patterns: "GitIgnoreSpec"

    def verdict(self, path: str) -> bool | None:
        return self.patterns.check_file(path.removeprefix(self.folder)).include


def list_documents(paths: Paths) -> DocumentList:
    """Any file that is named, and the prose in folders, less what Git ignores."""
    if isinstance(paths, DocumentList):
        return paths
    documents = DocumentList()
    for path in map(str, [paths] if isinstance(paths, str | Path) else paths):
        if os.path.isdir(path):
            documents += filter(_is_prose, _walk(path, _ignored_above(path), frozenset()))
        else:
            documents += list_files(path)
    return documents


def repository_of(folder: str) -> str | None:
    """The top of the Git repository that a folder is in."""
    path = Path(os.path.abspath(folder))
    return next((str(top) for top in (path, *path.parents) if os.path.exists(top / ".git")), None)


def _walk(folder: str, ignored: list[_Ignored], above: frozenset[str]) -> Iterator[str]:
    real, absolute = os.path.realpath(folder), os.path.join(os.path.abspath(folder), "")
    if real in above:  # a link back up the tree
        return
    ignored = _ignored_in(absolute, ".gitignore") + ignored
    with blaming(folder), os.scandir(folder) as scan:
        entries = sorted((e.name, e.path, e.is_dir(), e.is_file()) for e in scan)
    for name, path, is_folder, is_file in entries:
        whole = absolute + name + os.sep if is_folder else absolute + name
        if is_clutter(name) or (ignored and _is_ignored(whole, ignored)):
            continue
        if is_folder:
            yield from _walk(path, ignored, above | {real})
        elif is_file:
            yield path


def _is_ignored(path: str, ignored: list[_Ignored]) -> bool:
    """The nearest `.gitignore` that has a say decides."""
    verdicts = (each.verdict(path) for each in ignored)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignored_in(folder: str | Path, name: str) -> list[_Ignored]:
    if not os.path.isfile(file := os.path.join(folder, name)):
        return []
    from pathspec import GitIgnoreSpec

    with blaming(file):
        lines = Path(file).read_text("utf-8-sig", "surrogateescape").splitlines()
    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # Git passes over a malformed line too
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [_Ignored(os.path.join(folder, ""), GitIgnoreSpec(patterns))]


def _ignored_above(folder: str) -> list[_Ignored]:
    """The patterns from a folder's parents, up to its repository's top or the current folder."""
    path, top = Path(os.path.abspath(folder)), repository_of(folder) or os.getcwd()
    parents = [parent for parent in path.parents if parent.is_relative_to(top)]
    ignored = [each for parent in parents for each in _ignored_in(parent, ".gitignore")]
    ignored += _ignored_in(top, ".git/info/exclude")
    # A folder that is named is checked, even if it is ignored itself.
    return [each for each in ignored if not each.verdict(os.path.join(path, ""))]


def _is_prose(path: str) -> bool:
    name = split_compression(path.lower())[0]
    if type_by_name(path).kind is Kind.MARKUP:
        return True
    if name.endswith((".txt", ".text")):
        return not _FOR_PROGRAMS.search(name)
    return bool(_BARE_PROSE.fullmatch(os.path.basename(name))) and type_of(path).kind is Kind.TEXT
