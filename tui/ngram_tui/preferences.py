"""What the app remembers between runs: the theme, each tab's settings, and recent paths."""

import json
from collections.abc import Mapping
from contextlib import suppress

from ngram_engine.runtime.config import config_folder
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import write_text

_RECENT = 12  # paths for each field


class Preferences:
    """Strings, and lists of them, by key. A damaged or read-only file never stops the app."""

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

    def recent(self, key: str) -> list[str]:
        paths = self._stored.get(f"recent.{key}")
        return [path for path in paths if isinstance(path, str)] if isinstance(paths, list) else []

    def update(self, values: Mapping[str, str], used: Mapping[str, str] | None = None) -> None:
        """Store `values`, and put each path in `used` first among its field's recent ones."""
        self._stored |= self._read()  # another window may have saved since
        self._stored |= values
        for key, path in (used or {}).items():
            self._stored[f"recent.{key}"] = [*dict.fromkeys([path, *self.recent(key)])][:_RECENT]
        with suppress(NgramError):
            write_text(self._path, json.dumps(self._stored, indent=1))
