"""The `ngram-tui` command: the app, or one headless command, and how each ends."""

import gc
import io
import os
import sys
from pathlib import Path

from ngram_engine.runtime.compiling import on_first_compile
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_tui.commands.output import note
from ngram_tui.commands.signals import INTERRUPTED, run_interruptibly


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status."""
    try:
        if _wants_app(arguments):
            from ngram_tui.lifetime import run_app

            return run_app(Path(arguments[0]) if arguments else None)
        from ngram_tui.commands.cli import build_cli

        build_cli(arguments[0] if arguments else None)(arguments, prog_name="ngram-tui")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            # The reader had enough, as `head` does. What `spell` was printing was a finding.
            return int(arguments[:1] == ["spell"])
        return int(stop.code or 0)
    except (NgramError, OSError) as error:
        note(f"ngram-tui: {error}")
        return 2
    except MemoryError:
        note("ngram-tui: out of memory. Use less input, a lower order, or train's --memory.")
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is UTF-8 like all our files; a screen shows what it can.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    if sys.stderr.isatty():
        on_first_compile(lambda: note("Compiling for this machine. This happens only once."))
    status = run_interruptibly(lambda: run(sys.argv[1:]))
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(status)
