"""The process's standard streams, which may be closed, unbuffered or on a full disk."""

import io
import os
import sys


def prepare_streams() -> None:
    # A closed stream's number would go to the next file that is opened. In its place, put one that
    # fails in the same way; or for standard error, one that swallows the notes.
    if sys.stdin is None:
        sys.stdin = _stand_in(0, os.O_WRONLY, "r")
    if sys.stdout is None:
        sys.stdout = _stand_in(1, os.O_RDONLY, "w")
    if sys.stderr is None:
        sys.stderr = _stand_in(2, os.O_WRONLY, "w")
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # With PYTHONUNBUFFERED, a write that a full disk cuts short would pass for a whole one.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(sys.stdout.buffer), line_buffering=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is UTF-8 like all our files; a screen shows what it can.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


def _stand_in(descriptor: int, flags: int, mode: str) -> io.TextIOWrapper:
    _point_at_nothing(descriptor, flags)
    return io.TextIOWrapper(open(descriptor, f"{mode}b", closefd=False), "utf-8", "replace")


def _point_at_nothing(descriptor: int, flags: int) -> None:
    os.dup2(os.open(os.devnull, flags), descriptor)


def abandon_failed_streams() -> None:
    """Drop what could not be written, or Python would report it again and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            _point_at_nothing(stream.fileno(), os.O_WRONLY)
