"""Runs the app in a terminal until the user quits, a signal arrives or the terminal closes."""

import os
import sys
import threading
import time
from pathlib import Path

from ngram_engine.runtime import NgramError
from ngram_tui import jobs
from ngram_tui.app import NgramApp
from ngram_tui.commands.signals import INTERRUPTED, on_ending

_WATCH_SECONDS = 0.1
_cleaning = threading.Lock()


def run_app(path: Path | None) -> int:
    """Run the app to its end, and give the exit status."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise NgramError("the app needs a terminal.", "For the commands, see `ngram-tui --help`.")
    # A job in plain Python holds the interpreter this long each time the screen wants it.
    sys.setswitchinterval(0.001)
    app = NgramApp(path)
    # Only noted: an exception at any point of the event loop would strand Textual's threads.
    signals: list[int] = []
    on_ending(lambda ending, _: signals.append(ending))
    threading.Thread(target=_watch, args=(app, signals), name="ngram-watch", daemon=True).start()
    try:
        app.run()
    finally:
        stopped = _clean_up(app)
    status = app.return_code or 0
    if not stopped:
        # What is left is importing or compiling, which cannot be interrupted and loses nothing.
        sys.stdout.flush()
        os._exit(status)
    return status


def _watch(app: NgramApp, signals: list[int]) -> None:
    """The terminal is watched itself, because its hang-up signal may be ignored or never sent."""
    while sys.stdin.isatty():
        if signals and app.is_running:
            signals.clear()
            app.call_later(app.leave, INTERRUPTED)
        time.sleep(_WATCH_SECONDS)
    _clean_up(app)


def _clean_up(app: NgramApp) -> bool:
    """True if every job has ended. Without a terminal, this ends the process."""
    with _cleaning:
        try:
            stopped = jobs.stop_all()
            app.remove_scratch()
        finally:
            if not sys.stdin.isatty():
                os._exit(INTERRUPTED)  # Textual's own shutdown can wait for ever to write to it
    return stopped
