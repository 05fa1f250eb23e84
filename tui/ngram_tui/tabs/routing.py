"""Which tab suits a path."""

import os
from contextlib import suppress
from pathlib import Path

from ngram_engine import spell
from ngram_engine.runtime import Kind, is_clutter, is_compressed, is_model, type_by_name, type_of

_TABS = {
    Kind.TOKEN_STREAM: "Train",
    Kind.CLASSIFIER: "Classify",
    Kind.TABLE: "Convert",
    Kind.MARKUP: "Spell",
    Kind.SOURCE: "Spell",
}


def tab_for(path: Path) -> str:
    if os.path.isdir(path):
        if spell.is_mostly_markup(path) and not (path / "train").is_dir():
            return "Spell"
        return "Classify" if _holds_folders_or_tables(path) else "Train"
    if is_model(path):
        return "Train"
    kind = type_of(path).kind
    if kind is Kind.EMPTY:
        kind = type_by_name(path).kind
    is_corpus = is_compressed(path) or os.path.getsize(path) > spell.LONGEST_TEXT
    if is_corpus and kind in (Kind.TEXT, Kind.SOURCE):  # `train.pl` may be Polish, and not Perl
        return "Train"
    return _TABS.get(kind, "Spell")


def _holds_folders_or_tables(folder: Path) -> bool:
    with suppress(OSError), os.scandir(folder) as scan:
        entries = [entry for entry in scan if not is_clutter(entry.name)]
        return any(e.is_dir() or type_by_name(e.name).kind is Kind.TABLE for e in entries)
    return False
