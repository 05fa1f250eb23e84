"""The `ngram-tui` command: the app, or one headless command, and how each ends."""

import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from ngram_engine import __version__
from ngram_engine.runtime.compiling import on_first_compile
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_tui.commands import classify, datasets, models, spell
from ngram_tui.commands.output import note, show_lines

_GROUPS = (models, classify, datasets, spell)
_COMMANDS = {name: run for group in _GROUPS for name, run in group.COMMANDS.items()}
_EXAMPLES = """\b
Examples:
  ngram-tui                            open the app
  ngram-tui essay.md                   open the app on a file or folder
  ngram-tui train corpus.txt -o my.ngram
  ngram-tui classify reviews.csv
  ngram-tui spell essay.md"""


def _show_version(asked: bool) -> None:
    if asked:
        show_lines([f"ngram-tui {__version__}"])
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Train n-gram models, classify text, convert datasets and find misspellings."""


def build_cli(only: str | None = None) -> typer.Typer:
    """The command line. Typer reads every signature it is given, so `only` starts sooner."""
    cli = typer.Typer(
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    cli.callback(epilog=_EXAMPLES)(_root)
    for name, command in _COMMANDS.items():
        if only in (None, name):
            cli.command(name)(command)
    return cli


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status."""
    command = arguments[0] if arguments and arguments[0] in _COMMANDS else None
    try:
        if not command and _wants_app(arguments):
            from ngram_tui.app import run_app

            return run_app(Path(arguments[0]) if arguments else None)
        build_cli(command)(arguments, prog_name="ngram-tui")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            # The reader had enough, as `head` does. What `spell` was printing was a finding.
            return int(command == "spell")
        return int(stop.code or 0)
    except (NgramError, OSError) as error:
        note(f"ngram-tui: {error}")
        return 2
    except MemoryError:
        note("ngram-tui: out of memory. Use less input, a lower order, or train's --memory.")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _wants_app(arguments: list[str]) -> bool:
    if "_NGRAM_TUI_COMPLETE" in os.environ:
        return False
    if len(arguments) != 1 or arguments[0].startswith("-"):
        return not arguments
    if "." in arguments[0] or os.sep in arguments[0]:  # not a mistyped command
        with blaming(arguments[0]):
            os.stat(arguments[0])
    return os.path.exists(arguments[0])


def main() -> None:
    # Importing Numba makes objects by the million and frees none; collecting them is lost time.
    gc.set_threshold(200_000, 50, 50)
    # A polite kill or a closed terminal unwinds like Ctrl+C, so half-written files are removed.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is UTF-8 like all our files; a screen shows what it can.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    if sys.stderr.isatty():
        on_first_compile(lambda: note("Compiling for this machine. This happens only once."))
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(status)
