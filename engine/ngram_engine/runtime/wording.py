"""The pieces of the engine's messages, which know no command line and no form.

A message that names a setting is a `Phrase`. Each interface words the setting in its own way: as a
flag, as a field, or as a keyword argument.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self


@dataclass(frozen=True)
class Setting:
    """A job's setting, and perhaps a value to give it."""

    name: str
    value: object = None
    keyword: str | None = None  # the library's parameter, where that has another name


Wording = Callable[[Setting], str]


def as_keyword(setting: Setting) -> str:
    keyword = setting.keyword or setting.name
    return f"`{keyword}`" if setting.value is None else f"`{keyword}={setting.value!r}`"


class Phrase(str):
    """`Phrase("Give {} too.", Setting("text"))`. As a plain string, it names keyword arguments.

    Users' text goes among the parts, never in the template. A part may be another phrase.
    """

    template: str
    parts: tuple[object, ...]

    def __new__(cls, template: str, *parts: object) -> Self:
        phrase = super().__new__(cls, _filled(template, parts, as_keyword))
        phrase.template, phrase.parts = template, parts
        return phrase

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.parts


def worded(text: object, wording: Wording) -> str:
    """A message, with its settings named as an interface names them."""
    if isinstance(text, Phrase):
        return _filled(text.template, text.parts, wording)
    return wording(text) if isinstance(text, Setting) else str(text)


def _filled(template: str, parts: tuple[object, ...], wording: Wording) -> str:
    named = (Setting, Phrase)
    return template.format(*(worded(p, wording) if isinstance(p, named) else p for p in parts))


def joined(*texts: str, between: str = " ") -> str:
    """Join the texts that are not empty. Unlike `+`, this keeps the settings of phrases."""
    kept = [text for text in texts if text]
    return Phrase(between.join(["{}"] * len(kept)), *kept)


def shorten(text: str, limit: int = 40) -> str:
    """The start of a text, on one line."""
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def some(names: Collection[str], limit: int = 5) -> str:
    """The first few names, quoted, and how many more there are."""
    shown = ", ".join(f"'{shorten(name)}'" for name in islice(names, limit))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def count(number: int, noun: str) -> str:
    """`1 row`, `2 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
