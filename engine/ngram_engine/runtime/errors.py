"""The one error family: anything a user can cause, and can fix."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ngram_engine.runtime.wording import Wording, as_keyword, joined, worded


class NgramError(Exception):
    """Bad input or a bad setting: its `cause`, and the `remedy`. Either may be a `Phrase`.

    `path` or `setting` (a parameter's name) says what is at fault, so that a form can point at it.
    """

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: str | Path | None = None,
        line: int | None = None,
        setting: str | None = None,
    ) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy
        self.path = path
        self.line = line
        self.setting = setting

    @property
    def message(self) -> str:
        return joined(self.cause, self.remedy)

    def describe(self, wording: Wording) -> str:
        """The place, the cause and the remedy, with settings named as an interface names them."""
        message = worded(self.message, wording)
        if self.path is None:
            return message
        name = "standard input" if str(self.path) == "-" else self.path
        line = "" if self.line is None else f", line {self.line}"
        return f"{name}{line}: {message}"

    def __str__(self) -> str:
        return self.describe(as_keyword)


_FILE_IN_THE_WAY = "a file stands where a folder is needed.", "Check the path."
_EXPLANATIONS: dict[int | None, tuple[str, str]] = {
    errno.ENOENT: ("no such file or folder.", "Check the path."),
    errno.EACCES: ("permission denied.", "Check its permissions, or choose another path."),
    errno.EISDIR: ("this is a folder.", "Give the name of a file."),
    errno.ENOTDIR: _FILE_IN_THE_WAY,
    errno.EEXIST: _FILE_IN_THE_WAY,
    errno.ELOOP: ("its symbolic links lead in a circle.", "Mend them, or choose another path."),
    errno.ENOSPC: ("No space left on device.", "Free some, or write to another disk."),
    errno.EBADF: ("this is closed.", "Check the redirections."),
}


def explained(error: OSError, path: str | Path | None = None) -> NgramError:
    """The operating system's error in our own words."""
    unusual = f"{error.strerror or error}.", "Check the file and disk."
    return NgramError(*_EXPLANATIONS.get(error.errno, unusual), path=path or error.filename)


@contextmanager
def blaming(path: str | Path) -> Iterator[None]:
    """Turn the operating system's errors into an `NgramError` that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise explained(error, path) from error
