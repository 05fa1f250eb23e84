"""Writing files so that they appear whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, cast

from ngram_engine.runtime.errors import NgramError, blaming

# File ending -> the standard module whose `open` reads and writes it.
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@contextmanager
def atomic_file(path: str | Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only if the block ends well. `-` is standard output.

    `durable` waits for the disk, for files that cannot be made again after a power cut.
    """
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    with blaming(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
            return
        target = Path(path).resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def output_file(path: str | Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """`atomic_file`, compressed where the name ends in .gz, .bz2 or .xz."""
    module = COMPRESSIONS.get(Path(path).suffix.lower())
    with atomic_file(path, durable=durable) as file:
        if module is None:
            yield file
        elif module == "gzip":
            # No name, which would be the draft's. Level 9 takes several times as long as 4.
            with gzip.GzipFile("", "wb", 4, file, mtime=0) as zipped:
                yield cast(BinaryIO, zipped)
        else:
            with import_module(module).open(file, "wb") as packed:
                yield packed


def write_text(path: str | Path, pieces: str | Iterable[str]) -> None:
    """Write text, or its pieces one after another, as UTF-8."""
    with output_file(path) as file:
        for piece in [pieces] if isinstance(pieces, str) else pieces:
            file.write(piece.encode(errors="surrogateescape"))


def refuse_overwrite(output: str | Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Stop before a job replaces one of its own inputs."""
    if output is None or not os.path.isfile(output):
        return
    for source in inputs:
        with suppress(OSError):  # an input that is missing is reported when it is read
            if source is not None and os.path.samefile(0 if str(source) == "-" else source, output):
                raise NgramError("this is also an input. Choose another output path.", path=output)


def check_output(output: str | Path, inputs: Iterable[str | Path | None]) -> Path | None:
    """Stop before a long job if its result could not be saved. Gives a folder on the same disk."""
    refuse_overwrite(output, inputs)
    with blaming(output):
        if os.path.isdir(output):
            raise IsADirectoryError
        if str(output) == "-" or (os.path.exists(output) and not os.path.isfile(output)):
            return None
        folder = next(filter(Path.exists, Path(output).resolve().parents))
        if not folder.is_dir():
            raise NotADirectoryError
        if not os.access(folder, os.W_OK):
            raise PermissionError
    return folder
