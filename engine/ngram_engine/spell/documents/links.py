"""The words by which links find headings. A fix to such a word would break them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.spell.project.walking import repository_of, walk
from ngram_engine.text.files import read_text

_TARGETS = [
    re.compile(r"#[\w%.-]+"),  # a fragment
    re.compile(r"\[[^\[\]\n]{1,200}\](?!\()"),  # a wiki link, or Pandoc's link to a heading
    re.compile(r"`[^`]{1,200}`_"),
    re.compile(r"(?:ref|any|term)[:}]`[^`]{1,200}`"),
]
_REVERSED_NAME = re.compile(r"_(?<!\w_)[\w.-]+")  # `name_`, which is quicker to find from its end
_WORD = re.compile(r"[^\W\d_]+")


class Links:
    """Those in a check's files, in the files beside them, and in their repositories.

    The files are read only when a fix to a heading is first considered.
    """

    def __init__(self, files: Iterable[str], encoding: str = "utf-8") -> None:
        self._files, self._encoding = files, encoding

    def lead_to(self, words: str, text: str) -> bool:
        """Whether links there, or in `text`, have all these words."""
        wanted = set(_WORD.findall(re.sub("['’]", "", words.lower())))
        return wanted <= self._words or wanted <= _link_words(text)

    @cached_property
    def _words(self) -> set[str]:
        words: set[str] = set()
        for file in self._linking_files():
            with suppress(NgramError):  # if it is to be checked, that will say why
                words |= _link_words(read_text(file, self._encoding))
        return words

    def _linking_files(self) -> set[str]:
        files = {os.path.abspath(file) for file in self._files if os.path.isfile(file)}
        folders = set(map(os.path.dirname, files))
        repositories = {folder: repository_of(folder) for folder in folders}
        with suppress(NgramError, OSError):
            for root in set(filter(None, repositories.values())):
                files.update(walk(root))
            for folder in (folder for folder, root in repositories.items() if not root):
                files.update(entry.path for entry in os.scandir(folder) if entry.is_file())
        return {file for file in files if type_by_name(file).kind is Kind.MARKUP}


def _link_words(text: str) -> set[str]:
    targets = [target for pattern in _TARGETS for target in pattern.findall(text)]
    targets += [name[::-1] for name in _REVERSED_NAME.findall(text[::-1])]
    return set(_WORD.findall(re.sub("['’]", "", unquote(" ".join(targets)).lower())))
