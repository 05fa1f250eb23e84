"""What the app remembers between runs: the theme, each tab's settings, paths and history."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ngram_engine.runtime import NgramError, config_folder, write_text

_RECENT = 12  # paths for each field


class Preferences:
    """Strings and lists, by key. A damaged or read-only file never stops the app."""

    def __init__(self) -> None:
        self._path = config_folder() / "app.json"
        self._stored = self._read()

    def _read(self) -> dict[str, object]:
        with suppress(OSError, ValueError, RecursionError):
            if isinstance(stored := json.loads(self._path.read_bytes()), dict):
                return stored
        return {}

    def get(self, key: str) -> str | None:
        value = self._stored.get(key)
        return value if isinstance(value, str) else None

    def listed(self, key: str) -> list[Any]:
        items = self._stored.get(key)
        return items if isinstance(items, list) else []

    def recent(self, key: str) -> list[str]:
        return [path for path in self.listed(f"recent.{key}") if isinstance(path, str)]

    def update(self, values: Mapping[str, str], used: Mapping[str, str] | None = None) -> None:
        """Store `values`, and put each path in `used` first among its field's recent ones."""
        with self._changing():
            self._stored |= values
            for key, path in (used or {}).items():
                paths = dict.fromkeys([path, *self.recent(key)])
                self._stored[f"recent.{key}"] = [*paths][:_RECENT]

    def prepend(self, key: str, item: object, most: int) -> None:
        with self._changing():
            self._stored[key] = [item, *self.listed(key)][:most]

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._stored |= self._read()  # another window may have saved since
        yield
        with suppress(NgramError):
            write_text(self._path, json.dumps(self._stored, indent=1))
