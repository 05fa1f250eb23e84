"""The personal word list: a text file with a word on each line."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ngram_engine.runtime.config import config_folder
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.outputs import output_file
from ngram_engine.text.files import StrPath, read_text
from ngram_engine.text.tokenizer import Tokenizer

_normalise = Tokenizer().normalise


class WordList:
    """Words that are never typos, in any capitalisation. The file need not exist yet."""

    def __init__(self, path: StrPath | None = None, *, also: Iterable[str] = ()) -> None:
        """`also` are more words to accept, which are kept elsewhere."""
        self.path = Path(path or config_folder() / "words.txt")
        self._others = _words_of(also)
        self._words = _words_of(self._lines()) | self._others

    def __contains__(self, word: str) -> bool:
        return _normalise(word) in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._words))

    def add(self, *words: str) -> None:
        """All of them, or none if one is refused."""
        for word in words:
            if _words_of([word]) != {_normalise(word)}:
                remedy = "Add each word by itself."
                raise NgramError(f"{word!r} is not one word.", remedy, setting="word")
        with self._editing() as lines:
            listed = _words_of(lines)
            for word in words:
                if _normalise(word) not in listed:
                    listed.add(_normalise(word))
                    lines.append(word)

    def remove(self, *words: str) -> None:
        unwanted = set(map(_normalise, words))
        with self._editing() as lines:
            for at, line in reversed(list(enumerate(lines))):
                if unwanted & (listed := _words_of([line])):
                    lines[at : at + 1] = sorted(listed - unwanted)

    def _lines(self) -> list[str]:
        with blaming(self.path):
            return read_text(self.path).splitlines() if self.path.exists() else []

    @contextmanager
    def _editing(self) -> Iterator[list[str]]:
        """The lines as they are now, which are saved afterwards. Other runs wait their turn."""
        with blaming(self.path), _locked(self.path.resolve().parent):
            yield (lines := self._lines())
            self._save(lines)
        self._words = _words_of(lines) | self._others

    def _save(self, lines: list[str]) -> None:
        with output_file(self.path, editing=True) as file:
            file.write("".join(line + "\n" for line in lines).encode(errors="replace"))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock is on the folder, since the list is replaced and a lock file would be litter."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with suppress(ImportError, OSError):  # not every system or disk has such locks
            import fcntl

            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _words_of(lines: Iterable[str]) -> set[str]:
    text = " ".join(line.partition("#")[0] for line in lines)
    return set(_normalise(text).replace(",", " ").replace(";", " ").replace('"', " ").split())
