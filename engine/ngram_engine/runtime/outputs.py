"""The one place that opens outputs, and that refuses an output which would cost the user a file."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ngram_engine.runtime.compression import compressing, split_compression
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import TYPES, FileType, Kind, is_clutter, type_by_name, type_of
from ngram_engine.runtime.replacing import replacing
from ngram_engine.runtime.wording import Phrase, Setting

STANDARD_OUTPUT = "standard output"  # as a message names it

_STANDARD_OUTPUT_DESCRIPTOR = 1
_MOST_LINKS = 40
_BINARY = (Kind.MODEL, Kind.CLASSIFIER)
# What is written -> what it may replace unasked. A shell pattern after a forgotten name puts a
# user's text where these outputs go.
_REPLACES = {
    Kind.MODEL: (Kind.MODEL, Kind.ARPA),
    Kind.ARPA: (Kind.MODEL, Kind.ARPA),
    Kind.CLASSIFIER: (Kind.CLASSIFIER,),
    Kind.TOKEN_STREAM: (Kind.TOKEN_STREAM,),
}


@contextmanager
def output_file(path: str | Path, *, editing: bool = False) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only if the block ends well, compressed if its name says so.

    `-` and `/dev/stdout` are standard output. `editing` is for a file that the user wrote: it keeps
    its owner, mode, hard links and attributes, and is on the disk before the block ends.
    """
    name = STANDARD_OUTPUT if is_standard_output(path) else path
    with blaming(name), _opened(path, editing) as file, compressing(file, path) as packed:
        yield packed


def _opened(path: str | Path, editing: bool) -> AbstractContextManager[BinaryIO]:
    if is_standard_output(path):
        return _standard_output()
    if (descriptor := _descriptor(path)) is not None:  # opening its name again would empty it
        return open(descriptor, "wb", closefd=False)
    if _is_device(path):
        return open(path, "wb")
    return replacing(Path(os.path.realpath(path)), editing=editing)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "Closed")
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


def write_text(path: str | Path, pieces: str | Iterable[str]) -> None:
    """Write text, or its pieces one after another, as UTF-8."""
    with output_file(path) as file:
        for piece in [pieces] if isinstance(pieces, str) else pieces:
            file.write(piece.encode(errors="surrogateescape"))


def is_standard_output(path: str | Path | None) -> bool:
    if path is None:
        return False
    return str(path) == "-" or _descriptor(path) == _STANDARD_OUTPUT_DESCRIPTOR


def _descriptor(path: str | Path) -> int | None:
    """The open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _is_device(path: str | Path) -> bool:
    """Whether the path is something other than a file, such as a pipe. A loop of links raises."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return False


def check_output(
    output: str | Path,
    inputs: Iterable[str | Path | None] = (),
    *,
    writes: str | None = None,
    force: bool = False,
) -> Path | None:
    """Stop before a job if its result could not be saved, or would do harm.

    `inputs` are files, and folders that are read whole. `writes` is a format in `kinds.TYPES`, and
    `force` lets it replace a file of another kind. Gives a folder on the output's disk.
    """
    refuse_overwrite(output, inputs)
    if is_standard_output(output):
        if writes and TYPES[writes].kind in _BINARY and sys.stdout and sys.stdout.isatty():
            cause = f"a terminal cannot show {TYPES[writes].description}."
            raise NgramError(cause, "Give the name of a file.", setting="output")
        return None
    with blaming(output):
        if os.path.isdir(output) or str(output).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "Is a folder")
        if _descriptor(output) is not None or _is_device(output):
            return None
        if writes:
            _refuse_misleading_name(output, TYPES[writes])
        if writes and not force:
            _refuse_other_kind(output, TYPES[writes])
        folder = next(filter(Path.exists, Path(os.path.realpath(output)).parents))
        if not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, "Permission denied")
    return folder


def refuse_overwrite(output: str | Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Stop before a job writes over one of its inputs, or into a folder that it reads."""
    if output is None:
        return
    name = STANDARD_OUTPUT if is_standard_output(output) else output
    existing = _file_status(output, _STANDARD_OUTPUT_DESCRIPTOR)
    for source in filter(None, inputs):
        if existing and (read := _file_status(source, 0)) and os.path.samestat(read, existing):
            raise NgramError("this is also an input.", "Choose another output path.", path=name)
        if str(output) != "-" and os.path.isdir(source) and _is_read_with(output, source):
            cause = f"this is in the folder {source}, so it would be read as an input next time."
            raise NgramError(cause, "Choose an output outside it.", path=name)


def _file_status(path: str | Path, standard_descriptor: int) -> os.stat_result | None:
    with suppress(OSError):  # an input that is missing is reported when it is read
        status = os.stat(standard_descriptor if str(path) == "-" else path)
        return status if stat.S_ISREG(status.st_mode) else None
    return None


def _is_read_with(path: str | Path, folder: str | Path) -> bool:
    inside, top = Path(os.path.realpath(path)), os.path.realpath(folder)
    return inside.is_relative_to(top) and not any(map(is_clutter, inside.relative_to(top).parts))


def _refuse_misleading_name(output: str | Path, written: FileType) -> None:
    promised = type_by_name(output)
    ending = os.path.splitext(split_compression(output)[0])[1].lower()
    # `.lm` says no more than "language model".
    fits = promised is written or (ending == ".lm" and written.kind is Kind.MODEL)
    if ending == ".bin" and written.kind not in _BINARY:
        expected = "a binary file"
    elif fits or promised.kind in (Kind.TEXT, Kind.MARKUP, Kind.SOURCE):
        return
    else:
        expected = promised.description
    cause = f"this name promises {expected}, but {written.description} would be written."
    usual = written.endings.split()[0] if written.endings else ".txt"
    raise NgramError(cause, f"End it with {usual}.", path=output)


def _refuse_other_kind(output: str | Path, written: FileType) -> None:
    if written.kind not in _REPLACES or not os.path.exists(output) or not os.path.getsize(output):
        return
    if (found := type_of(output)).kind not in (Kind.EMPTY, *_REPLACES[written.kind]):
        raise NgramError(
            f"this is {found.description}, which {written.description} would replace.",
            Phrase("Choose another name, or give {} to replace it.", Setting("force", True)),
            path=output,
        )
