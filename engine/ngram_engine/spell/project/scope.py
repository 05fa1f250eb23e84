"""The project that some paths are in: what to check in it, and with which options."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from ngram_engine.runtime.options import options_of
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.options import CheckerOptions
from ngram_engine.spell.project.listing import DocumentList, list_documents
from ngram_engine.spell.project.settings import OWN_FILE, ProjectWords, read_settings, settings_file
from ngram_engine.spell.project.walking import excluding, repository_of
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import Paths, StrPath


class Project:
    """The settings that hold for some paths: those nearest above them, within their repository."""

    def __init__(self, paths: Paths = ".") -> None:
        self._paths = _listed(paths)
        start = Path(os.path.commonpath([_folder_of(path) for path in self._paths or ["."]]))
        repository = repository_of(str(start))
        folders = (
            f for f in (start, *start.parents) if f.is_relative_to(repository or start.anchor)
        )
        self.file = next(filter(None, map(settings_file, folders)), None)
        self.folder = self.file.parent if self.file else Path(repository or start)
        self._settings = read_settings(self.file) if self.file else {}

    def options(self, **given: Any) -> CheckerOptions:
        """The arguments of `build_checker`: those given, over the project's."""
        names = self._settings.keys() & options_of(CheckerOptions)
        own = {name: self._settings[name] for name in names}
        if any(given.get(name) for name in ("train", "model", "tables")):
            own |= {"train": None, "model": None, "tables": None}
        options = own | given
        if self.file and not given.get("words") and isinstance(own.get("words", []), list):
            options["words"] = ProjectWords(self.file, also=WordList())
        elif isinstance(own.get("words"), list) and os.path.exists(given["words"]):
            options["words"] = WordList(given["words"], also=own["words"])
        return cast(CheckerOptions, options)

    def word_list(self) -> WordList:
        """The project's own, which is begun in a new `ngram-tui.toml` if need be."""
        listed = self._settings.get("words")
        if isinstance(listed, str):
            return WordList(listed)
        return ProjectWords(self.file or self.folder / OWN_FILE)

    def documents(
        self,
        paths: Paths | None = None,
        exclude: Iterable[str] = (),
        *,
        skip_data: bool = False,
        encoding: str | None = None,
        progress: Progress = silent,
    ) -> DocumentList:
        """The files to check among `paths`, which by default are those that led here."""
        named = self._paths if paths is None else _listed(paths)
        scopes = [
            (list(exclude), [".", *filter(os.path.isdir, named)]),
            (self._settings.get("exclude", []), [str(self.folder)]),
        ]
        tests = [excluding(globs, folders) for globs, folders in scopes if globs]
        return list_documents(
            named,
            (lambda path: any(test(path) for test in tests)) if tests else None,
            skip_data=skip_data,
            encoding=encoding or self._settings.get("encoding", "utf-8"),
            progress=progress,
        )

    def others(
        self, checked: list[str], folder: StrPath | None = None, **choices: Any
    ) -> DocumentList:
        """The documents to count beside those that are checked, nearest first.

        They are those of `folder`, or else of the `project` setting. `choices` are as above.
        """
        if not (folder := folder or self._settings.get("project")):
            return DocumentList()
        others, here = (
            self.documents(folder, **choices),
            os.path.abspath(checked[0] if checked else folder),
        )
        others.sort(key=lambda file: -len(os.path.commonpath([here, os.path.abspath(file)])))
        return others


def _listed(paths: Paths) -> list[str]:
    return list(map(str, [paths] if isinstance(paths, str | Path) else paths))


def _folder_of(path: str) -> str:
    """A pipe belongs to the current folder."""
    if os.path.isfile(path):
        return os.path.dirname(os.path.abspath(path))
    return os.path.abspath(path if os.path.isdir(path) else ".")
