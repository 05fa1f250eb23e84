"""What a form asks for, and its answers as the engine and the command line want them."""

import math
import os
import shlex
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ngram_engine.runtime import NgramError
from ngram_tui.paths import resolve

Number = TypeVar("Number", int, float)

YES_NO = ("no", "yes")


@dataclass(frozen=True)
class Setting:
    """One field. Its name is the command's option, and what `NgramError.setting` calls it."""

    name: str
    label: str
    help: str  # one line, which fits 80 columns; keys stand in backticks
    default: str = ""  # the same as the command's
    choices: tuple[str, ...] = ()  # "" is shown as `blank`
    blank: str = ""  # what leaving it empty means
    path: bool = False
    output: bool = False  # a path that need not exist
    sample: str = ""  # the bundled file that it opens with
    tied: bool = False  # it describes the form's first file, and is reset when that changes
    width: int | None = None  # of a field that needs no more


ENCODING = Setting(
    "encoding",
    "Encoding",
    "How the files are encoded: utf-8, latin-1, cp1252, utf-16…",
    "utf-8",
    tied=True,
)


class Values:
    """A form's answers at one moment. A job keeps them, so later typing cannot change it."""

    def __init__(self, settings: Mapping[str, Setting], typed: Mapping[str, str]) -> None:
        self.settings, self.typed = settings, dict(typed)

    def changed(self) -> list[str]:
        return [name for name, s in self.settings.items() if self[name] != s.default]

    def __getitem__(self, name: str) -> str:
        return self.typed[name].strip() or self.settings[name].default

    def yes(self, name: str) -> bool:
        return self[name] == "yes"

    def path(self, name: str) -> Path | None:
        return resolve(self.typed[name]) if self[name] else None

    def required(self, name: str) -> Path:
        if not (path := self.path(name)):
            raise NgramError("type a path, or press Ctrl+O to browse.", setting=name)
        return path

    def paths(self) -> dict[str, Path]:
        names = [name for name, setting in self.settings.items() if setting.path]
        return {name: path for name in names if (path := self.path(name))}

    def whole(self, name: str) -> int:
        return self._parse(name, self[name], int, "a whole number from 0")

    def wholes(self, name: str) -> list[int]:
        fields = self[name].replace(",", " ").split()
        return [self._parse(name, field, int, "a whole number from 0") for field in fields]

    def number(self, name: str) -> float:
        return self._parse(name, self[name], float, "a number such as 0.5")

    def numbers(self, name: str) -> list[float]:
        fields = self[name].replace(",", " ").split()
        return [self._parse(name, field, float, "a number such as 0.5") for field in fields]

    def _parse(self, name: str, text: str, kind: Callable[[str], Number], wanted: str) -> Number:
        try:
            if 0 <= (number := kind(text)) < math.inf:
                return number
        except ValueError:
            pass
        raise NgramError(f"write {wanted}, not {text!r}.", setting=name)

    def options(self, *names: str) -> list[str]:
        """The command-line options for those of `names` that are not at their default."""
        words = []
        for name in names:
            setting, option = self.settings[name], name.replace("_", "-")
            if self[name] == setting.default:
                continue
            if self[name] in YES_NO and setting.choices:
                words.append(f"--{option}" if self.yes(name) else f"--no-{option}")
            else:
                words += [f"--{option}", str(self.path(name) if setting.path else self[name])]
        return words


def command_line(*words: object) -> str:
    """A command as this platform's shell reads it."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    # A relative path that begins with a hyphen would be read as an option.
    safe = (w.absolute() if isinstance(w, Path) and str(w)[0] == "-" else w for w in words)
    return join(["ngram-tui", *map(str, safe)])


def plan_of(rows, more):  # type: ignore[no-untyped-def]
    """A form for a tab that does not yet derive it from its commands."""
    from ngram_engine.runtime import Choice, FilePath, Option, Text
    from ngram_tui.widgets.form_values import FormPlan

    settings = {s.name: s for row in (*rows, more) for s in row}
    own = []
    for s in settings.values():
        kind = FilePath(output=s.output) if s.path else Text()
        kind = Choice(tuple(filter(None, s.choices))) if s.choices else kind
        own.append(Option(s.name, kind, s.default or None, s.label, s.help, unset=s.blank))
    samples = {n: s.sample for n, s in settings.items() if s.sample}
    widths = {n: s.width for n, s in settings.items() if s.width}
    plan = FormPlan([], [[s.name for s in row] for row in rows], samples, own, widths=widths)
    object.__setattr__(plan, "settings", settings)
    return plan
