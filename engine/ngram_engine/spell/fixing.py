"""Applying the findings that are sure, or showing what that would change."""

import io
import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.saving import changed_on_disk, exact_encoding, stamp_of, write_document
from ngram_engine.text.files import Paths, list_files, read_chunks, read_text, whole_lines

_CONTEXT = 3  # lines on each side of a change, as `diff -u` has


class Correction(NamedTuple):
    """One file and its findings."""

    file: str
    findings: list[Finding]
    encoding: str
    stamp: tuple[int, int] | None = None  # of a file on disk
    text: str | None = None  # of a pipe, which cannot be read twice

    def apply(self) -> None:
        """Rewrite the file, if there is anything to fix. A pipe's text goes to standard output."""
        if self.text is not None:
            write_document("-", self._fixed(), self.encoding)
        elif any(finding.sure for finding in self.findings):
            write_document(self.file, self._fixed(), *exact_encoding(self.file, self.encoding))

    def diff(self) -> Iterator[str]:
        """The lines of a unified diff of what `apply` would change, each with its own line end."""
        if any(finding.sure for finding in self.findings):
            yield from (f"--- {self.file}\n", f"+++ {self.file}\n")
            mark = exact_encoding(self.file, self.encoding)[1] if self.text is None else ""
            old, new = (self._lines(chain([mark], c)) for c in (self._original(), self._fixed()))
            yield from _hunks(zip(old, new, strict=True))

    def _lines(self, chunks: Iterable[str]) -> Iterator[str]:
        for block in whole_lines(chunks, self.file):
            yield from io.StringIO(block, "\n")

    def _original(self) -> Iterator[str]:
        if self.text is not None:
            yield self.text
            return
        yield from read_chunks(self.file, self.encoding, translate=False)
        if stamp_of(self.file) != self.stamp:
            raise changed_on_disk(self.file)

    def _fixed(self) -> Iterator[str]:
        edits = deque(finding for finding in self.findings if finding.sure)
        offset = done = 0
        for chunk in self._original():
            parts = []
            while edits and edits[0].start < offset + len(chunk):
                edit = edits.popleft()
                parts += [chunk[done - offset : edit.start - offset], edit.suggestion]
                done = edit.end
            yield "".join([*parts, chunk[done - offset :]])
            offset += len(chunk)
            done = max(done, offset)


def corrections(
    checker: Checker, paths: Paths, *, encoding: str = "utf-8", progress: Progress = silent
) -> Iterator[Correction]:
    """One for each file that has findings, and for each pipe."""
    files = {os.path.realpath(file): file for file in reversed(list_files(paths))}
    stamps = {}
    for file in reversed(files.values()):
        if file != "-" and os.path.isfile(file):
            stamps[file] = stamp_of(file)
        else:
            text = read_text(file, encoding, translate=False)
            yield Correction(file, checker.check(text, progress, file=file), encoding, text=text)
    findings = checker.check_files(stamps, encoding=encoding, progress=progress)
    for file, found in groupby(findings, attrgetter("file")):
        yield Correction(file, list(found), encoding, stamps[file])


def _hunks(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A fix never adds or removes a line, so the two sides need no aligning."""
    hunk: deque[tuple[str, str]] = deque()
    first, quiet = 1, None  # the hunk's first line; unchanged lines since its last change
    for old, new in pairs:
        hunk.append((old, new))
        if old != new:
            quiet = 0
        elif quiet is not None and (quiet := quiet + 1) > 2 * _CONTEXT:
            yield from _hunk(first, list(hunk)[: _CONTEXT - quiet])
            quiet = None
        while quiet is None and len(hunk) > _CONTEXT:
            hunk.popleft()
            first += 1
    if quiet is not None:
        yield from _hunk(first, list(hunk)[: len(hunk) - max(quiet - _CONTEXT, 0)])


def _hunk(first: int, pairs: list[tuple[str, str]]) -> Iterator[str]:
    yield f"@@ -{first},{len(pairs)} +{first},{len(pairs)} @@\n"
    for old, new in pairs:
        for line in [" " + old] if old == new else ["-" + old, "+" + new]:
            yield from (
                [line] if line.endswith("\n") else [line + "\n", "\\ No newline at end of file\n"]
            )
