"""The command line's parser: every headless command, `--help` and `--version`."""

from typing import Annotated

import typer

from ngram_engine import __version__
from ngram_tui.commands import classify, datasets, models, spell
from ngram_tui.commands.output import show_lines
from ngram_tui.commands.parsing import for_typer

_GROUPS = (models, classify, datasets, spell)
COMMANDS = {usage.name: (usage, run) for group in _GROUPS for usage, run in group.COMMANDS.items()}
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
    for name, (usage, command) in COMMANDS.items():
        if only == name or only not in COMMANDS:
            cli.command(name)(for_typer(usage, command))
    return cli
