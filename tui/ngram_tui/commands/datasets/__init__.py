"""The command behind the Convert tab."""

from ngram_tui.commands.datasets.convert import convert
from ngram_tui.usages.datasets import CONVERT

COMMANDS = {CONVERT: convert}
