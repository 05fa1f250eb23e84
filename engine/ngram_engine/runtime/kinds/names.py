"""What a file's name says that it is."""

import os
from functools import cache
from pathlib import Path

from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.kinds.types import TYPES, FileType, Kind

_BY_ENDING = {ending: known for known in TYPES.values() for ending in known.endings.split()}
# Endings that several languages claim, and the one that people usually mean.
_USUAL_LEXERS = {
    ".cls": "tex",
    ".fs": "fsharp",
    ".pl": "perl",
    ".r": "splus",
    ".sql": "sql",
    ".t": "perl",
}
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def is_clutter(name: str) -> bool:
    """Whether a folder entry was left by a tool rather than put there by a person."""
    return name.startswith(".") or name.lower() in _CLUTTER


def type_by_name(path: str | Path) -> FileType:
    """The type that a name promises, under any compression. Any other name is a text's."""
    name = os.path.basename(split_compression(path)[0])
    stem, ending = os.path.splitext(name.lower())
    double_ending = os.path.splitext(stem)[1] + ending
    known = _BY_ENDING.get(double_ending) or _BY_ENDING.get(ending)
    if known and known.kind is not Kind.TEXT:
        return known
    if name in _source_patterns():  # such as Makefile or CMakeLists.txt
        return _source_type(name)
    if not known and f"*{ending}" in _source_patterns():
        return _source_type(f"file{ending}")
    return TYPES["text"]


@cache
def _source_patterns() -> frozenset[str]:
    """The names that Pygments knows, such as `*.py` and `Makefile`."""
    from pygments.lexers import get_all_lexers

    return frozenset(name for _, _, names, _ in get_all_lexers(plugins=False) for name in names)


@cache
def _source_type(name: str) -> FileType:
    from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename

    usual = _USUAL_LEXERS.get(os.path.splitext(name)[1])
    lexer = find_lexer_class_by_name(usual) if usual else find_lexer_class_for_filename(name)
    if not lexer or not lexer.aliases:
        return TYPES["text"]
    return FileType(Kind.SOURCE, lexer.aliases[0], f"{lexer.name} source code")
