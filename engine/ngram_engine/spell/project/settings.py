"""A project's settings and words, in `ngram-tui.toml` or under `[tool.ngram-tui]`."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.options import options_of
from ngram_engine.runtime.outputs import output_file
from ngram_engine.runtime.value_types import FilePath, Repeated, Switch, Text, ValueType
from ngram_engine.spell.options import EXCLUDE, PROJECT, CheckerOptions
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import read_text

OWN_FILE, _SHARED_FILE, _TOOL = "ngram-tui.toml", "pyproject.toml", "ngram-tui"


def settings_file(folder: Path) -> Path | None:
    files = folder / OWN_FILE, folder / _SHARED_FILE
    return next((file for file in files if _table_in(file) is not None), None)


class ProjectWords(WordList):
    """The `words` of a settings file, where new ones go too."""

    def _lines(self) -> list[str]:
        return list((_table_in(self.path) or {}).get("words", []))

    def _save(self, lines: list[str]) -> None:
        import tomlkit

        text = read_text(self.path, translate=False) if self.path.exists() else ""
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        table = _own_table(document, self.path)
        listed = table.setdefault("words", tomlkit.array().multiline(True))
        # Changed in place, so that comments stay.
        for word in [word for word in listed if word not in lines]:
            listed.remove(word)
        listed.extend([word for word in lines if word not in listed])
        with output_file(self.path, editing=True) as file:
            changed = tomlkit.dumps(document)
            file.write((changed.replace("\n", "\r\n") if "\r\n" in text else changed).encode())


def _table_in(file: Path) -> Mapping[str, Any] | None:
    with blaming(file):
        text = read_text(file) if os.path.isfile(file) else None
    if text is None or (file.name == _SHARED_FILE and f"tool.{_TOOL}" not in text.replace('"', "")):
        return None
    import tomllib

    try:
        return cast("Mapping[str, Any] | None", _own_table(tomllib.loads(text), file))
    except tomllib.TOMLDecodeError as error:
        raise NgramError(f"this is not valid TOML: {error}.", "Correct it.", path=file) from None


def _own_table(document: Any, file: Path) -> Any:
    """Either file may have the settings under `tool`, and in a `spell` table of their own."""
    table = document
    for key in "tool", _TOOL, "spell":
        if isinstance(table.get(key), Mapping):
            table = table[key]
        elif key != "spell" and file.name == _SHARED_FILE:
            return None
    return table


def read_settings(file: Path) -> dict[str, Any]:
    known = {**options_of(CheckerOptions), "exclude": EXCLUDE, "project": PROJECT}
    settings = {}
    for name, value in (_table_in(file) or {}).items():
        if name not in known:
            close = get_close_matches(name, known, 1)
            remedy = f"Did you mean {close[0]}?" if close else f"Use {', '.join(known)}."
            raise NgramError(f"there is no setting {name!r}.", remedy, path=file)
        kind = known[name].type
        wanted = "true or false" if isinstance(kind, Switch) else kind.wanted
        if name == "words" and not isinstance(value, str):
            kind, wanted = Repeated(Text("word")), "a list of words, or a file"
        try:
            settings[name] = _value(kind, value, file.parent)
        except ValueError:
            cause = f"{name} takes {wanted}, not {value!r}."
            raise NgramError(cause, "Correct it.", path=file) from None
    return settings


def _value(kind: ValueType[Any], value: Any, folder: Path) -> Any:
    """A setting as an option's value, with its paths counted from the settings' folder."""
    if isinstance(kind, Repeated):
        items = value if isinstance(value, list) else [value]
        return [_value(kind.item, item, folder) for item in items]
    wrong_switch = isinstance(value, bool) != isinstance(kind, Switch)
    wrong_text = isinstance(kind, Text) and not isinstance(value, str)
    if wrong_switch or wrong_text or not kind.allows(value):
        raise ValueError(value)
    return str(folder / value) if isinstance(kind, FilePath) else value
