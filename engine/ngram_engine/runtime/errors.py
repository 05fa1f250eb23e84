"""The one error family: anything a user can cause, and can fix."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class NgramError(Exception):
    """Bad input or a bad setting. The message names the cause and the remedy.

    `path` or `setting` (a parameter's name) says what is at fault, so that a form can point at it.
    """

    def __init__(
        self,
        message: str,
        *,
        path: str | Path | None = None,
        line: int | None = None,
        setting: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line
        self.setting = setting

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        name = "standard input" if str(self.path) == "-" else self.path
        line = "" if self.line is None else f", line {self.line}"
        return f"{name}{line}: {self.message}"


_REMEDIES = {
    FileNotFoundError: "no such file or folder. Check the path.",
    PermissionError: "permission denied. Check its permissions, or choose another path.",
    IsADirectoryError: "this is a folder. Give the name of a file.",
    NotADirectoryError: "a file stands where a folder is needed. Check the path.",
    FileExistsError: "a file stands where a folder is needed. Check the path.",
}


@contextmanager
def blaming(path: str | Path) -> Iterator[None]:
    """Turn the operating system's errors into an `NgramError` that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = _REMEDIES.get(type(error), f"{error.strerror or error}. Check the file and disk.")
        raise NgramError(remedy, path=path) from error
