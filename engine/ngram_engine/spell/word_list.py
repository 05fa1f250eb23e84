"""The personal word list: a text file with a word on each line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ngram_engine.runtime.config import config_folder
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.outputs import output_file
from ngram_engine.text.files import StrPath, read_text
from ngram_engine.text.tokenizer import Tokenizer

_normalise = Tokenizer().normalise


class WordList:
    """Words that are never typos, in any capitalisation. The file need not exist yet."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = Path(path or config_folder() / "words.txt")
        self._words = _words_of(self._lines())

    def __contains__(self, word: str) -> bool:
        return _normalise(word) in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._words))

    def add(self, *words: str) -> None:
        """All of them, or none if one is refused."""
        lines = self._lines()
        listed = _words_of(lines)
        for word in words:
            if _words_of([word]) != {_normalise(word)}:
                message = f"{word!r} is not one word. Add each word by itself."
                raise NgramError(message, setting="word")
            if _normalise(word) not in listed:
                listed.add(_normalise(word))
                lines.append(word)
        self._save(lines)

    def remove(self, word: str) -> None:
        lines = []
        for line in self._lines():
            if _normalise(word) not in _words_of([line]):
                lines.append(line)
            elif others := sorted(_words_of([line]) - {_normalise(word)}):
                lines += others
        self._save(lines)

    def _lines(self) -> list[str]:
        """Read afresh for each change, since another run may have made one."""
        with blaming(self.path):
            return read_text(self.path).splitlines() if self.path.exists() else []

    def _save(self, lines: list[str]) -> None:
        with output_file(self.path, editing=True) as file:
            file.write("".join(line + "\n" for line in lines).encode(errors="replace"))
        self._words = _words_of(lines)


def _words_of(lines: Iterable[str]) -> set[str]:
    text = " ".join(line.partition("#")[0] for line in lines)
    return set(_normalise(text).replace(",", " ").replace(";", " ").replace('"', " ").split())
