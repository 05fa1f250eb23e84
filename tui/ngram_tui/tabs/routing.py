"""Which tab suits a path. It looks only at names and first bytes, ahead of the first frame."""

import os
import re
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from ngram_engine.runtime.atomic import COMPRESSIONS
from ngram_engine.text.files import ARPA_START, is_clutter

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".parquet", ".ft"}
_PROSE = {".md", ".markdown", ".rst", ".tex"}
_LONGEST_DOCUMENT = 300_000  # bytes; a longer plain text is taken for a corpus
_HEAD = 4096  # bytes
_ARPA = re.compile(ARPA_START.pattern.encode())  # which may follow a preamble
_OWN_FILE, _MODEL_FILE = b"\x89NGRAM", b"\x89NGRAMLM"


def _head(path: Path) -> bytes:
    with suppress(OSError):
        if os.path.isfile(path):
            with path.open("rb") as file:
                return file.read(_HEAD).removeprefix(BOM_UTF8)
    return b""


def is_model(path: Path) -> bool:
    head = _head(path)
    named = {".arpa", ".lm", ".ngram"} & {suffix.lower() for suffix in path.suffixes[-2:]}
    return bool(named or head.startswith(_MODEL_FILE) or _ARPA.search(head))


def is_classifier(path: Path) -> bool:
    return (head := _head(path)).startswith(_OWN_FILE) and not head.startswith(_MODEL_FILE)


def _is_labelled(head: bytes) -> bool:
    """fastText's lines, lines that mostly hold a tab, or a separator as often on every line."""
    lines = [*filter(bytes.strip, head.splitlines()[:-1])]
    tabbed = sum(b"\t" in line.strip() for line in lines) > max(2, len(lines) / 2)
    separators = ({line.count(mark) for line in lines} for mark in b",;|")
    even = len(lines) > 4 and any(len(counts) == 1 and counts != {0} for counts in separators)
    return tabbed or even or head.startswith(b"__label__")


def tab_for(path: Path) -> str:
    if os.path.isdir(path):
        with suppress(OSError), os.scandir(path) as scan:
            entries = [entry for entry in scan if not is_clutter(entry.name)]
            if any(e.is_dir() or Path(e.name).suffix.lower() in _TABLES for e in entries):
                return "Classify"
        return "Train"
    if is_classifier(path):
        return "Classify"
    packed = path.suffix.lower() in COMPRESSIONS
    suffix = Path(path.stem if packed else path).suffix.lower()
    if (packed and suffix not in _TABLES) or is_model(path) or _head(path).split()[:1] == [b"<s>"]:
        return "Train"
    if suffix in _TABLES or (suffix not in _PROSE and _is_labelled(_head(path))):
        return "Convert"
    return "Spell" if suffix in _PROSE or os.path.getsize(path) <= _LONGEST_DOCUMENT else "Train"
