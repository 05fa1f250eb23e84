"""An input that formats can look into before one of them reads it, in a single pass."""

import codecs
import io
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from typing import BinaryIO

from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.read.line_ends import LineEnds
from ngram_engine.datasets.tables.table import SAMPLE_ROWS, Position
from ngram_engine.runtime.compression import is_compressed
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import binary_type, type_by_name, type_of
from ngram_engine.text import files
from ngram_engine.text.files import (
    MAX_LINE,
    first_bytes,
    open_bytes,
    plain_size,
    read_chunks,
    split_lines,
    whole_lines,
)

HEAD_LINES = 50
HEAD_CHARACTERS = 1 << 18
_HEAD_LIMIT = 1 << 23  # characters
_SIGNATURE_BYTES = 1 << 13
LONG_LINE = 1 << 20


class OpenedInput:
    """`position` follows the text. A format that counts rows or files moves it itself."""

    def __init__(self, path: str, options: TableOptions, *, keeps_returns: bool = False) -> None:
        self.path = path
        self.options = options
        self.type = type_of(path)
        if not (os.path.isfile(path) or os.path.isdir(path)):  # a stream
            self.type = binary_type(first_bytes(path, _SIGNATURE_BYTES), path) or self.type
        self.named_format = type_by_name(path).format
        self.likely_separator = ""  # if it was found while telling the format
        self.position = Position(total=plain_size([path]))
        self.line_ends = LineEnds() if keeps_returns else None
        self._has_returns = False
        self._chunks = self._read()
        self._exhausted = False
        self._files = ExitStack()

    def error(
        self, cause: str, remedy: str, line: int | None = None, setting: str | None = None
    ) -> NgramError:
        return NgramError(cause, remedy, path=self.path, line=line, setting=setting)

    def close(self) -> None:
        self._chunks.close()
        self._files.close()

    def seekable(self) -> BinaryIO:
        """The content, for a library that needs random access."""
        if os.path.isfile(self.path) and not is_compressed(self.path):
            with blaming(self.path):
                return self._files.enter_context(open(self.path, "rb"))
        with open_bytes(self.path) as file:
            return io.BytesIO(file.read())

    def _read(self) -> Generator[str, None, None]:
        for chunk in read_chunks(self.path, self.options.encoding, translate=False):
            self.position.done += len(chunk)
            if self.line_ends:
                self.line_ends.note(chunk)
            if "\r" in chunk:
                self._has_returns = True
                chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
            yield chunk

    @cached_property
    def start(self) -> str:
        """The first of the text, cut anywhere."""
        return next(self._chunks, "")

    def chunks(self) -> Iterator[str]:
        """The whole text in pieces cut anywhere, for a format that has no use for `head`."""
        return chain([self.start], self._chunks)

    @cached_property
    def _blocks(self) -> Iterator[str]:
        return whole_lines(self.chunks(), self.path)

    @cached_property
    def head(self) -> str:
        """The first lines, for a look only: a very long one has lost its middle."""
        return "\n".join(map(_clipped, self._head.split("\n")))

    @cached_property
    def _head(self) -> str:
        """The first whole lines: about a megabyte, or more where lines are long."""
        head = next(self._blocks, "")
        while len(head) < _HEAD_LIMIT and _is_too_little(head):
            if not (block := next(self._blocks, "")):
                self._exhausted = True
                break
            head += block
        return head

    @property
    def head_is_all(self) -> bool:
        return not self._head or self._exhausted

    def blocks(self) -> Iterator[str]:
        """The whole text in blocks of whole lines."""
        return chain([self._head], self._blocks)

    def byte_blocks(self) -> Iterator[bytes]:
        """The same as UTF-8. A file that is so already is read again, and not decoded at all."""
        is_utf8 = codecs.lookup(self.options.encoding).name == "utf-8"
        if not (is_utf8 and os.path.isfile(self.path)) or self._has_returns:
            yield from map(str.encode, self.blocks())
            return
        self.position.done = 0
        with open_bytes(self.path) as file:
            if (start := file.read(len(codecs.BOM_UTF8))) == codecs.BOM_UTF8:
                start = b""
            while block := b"".join([start, file.read(files.BLOCK_BYTES), file.readline(MAX_LINE)]):
                if len(block) > MAX_LINE:
                    cause = f"a line is longer than the limit of {MAX_LINE:,} bytes."
                    raise self.error(cause, "Break it up.")
                self.position.done += len(block)
                start = b""
                yield block

    def first_lines(self) -> list[tuple[int, str]]:
        return next(filled_lines([self.head]))[:SAMPLE_ROWS]

    @property
    def is_short(self) -> bool:
        """Whether a sample of rows holds the whole text."""
        return self.head_is_all and self.head.count("\n") < SAMPLE_ROWS


def filled_lines(blocks: Iterable[str], first: int = 1) -> Iterator[list[tuple[int, str]]]:
    """Each block's lines that are not blank, with their numbers."""
    for lines in map(split_lines, blocks):
        yield [(n, line) for n, line in enumerate(lines, first) if line and not line.isspace()]
        first += len(lines)


def _clipped(line: str) -> str:
    """Cut only where the quotation marks then still pair up as they did."""
    if len(line) <= LONG_LINE:
        return line
    start, stop = LONG_LINE // 4, len(line) - LONG_LINE // 4
    left, right = line[:start].rstrip('"\\'), line[stop:].lstrip('"\\')
    return line if line.count('"', len(left), len(line) - len(right)) % 2 else left + right


def _is_too_little(head: str) -> bool:
    """Too short, or cut within one of its first quoted fields."""
    if len(head) < HEAD_CHARACTERS or head.count("\n") < HEAD_LINES:
        return True
    marks = head.count('"') - 2 * head.count('""')
    return marks % 2 == 1 and marks < 2 * HEAD_LINES
