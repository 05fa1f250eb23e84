"""Going through a document's findings: accept, skip, add to the word list, undo, save."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ngram_data import FOLDER
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import stamp_of
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.correcting.replacements import replacement_in
from ngram_engine.spell.correcting.saving import (
    changed_on_disk,
    exact_encoding,
    write_document,
)
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import StrPath, read_text

if TYPE_CHECKING:
    from ngram_engine.spell.checker import Checker

STATES = ("open", "accepted", "skipped", "added")
_OPEN, _ACCEPTED, _SKIPPED, _ADDED = range(4)


class _Action(NamedTuple):
    before: list[tuple[int, int, str | None]]  # index, state and replacement of what it changed
    added: str | None = None  # to the word list


class Review:
    """The original text never changes, so the findings' places stay as they were."""

    def __init__(
        self,
        text: str,
        findings: list[Finding],
        word_list: WordList | None = None,
        path: StrPath | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.original, self.findings, self.path = text, findings, path
        self._word_list = word_list
        self._stamp = stamp_of(path) if path else None
        self._encoding = exact_encoding(path, encoding) if path else (encoding, "")
        self._states = bytearray(len(findings))
        self._replacements: dict[int, str] = {}
        self._saved: dict[int, str] = {}
        self._history: list[_Action] = []

    @classmethod
    def open(
        cls, path: StrPath, checker: "Checker", encoding: str = "utf-8", progress: Progress = silent
    ) -> "Review":
        stamp, text = stamp_of(path), read_text(path, encoding, translate=False)
        findings = checker.check(text, progress, file=str(path))
        review = cls(text, findings, checker.word_list, path, encoding)
        review._stamp = stamp
        return review

    @property
    def remaining(self) -> int:
        return self._states.count(_OPEN)

    @property
    def changed(self) -> bool:
        """Whether there are edits that are not saved."""
        return self._replacements != self._saved

    @property
    def text(self) -> str:
        parts, done = [], 0
        for index, replacement in sorted(self._replacements.items()):
            parts += [self.original[done : self.findings[index].start], replacement]
            done = self.findings[index].end
        return "".join([*parts, self.original[done:]])

    def state(self, index: int) -> str:
        return STATES[self._states[index]]

    def replacement(self, index: int) -> str | None:
        return self._replacements.get(index)

    def accept(self, index: int, replacement: str | None = None) -> None:
        """Put `replacement`, or else the suggestion, in the finding's place."""
        finding = self.findings[index]
        if replacement is None and not finding.suggestion:
            raise NgramError(f"there is no suggestion for {finding.word!r}.", "Type one, or skip.")
        chosen = finding.suggestion if replacement is None else replacement
        edited = replacement_in(self.original, finding, chosen)
        self._settle([index], _ACCEPTED)
        self._replacements[index] = edited

    def accept_sure(self) -> int:
        """Accept every open finding that is sure, as one step. Gives how many."""
        sure = [i for i, f in enumerate(self.findings) if f.sure and self._states[i] == _OPEN]
        if sure:
            self._settle(sure, _ACCEPTED)
            self._replacements.update((index, self.findings[index].suggestion) for index in sure)
        return len(sure)

    def skip(self, index: int) -> None:
        self._settle([index], _SKIPPED)

    def add_word(self, index: int) -> None:
        """Add a typo's word to the word list, which settles its other findings too."""
        word = self.findings[index].word
        if self.findings[index].kind != "typo":
            raise NgramError(f"{word!r} is a known word, doubted for its context.", "Skip it.")
        words = self._word_list = self._word_list or WordList()
        new = word not in words
        words.add(word)
        others = [i for i in self._typos[word.lower()] if self._states[i] == _OPEN and i != index]
        self._settle([index, *others], _ADDED, word if new else None)

    @cached_property
    def _typos(self) -> dict[str, list[int]]:
        by_word = defaultdict(list)
        for index, finding in enumerate(self.findings):
            if finding.kind == "typo":
                by_word[finding.word.lower()].append(index)
        return by_word

    def _settle(self, indices: list[int], state: int, added: str | None = None) -> None:
        before = [(i, self._states[i], self._replacements.pop(i, None)) for i in indices]
        self._history.append(_Action(before, added))
        for index in indices:
            self._states[index] = state

    def undo(self) -> int | None:
        """Take back the last step, and give its finding; None if there was none."""
        if not self._history:
            return None
        before, added = self._history[-1]
        if added and self._word_list:
            self._word_list.remove(added)
        self._history.pop()
        for index, state, replacement in before:
            self._states[index] = state
            self._replacements.pop(index, None)
            if replacement is not None:
                self._replacements[index] = replacement
        return before[0][0]

    def save(self, path: StrPath | None = None) -> None:
        """Write the text to its own file, or to `path`, which is then its own."""
        target = path or self.path
        if not target or Path(target).resolve().is_relative_to(FOLDER.resolve()):
            raise NgramError("this has no file of your own.", "Give it a path.", setting="path")
        own = self.path and Path(target).resolve() == Path(self.path).resolve()
        if own and Path(target).exists() and stamp_of(target) != self._stamp:
            raise changed_on_disk(target)
        write_document(target, [self.text], *self._encoding)
        self.path, self._stamp, self._saved = target, stamp_of(target), dict(self._replacements)
