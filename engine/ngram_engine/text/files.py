"""Finding and reading users' text: files, folders, compressed files and standard input."""

import codecs
import errno
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from ngram_engine.runtime.compression import decompressing, is_compressed
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import binary_type, is_clutter, wrong_type
from ngram_engine.runtime.wording import Phrase, Setting

StrPath = str | Path
Paths = StrPath | Iterable[StrPath]

BLOCK_BYTES = 1 << 20
MAX_LINE = 1 << 28  # characters
_SIGNATURE_BYTES = 512
_UTF16_LETTERS = re.compile(rb"\0?(?:[\t-~]\0){3}")
_NAME_IT = Phrase(
    "Name its encoding with {}, such as latin-1, cp1252 or utf-16.", Setting("encoding")
)
_peeked: dict[str, io.BufferedReader] = {}  # pipes that were looked into, and are yet to be read


class _Listed(list[str]):
    """Files that were just found, so that a job's layers need not each look for them again."""


def list_files(paths: Paths, wanted: Callable[[str], bool] = bool) -> list[str]:
    """Replace each folder by the `wanted` files below it, in sorted order.

    Clutter is left out, and so are pipes and devices, which might never end.
    """
    if isinstance(paths, _Listed):
        return paths
    files = _Listed()
    for path in map(str, [paths] if isinstance(paths, str | Path) else paths):
        if os.path.isdir(path):
            files.extend(filter(wanted, _walk(path, frozenset())))
        else:
            if path != "-":
                with blaming(path):
                    os.stat(path)
            files.append(path)
    return files


def _walk(folder: str, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back up the tree
        return
    with blaming(folder), os.scandir(folder) as scan:
        entries = sorted((e for e in scan if not is_clutter(e.name)), key=lambda e: e.name)
    for entry in entries:
        with blaming(entry.path):
            is_folder, is_file = entry.is_dir(), entry.is_file()
        if is_folder:
            yield from _walk(entry.path, above | {real})
        elif is_file or not os.path.exists(entry.path):  # reading reports a link that is broken
            yield entry.path


def plain_size(files: Iterable[StrPath]) -> int | None:
    """The bytes that reading will give, or None if a file is compressed or a stream."""
    total = 0
    for file in files:
        try:
            status = os.stat(file)
        except OSError:  # reading it will say why
            return None
        if is_compressed(file) or not stat.S_ISREG(status.st_mode):
            return None
        total += status.st_size
    return total


def first_bytes(path: StrPath, size: int) -> bytes:
    """A file's start. Of a stream, what has arrived so far, which is still there to be read."""
    name = str(path)
    if name != "-" and os.path.isfile(name):
        with open_bytes(name) as file:
            return file.read(size)
    if name != "-" and Path(name).is_fifo() and not is_compressed(name) and name not in _peeked:
        with blaming(name):
            _peeked[name] = open(name, "rb")  # noqa: SIM115  (`open_bytes` closes it)
    stream = getattr(sys.stdin, "buffer", None) if name == "-" else _peeked.get(name)
    with blaming(name):
        return stream.peek(size)[:size] if isinstance(stream, io.BufferedReader) else b""


@contextmanager
def open_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file for reading, through its decompressor if it has one. `-` is standard input."""
    with blaming(path), ExitStack() as stack:
        if str(path) != "-":
            opened = _peeked.pop(str(path), None) or open(path, "rb")  # noqa: SIM115
            file: BinaryIO = stack.enter_context(opened)
        elif sys.stdin is None:
            raise OSError(errno.EBADF, "Closed")
        else:
            file = sys.stdin.buffer
        yield stack.enter_context(decompressing(file, path))


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not text encodings, such as base64
        utf8 = codecs.lookup(encoding).name == "utf-8"
    except (LookupError, ValueError):
        remedy = "Try utf-8, latin-1, cp1252 or utf-16."
        raise NgramError(f"unknown encoding {encoding!r}.", remedy, setting="encoding") from None
    return codecs.getincrementaldecoder("utf-8-sig" if utf8 else encoding)()


def decode_chunks(
    file: BinaryIO, path: StrPath, encoding: str, *, translate: bool = True, remedy: str = _NAME_IT
) -> Iterator[str]:
    """Yield an open file's text as it comes. `translate` makes every line end a `\\n`."""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding), translate)
    line, finished = 1, False
    data = file.read(max(BLOCK_BYTES, _SIGNATURE_BYTES))
    if found := binary_type(data, path):
        raise wrong_type(path, found, "text")
    while not finished:
        finished = not data
        try:
            text = decoder.decode(data, finished)
        except UnicodeError as error:
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            line += len((before + b".").splitlines()) - 1
            if b"\0" in data[:_SIGNATURE_BYTES]:
                raise _not_text(data, path, line) from None
            cause = f"this is not {encoding} text."
            raise NgramError(cause, remedy, path=path, line=line, setting="encoding") from None
        if "\0" in text:
            raise _not_text(data, path, line + text.count("\n", 0, text.index("\0")))
        line += text.count("\n")
        if text:
            yield text
        if not finished:
            data = file.read(BLOCK_BYTES)


def _not_text(data: bytes, path: StrPath, line: int) -> NgramError:
    """The refusal of NUL bytes. UTF-16 has them too, beside every ASCII letter."""
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if marked or _UTF16_LETTERS.match(data):
        remedy = Phrase("Give {}.", Setting("encoding", "utf-16"))
        return NgramError("this looks like UTF-16.", remedy, path=path, setting="encoding")
    cause = "this holds NUL bytes, so it is binary data and not text."
    return NgramError(cause, "Check that it is the right file.", path=path, line=line)


def whole_lines(chunks: Iterable[str], path: StrPath, translate: bool = True) -> Iterator[str]:
    """Regroup text into blocks that end where lines do."""
    unfinished: list[str] = []
    for text in chunks:
        if cut := max(text.rfind("\n"), -1 if translate else text.rfind("\r")) + 1:
            yield "".join([*unfinished, text[:cut]])
            unfinished = []
        unfinished.append(text[cut:])
        if sum(map(len, unfinished)) > MAX_LINE:
            cause = f"a line is longer than the limit of {MAX_LINE:,} characters."
            raise NgramError(cause, "Break it up.", path=path)
    if last := "".join(unfinished):
        yield last


def read_chunks(path: StrPath, encoding: str = "utf-8", *, translate: bool = True) -> Iterator[str]:
    """A file's text, cut anywhere."""
    with open_bytes(path) as file:
        yield from decode_chunks(file, path, encoding, translate=translate)


def read_blocks(path: StrPath, encoding: str = "utf-8", *, translate: bool = True) -> Iterator[str]:
    """A file's text, in blocks of whole lines."""
    return whole_lines(read_chunks(path, encoding, translate=translate), path, translate)


def read_text(path: StrPath, encoding: str = "utf-8", *, translate: bool = True) -> str:
    """A whole file's text."""
    return "".join(read_blocks(path, encoding, translate=translate))


def split_lines(block: str) -> list[str]:
    """A block's lines without their ends. Unlike `str.splitlines`, only `\\n` ends one."""
    return block.removesuffix("\n").split("\n") if block else []


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines, without their ends."""
    for block in read_blocks(path, encoding):
        yield from split_lines(block)
