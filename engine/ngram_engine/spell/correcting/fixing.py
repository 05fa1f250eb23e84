"""Applying the findings that are sure, or showing what that would change."""

import io
import json
import os
import re
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import IO, NamedTuple

from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import stamp_of
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.correcting.saving import (
    changed_on_disk,
    exact_encoding,
    write_document,
)
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.project.listing import DocumentList, list_documents
from ngram_engine.text.files import Paths, StrPath, open_bytes, read_chunks, whole_lines

_CONTEXT = 3  # lines on each side of a change, as `diff -u` has
_IN_MEMORY = 1 << 22  # bytes of a file's findings; the rest wait on disk
_BATCH = 1024
_STORED = attrgetter(*Finding.__match_args__[1:-1])  # all but `file` and `explain`


class Correction(NamedTuple):
    """One file and its findings. It holds until the next one is asked for."""

    file: str
    source: str  # the file, or a copy of a pipe, which cannot be read twice
    encoding: str
    stamp: tuple[int, int]
    spool: IO[str]

    def findings(self) -> Iterator[Finding]:
        self.spool.seek(0)
        return (Finding(self.file, *row) for line in self.spool for row in json.loads(line))

    def apply(self) -> None:
        """Rewrite the file, if there is anything to fix. A pipe's text goes to standard output."""
        piped = self.source != self.file
        if piped or any(finding.sure for finding in self.findings()):
            encoding = exact_encoding(self.source, self.encoding)
            write_document("-" if piped else self.file, self._fixed(), *encoding)

    def diff(self, folder: StrPath = ".") -> Iterator[str]:
        """The lines of a unified diff of what `apply` would change, each with its own line end.

        It names the file from `folder`, where it is to be applied.
        """
        if any(finding.sure for finding in self.findings()):
            name = _for_patch(self._name_from(folder))
            yield from (f"--- {name}\n", f"+++ {name}\n")
            _, mark = exact_encoding(self.source, self.encoding)
            old, new = (self._lines(chain([mark], c)) for c in (self._original(), self._fixed()))
            yield from _hunks(zip(old, new, strict=True))

    def write_diff(self, path: StrPath, folder: StrPath = ".") -> None:
        """In the file's own bytes, for `patch`. That cannot read UTF-16, so UTF-8 stands in."""
        codec, _ = exact_encoding(self.source, self.encoding)
        write_document(path, self.diff(folder), codec if "\n".encode(codec) == b"\n" else "utf-8")

    def _name_from(self, folder: StrPath) -> str:
        if self.source != self.file:
            return self.file
        return os.path.relpath(os.path.realpath(self.file), os.path.realpath(folder))

    def _lines(self, chunks: Iterable[str]) -> Iterator[str]:
        for block in whole_lines(chunks, self.file):
            yield from io.StringIO(block, "\n")

    def _original(self) -> Iterator[str]:
        yield from read_chunks(self.source, self.encoding, translate=False)
        if stamp_of(self.source) != self.stamp:
            raise changed_on_disk(self.file)

    def _fixed(self) -> Iterator[str]:
        edits = (finding for finding in self.findings() if finding.sure)
        edit, offset, done = next(edits, None), 0, 0
        for chunk in self._original():
            parts = []
            while edit and edit.start < offset + len(chunk):
                parts += [chunk[done - offset : edit.start - offset], edit.suggestion]
                done, edit = edit.end, next(edits, None)
            yield "".join([*parts, chunk[done - offset :]])
            offset += len(chunk)
            done = max(done, offset)


def corrections(
    checker: Checker,
    paths: Paths,
    *,
    encoding: str = "utf-8",
    project: Paths = (),
    progress: Progress = silent,
) -> Iterator[Correction]:
    """One for each pipe, and then for each file that has findings."""
    check = partial(checker.check_files, encoding=encoding, project=project, progress=progress)
    stamps = {}
    for file in list_documents(paths, encoding=encoding).without_repeats():
        if file != "-" and os.path.isfile(file):
            stamps[file] = stamp_of(file)
            continue
        with TemporaryDirectory() as folder:
            source = os.path.join(folder, "copy-" + os.path.basename(split_compression(file)[0]))
            with open_bytes(file) as pipe, open(source, "wb") as copy:
                shutil.copyfileobj(pipe, copy)
            found = check(source)
            with _known_as(file), _spooled(found) as spool:
                yield Correction(file, source, encoding, stamp_of(source), spool)
    findings = check(DocumentList(stamps))
    for file, found in groupby(findings, attrgetter("file")):
        with _spooled(found) as spool:
            yield Correction(file, file, encoding, stamps[file], spool)


def patch_folder(files: Iterable[str]) -> str:
    """Where a diff of these files applies: the nearest folder, from here up, that holds them all.

    Neither `git apply` nor `patch` takes an absolute path or one with `..`.
    """
    folders = {os.path.dirname(os.path.realpath(file)) for file in files if os.path.isfile(file)}
    return os.path.commonpath([os.getcwd(), *folders])


@contextmanager
def _known_as(file: str) -> Iterator[None]:
    """Have errors name the pipe, and not its copy."""
    try:
        yield
    except NgramError as error:
        error.path = file
        raise


@contextmanager
def _spooled(findings: Iterator[Finding]) -> Iterator[IO[str]]:
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="ascii") as spool:
        while rows := list(map(_STORED, islice(findings, _BATCH))):
            spool.write(json.dumps(rows) + "\n")
        yield spool


def _for_patch(file: str) -> str:
    """A name as Git writes it: a tab ends one with spaces, and odd bytes are quoted in octal."""
    name = os.fsencode(file := file.replace(os.sep, "/"))
    escaped = re.sub(rb'[^ -~]|["\\]|^ | $', lambda odd: b"\\%03o" % ord(odd[0]), name)
    if escaped != name:
        return f'"{escaped.decode()}"'
    return f"{file}\t" if " " in file else file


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
