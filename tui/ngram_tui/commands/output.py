"""What commands print: results on standard output, notes and progress on standard error."""

import json
import math
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

from ngram_engine.runtime import Phrase, Progress, Step, worded
from ngram_tui.commands.signals import stop_if_signalled
from ngram_tui.views.plain import as_flag, printable
from ngram_tui.views.progress import Pace

if TYPE_CHECKING:
    from rich.console import RenderableType

_REDRAW_SECONDS = 0.1


def show(*parts: "RenderableType") -> None:
    """Print renderables, a blank line between them."""
    from rich.console import Console

    # A pipe has no width of its own, and folded cells are hard to grep.
    console = Console(highlight=False, markup=False, width=None if sys.stdout.isatty() else 160)
    for index, part in enumerate(parts):
        if index:
            console.print()
        console.print(part)


def show_lines(lines: Iterable[str]) -> None:
    """Print lines as they come, unwrapped. Outside text in them goes through `printable` first."""
    sys.stdout.writelines(line + "\n" for line in lines)


def show_json(result: Mapping[str, Any]) -> None:
    """Print one JSON object. A value that is an iterator is streamed as a list.

    A callable value is called when its turn comes, so it can give totals of a stream before it.
    """
    write = sys.stdout.write
    write("{")
    for index, (key, value) in enumerate(result.items()):
        write(f"{', ' if index else ''}{json.dumps(key)}: ")
        if isinstance(value, Iterator):
            write("[")
            sys.stdout.writelines((", " if i else "") + _dump(item) for i, item in enumerate(value))
            write("]")
        else:
            write(_dump(_with_flags(value() if callable(value) else value)))
    write("}\n")


def _with_flags(value: Any) -> Any:
    """A note, or a list of notes, as the command line words it."""
    if isinstance(value, list) and any(isinstance(item, Phrase) for item in value):
        return [worded(item, as_flag) for item in value]
    return worded(value, as_flag) if isinstance(value, Phrase) else value


_ENCODER = json.JSONEncoder(allow_nan=False, default=lambda value: value.tolist())


def _dump(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_finite(value))


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it becomes null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _clear_line() -> str:
    """With spaces, since an old Windows console would print an escape sequence as it stands."""
    return f"\r{' ' * (get_terminal_size().columns - 1)}\r"


def note(message: object) -> None:
    """Say something that is not the result. A standard error that fails does not stop the job."""
    clear = _clear_line() if sys.stderr.isatty() else ""
    lines = worded(message, as_flag).split("\n")
    with suppress(OSError):
        sys.stderr.write(clear + "".join(printable(line) + "\n" for line in lines))


@contextmanager
def progress_line(*, streaming: bool = False) -> Iterator[Progress]:
    """A progress callback that redraws one line, if standard error is a terminal.

    A `streaming` command prints as it goes, so it shows progress only when that is redirected.
    """
    if not sys.stderr.isatty() or (streaming and sys.stdout.isatty()):
        yield stop_if_signalled
        return
    pace = Pace()
    drawn = time.monotonic()

    def draw(step: Step) -> None:
        nonlocal drawn
        stop_if_signalled(step)
        pace.update(step)
        if time.monotonic() - drawn >= _REDRAW_SECONDS:
            drawn = time.monotonic()
            sys.stderr.write(_clear_line() + pace.describe()[: get_terminal_size().columns - 1])
            sys.stderr.flush()

    try:
        yield draw
    finally:
        sys.stderr.write(_clear_line())
