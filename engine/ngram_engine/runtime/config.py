"""Where a user's settings and word list live, and what the product keeps for itself."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_config_path


def config_folder() -> Path:
    """The platform's config folder for ngram-tui, or `NGRAM_TUI_CONFIG`. It may not exist yet."""
    return Path(os.environ.get("NGRAM_TUI_CONFIG") or user_config_path("ngram-tui", False))


def cache_folder() -> Path:
    """The platform's cache folder for ngram-tui, or `NGRAM_TUI_CACHE`. It may not exist yet."""
    return Path(os.environ.get("NGRAM_TUI_CACHE") or user_cache_path("ngram-tui", False))
