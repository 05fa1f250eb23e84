"""What a form asks for, and its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ngram_engine.runtime import Choice, FilePath, NgramError, Option, Repeated, Switch
from ngram_tui.paths import resolve
from ngram_tui.usages.usage import Declared, Usage, flattened
from ngram_tui.usages.values import Values


@dataclass(frozen=True)
class FormPlan:
    """A form has every argument and job option of its commands: these rows, and the rest folded."""

    usages: Sequence[Usage]
    rows: Sequence[Sequence[str]]
    samples: Mapping[str, str]  # the bundled files that it opens with
    own: Sequence[Declared] = ()  # in place of the commands' options of the same name, or besides
    without: Sequence[str] = ()  # options for which the tab has another control
    widths: Mapping[str, int] = field(default_factory=dict)  # of fields that need no more

    @cached_property
    def options(self) -> dict[str, Option[Any]]:
        theirs = flattened(item for u in self.usages for item in (*u.arguments, *u.options))
        options = theirs | flattened(self.own)
        names = dict.fromkeys([*(name for row in self.rows for name in row), *options])
        return {name: options[name] for name in names if name not in self.without}

    @cached_property
    def folded(self) -> list[str]:
        return [name for name in self.options if not any(name in row for row in self.rows)]


def default_text(option: Option[Any]) -> str:
    return "" if option.default is None else option.type.show(option.default)


def choices_of(option: Option[Any]) -> tuple[str, ...]:
    """What its field steps through, if it is not typed. An empty one leaves it unset."""
    if not isinstance(option.type, Choice | Switch):
        return ()
    return ("", *option.type.choices) if option.default is None else tuple(option.type.choices)


def path_type(option: Option[Any]) -> FilePath | None:
    kind = option.type.item if isinstance(option.type, Repeated) else option.type
    return kind if isinstance(kind, FilePath) else None


class FormValues(Values):
    """A form's answers at one moment. A job keeps them, so later typing cannot change it."""

    def __init__(self, options: Mapping[str, Option[Any]], typed: Mapping[str, str]) -> None:
        self.typed = dict(typed)
        super().__init__(options, {name: text for name, text in typed.items() if text.strip()})

    def _value(self, name: str) -> Any:
        option = self.options[name]
        return option.read(str(self.path(name)) if path_type(option) else self.typed[name].strip())

    def path(self, name: str) -> Path | None:
        return resolve(self.typed[name]) if self.is_given(name) else None

    def required(self, name: str) -> Path:
        if not (path := self.path(name)):
            raise NgramError("type a path, or press Ctrl+O to browse.", setting=name)
        return path

    def paths(self) -> dict[str, Path]:
        names = [name for name, option in self.options.items() if path_type(option)]
        return {name: path for name in names if (path := self.path(name))}

    def changed(self) -> list[str]:
        """The names of the options that are not at their default."""
        given = filter(self.is_given, self.options)
        return [n for n in given if self.typed[n].strip() != default_text(self.options[n])]
