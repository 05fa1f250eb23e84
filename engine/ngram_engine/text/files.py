"""Finding and reading users' text: files, folders, compressed files and standard input."""

import codecs
import io
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from ngram_engine.runtime.atomic import COMPRESSIONS
from ngram_engine.runtime.errors import NgramError, blaming

StrPath = str | Path
Paths = StrPath | Iterable[StrPath]

BLOCK_BYTES = 1 << 20
MAX_LINE = 1 << 28  # characters
ARPA_START = re.compile(r"\\data\\\s+ngram\s+1\s*=")
_NAME_IT = "Name its encoding with --encoding, such as latin-1, cp1252 or utf-16."
_BINARY = "this holds NUL bytes, so it is not text. If it is UTF-16, add --encoding utf-16."
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def is_clutter(name: str) -> bool:
    """Whether a folder entry was left by a tool rather than put there by a person."""
    return name.startswith(".") or name.lower() in _CLUTTER


class _Listed(list[str]):
    """Files that were just found, so that a job's layers need not each look for them again."""


def list_files(paths: Paths, wanted: Callable[[str], bool] = bool) -> list[str]:
    """Replace each folder by the `wanted` files below it, in sorted order and without clutter."""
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
        if entry.is_dir():
            yield from _walk(entry.path, above | {real})
        else:
            yield entry.path


def plain_size(files: Iterable[StrPath]) -> int | None:
    """The bytes that reading will give, or None if a file is compressed or a stream."""
    total = 0
    for file in files:
        try:
            status = os.stat(file)
        except OSError:  # reading it will say why
            return None
        if _compression(file) or not stat.S_ISREG(status.st_mode):
            return None
        total += status.st_size
    return total


def _compression(path: StrPath) -> str | None:
    return COMPRESSIONS.get(os.path.splitext(path)[1].lower())


@contextmanager
def open_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file for reading, through its decompressor if it has one. `-` is standard input."""
    with blaming(path), ExitStack() as stack:
        file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
        if module := _compression(path):
            file = stack.enter_context(import_module(module).open(file))
        try:
            yield file
        except (EOFError, lzma.LZMAError, zlib.error) as error:
            raise NgramError(
                f"the compressed data is damaged ({error}). Copy or download it again.", path=path
            ) from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not text encodings, such as base64
        utf8 = codecs.lookup(encoding).name == "utf-8"
    except (LookupError, ValueError):
        raise NgramError(
            f"unknown encoding {encoding!r}. Try --encoding utf-8, latin-1, cp1252 or utf-16.",
            setting="encoding",
        ) from None
    return codecs.getincrementaldecoder("utf-8-sig" if utf8 else encoding)()


def decode_chunks(
    file: BinaryIO, path: StrPath, encoding: str, *, translate: bool = True, remedy: str = _NAME_IT
) -> Iterator[str]:
    """Yield an open file's text as it comes. `translate` makes every line end a `\\n`."""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding), translate)
    line, finished = 1, False
    while not finished:
        data = file.read(BLOCK_BYTES)
        finished = not data
        try:
            text = decoder.decode(data, finished)
        except UnicodeError as error:
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            raise NgramError(
                _BINARY if b"\0" in data[:100] else f"this is not {encoding} text. {remedy}",
                path=path,
                line=line + len((before + b".").splitlines()) - 1,
            ) from None
        if "\0" in text:
            raise NgramError(_BINARY, path=path, line=line + text.count("\n", 0, text.index("\0")))
        line += text.count("\n")
        if text:
            yield text


def whole_lines(chunks: Iterable[str], path: StrPath, translate: bool = True) -> Iterator[str]:
    """Regroup text into blocks that end where lines do."""
    unfinished: list[str] = []
    for text in chunks:
        if cut := max(text.rfind("\n"), -1 if translate else text.rfind("\r")) + 1:
            yield "".join([*unfinished, text[:cut]])
            unfinished = []
        unfinished.append(text[cut:])
        if sum(map(len, unfinished)) > MAX_LINE:
            message = f"a line is longer than the limit of {MAX_LINE:,} characters. Break it up."
            raise NgramError(message, path=path)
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
