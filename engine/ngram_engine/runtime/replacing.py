"""Replacing a file whole or not at all, through a draft beside it."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ngram_engine.runtime.errors import NgramError


@contextmanager
def replacing(target: Path, *, editing: bool) -> Iterator[BinaryIO]:
    """Open a draft that becomes `target` if the block ends well. `output_file` says more."""
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "Permission denied")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            can_stand_in = not exists or _copy_identity(target, draft)
            yield file
            if editing:
                _sync(file)
        if editing and not can_stand_in:
            _overwrite(target, draft)
        else:
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_identity(target: Path, draft: Path) -> bool:
    """Give the draft the target's owner, mode and attributes. True if nothing would be lost."""
    status = target.stat()
    copied = False
    if hasattr(os, "listxattr"):  # elsewhere, Python cannot see attributes or access lists
        with suppress(OSError):
            os.chown(draft, status.st_uid, status.st_gid)
            for name in _attributes(draft) - _attributes(target):  # inherited from the folder
                os.removexattr(draft, name)
            for name in _attributes(target):
                os.setxattr(draft, name, os.getxattr(target, name))
            copied = True
    draft.chmod(stat.S_IMODE(status.st_mode))  # last, since a change of owner clears some bits
    return copied and status.st_nlink == 1


def _attributes(path: Path) -> set[str]:
    try:
        return set(os.listxattr(path))
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return set()


def _overwrite(target: Path, draft: Path) -> None:
    """Copy a finished draft into the target itself, which so keeps its links and its owner."""
    with draft.open("rb") as source, target.open("r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:  # Growing comes first, so that a full disk is met before a byte has changed.
            source.seek(size)
            _copy(source, file)
        except BaseException:
            file.truncate(size)
            raise
        try:
            source.seek(0)
            file.seek(0)
            _copy(source, file)
            file.truncate()
            _sync(file)
        except BaseException as error:
            whole = draft.rename(draft.with_name(f"{target.name}.{secrets.token_hex(2)}.saved"))
            remedy = f"Its whole new text is in {whole}."
            raise NgramError("writing this was cut short.", remedy, path=target) from error


def _copy(source: BinaryIO, file: BinaryIO) -> None:
    # A buffered file reports a write that was cut short, where a raw one returns a count.
    with open(file.fileno(), "wb", closefd=False) as buffered:
        shutil.copyfileobj(source, buffered)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
