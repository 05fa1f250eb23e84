"""A command's arguments and options, and the command line that gives them a form's values."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ngram_engine.runtime import Option, Repeated, Switch, options_of
from ngram_tui.usages.values import Values

Declared = Option[Any] | type  # one option, or a group of them


def flattened(declared: Iterable[Declared]) -> dict[str, Option[Any]]:
    """The options by name. Of two with one name the first counts, so it can stand for a group's."""
    options: dict[str, Option[Any]] = {}
    for item in declared:
        for option in [item] if isinstance(item, Option) else options_of(item).values():
            options.setdefault(option.name, option)
    return options


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@dataclass(frozen=True, eq=False)
class Usage:
    name: str
    arguments: Sequence[Option[Any]]  # by position
    options: Sequence[Declared] = ()  # of the job, so a form has them too
    command_only: Sequence[Declared] = ()  # such as where to write, which a tab asks when saving
    required: Sequence[Option[Any]] = ()  # besides the arguments that say nothing in `unset`

    @property
    def flags(self) -> dict[str, Option[Any]]:
        return flattened([*self.options, *self.command_only])

    def line(self, values: Values, **instead: Any) -> str:
        """The command with these values, as this platform's shell reads it.

        Defaults are left out. `instead` gives other values by name, and None leaves one out.
        """

        def value_of(option: Option[Any]) -> Any:
            if option.name in instead:
                return instead[option.name]
            in_form = option.name in values.options and option.name not in only_by_hand
            return values[option.name] if in_form else None

        only_by_hand = flattened(self.command_only)
        words = ["ngram-tui", self.name]
        for argument in self.arguments:
            words += map(_not_like_a_flag, _texts(argument, value_of(argument)))
        for option in self.flags.values():
            words += _flag_words(option, value_of(option))
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _flag_words(option: Option[Any], value: Any) -> list[str]:
    if value is None or value == option.default:
        return []
    if isinstance(option.type, Switch):
        return [flag(option.name if value else f"no_{option.name}")]
    return [word for text in _texts(option, value) for word in (flag(option.name), text)]


def _texts(option: Option[Any], value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(option.type, Repeated):
        items = value if isinstance(value, list | tuple) else [value]
        return [option.type.item.show(item) for item in items]
    return [option.type.show(value)]


def _not_like_a_flag(argument: str) -> str:
    is_path = argument.startswith("-") and os.path.lexists(argument)
    return os.path.abspath(argument) if is_path else argument
