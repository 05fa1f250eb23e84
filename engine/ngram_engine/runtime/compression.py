"""Files that are compressed, as their endings say."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from ngram_engine.runtime.errors import NgramError

# File ending -> the module whose `open` reads and writes it.
COMPRESSIONS = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_GZIP_LEVEL = 4  # level 9 takes several times as long


def split_compression(path: str | Path) -> tuple[str, str]:
    """`("posts.csv", ".gz")`, or `("posts.csv", "")` if the file is not compressed."""
    stem, ending = os.path.splitext(path)
    return (stem, ending.lower()) if ending.lower() in COMPRESSIONS else (str(path), "")


def is_compressed(path: str | Path) -> bool:
    return bool(split_compression(path)[1])


@contextmanager
def decompressing(file: BinaryIO, path: str | Path) -> Iterator[BinaryIO]:
    """Read an open file through its decompressor, if its name calls for one."""
    if not (ending := split_compression(path)[1]):
        yield file
        return
    module = import_module(COMPRESSIONS[ending])
    own_errors = [getattr(module, n) for n in ("LZMAError", "ZstdError") if hasattr(module, n)]
    try:
        with module.open(file) as unpacked:
            yield unpacked
    except (EOFError, zlib.error, *own_errors) as error:
        cause = f"the compressed data is damaged ({error})."
        raise NgramError(cause, "Copy or download it again.", path=path) from error


@contextmanager
def compressing(file: BinaryIO, path: str | Path) -> Iterator[BinaryIO]:
    """Write to an open file through a compressor, if its name calls for one."""
    if not (ending := split_compression(path)[1]):
        yield file
        return
    module = import_module(COMPRESSIONS[ending])
    if ending == ".gz":  # with no name or time in its header, so that equal data gives equal files
        packed = module.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)
    else:
        packed = module.open(file, "wb")
    with packed:
        yield packed
