"""The `ngram-tui` command: the app, or one headless command, and how each ends."""

import gc
import os
import sys
from pathlib import Path

from ngram_engine.runtime import STANDARD_OUTPUT, NgramError, blaming, explained, on_first_compile
from ngram_tui.commands.output import note
from ngram_tui.commands.signals import INTERRUPTED, run_interruptibly
from ngram_tui.commands.streams import abandon_failed_streams, prepare_streams
from ngram_tui.views.plain import as_flag


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status."""
    try:
        status = _dispatch(arguments)
        with blaming(STANDARD_OUTPUT):  # a small result meets a full disk only now
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader had enough, as `head` does. What `spell` was printing was a finding.
        return int(arguments[:1] == ["spell"])
    except NgramError as error:
        problem = error
    except OSError as error:  # the engine names its own files, so this arose in printing
        problem = explained(error, error.filename or STANDARD_OUTPUT)
    except MemoryError:
        problem = NgramError(
            "out of memory.", "Use less input, a lower order, or train's --memory."
        )
    except KeyboardInterrupt:
        return INTERRUPTED
    note(f"ngram-tui: {problem.describe(as_flag)}")
    return 2


def _dispatch(arguments: list[str]) -> int:
    if _wants_app(arguments):
        from ngram_tui.lifetime import run_app

        return run_app(Path(arguments[0]) if arguments else None)
    from ngram_tui.commands.cli import build_cli

    try:
        build_cli(arguments[0] if arguments else None)(arguments, prog_name="ngram-tui")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        return int(stop.code or 0)
    return 0


def _wants_app(arguments: list[str]) -> bool:
    if "_NGRAM_TUI_COMPLETE" in os.environ:
        return False
    if len(arguments) != 1 or arguments[0].startswith("-"):
        return not arguments
    if "." in arguments[0] or os.sep in arguments[0]:  # not a mistyped command
        with blaming(arguments[0]):
            os.stat(arguments[0])
        return True
    from ngram_tui.commands.cli import COMMANDS

    return arguments[0] not in COMMANDS and os.path.exists(arguments[0])


def main() -> None:
    # Importing Numba makes objects by the million and frees none; collecting them is lost time.
    gc.set_threshold(200_000, 50, 50)
    prepare_streams()
    if sys.stderr.isatty():
        on_first_compile(lambda: note("Compiling for this machine. This happens only once."))
    status = run_interruptibly(lambda: run(sys.argv[1:]))
    abandon_failed_streams()
    gc.freeze()
    sys.exit(status)
