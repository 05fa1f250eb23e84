"""What a file's first bytes say that it is."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from ngram_engine.runtime.kinds.names import type_by_name
from ngram_engine.runtime.kinds.types import TYPES, FileType, Kind

# Formats that are ZIP archives, by a member that each must hold.
_ZIP_MEMBERS = {"xl/": "xlsx", "word/": "word", "ppt/": "slides", "META-INF/container.xml": "epub"}
_ARPA_HEADER = re.compile(r"\\data\\\s+ngram\s+1\s*=")
_ARPA_COMMENTS = re.compile(r"(?:\s|#[^\n]*\n|[iq]ARPA\s)*+")
_STREAM_START = re.compile(r"\s*<s>[ \t\r]*(\n|\Z)")
_JSON_START = re.compile(r'\s*(?:\[\s*)?(?:\{\s*"[^"\n]*"\s*:|\[\s*")')
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__")
_FASTTEXT_FIELD = re.compile(r"__label__[^\s,;|]*[,;|](?!\s)")
_HTML_START = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)
_INTERPRETER = re.compile(r"#! ?/\S*?([a-z]+)[\d.]*(?:\s|$)")
_FEWEST_ROWS = 5  # to tell a table from prose that happens to have even commas


@cache
def _signatures() -> list[tuple[re.Pattern[bytes], FileType]]:
    return [(re.compile(t.signature, re.DOTALL), t) for t in TYPES.values() if t.signature]


def binary_type(head: bytes, path: str | Path) -> FileType | None:
    """The known binary format that a file with this start has, if any."""
    found = next((known for signature, known in _signatures() if signature.match(head)), None)
    if found is TYPES["zip"]:
        return _zipped_type(head, path)
    if found is TYPES["xls"] and (named := type_by_name(path)).kind is Kind.FOREIGN:
        return named  # the old Office formats all start alike
    return found


def _zipped_type(head: bytes, path: str | Path) -> FileType:
    from zipfile import BadZipFile, ZipFile

    members: list[str] = []
    if Path(path).is_file():
        with suppress(BadZipFile, OSError, ValueError, NotImplementedError), ZipFile(path) as file:
            members = file.namelist()
    for start, format in _ZIP_MEMBERS.items():
        listed = any(member.startswith(start) for member in members)
        if listed or (not members and start.encode() in head):
            return TYPES[format]
    if b"opendocument.spreadsheet" in head[:200] or type_by_name(path) is TYPES["ods"]:
        return TYPES["ods"]
    return TYPES["odt" if b"opendocument." in head[:200] else "zip"]


def text_type(head: bytes, path: str | Path) -> FileType:
    """The type of a file that has no binary signature."""
    if not head:
        return TYPES["empty"]
    start, named = head.decode("utf-8-sig", "replace"), type_by_name(path)
    if is_arpa(start, path):
        return TYPES["arpa"]
    if is_token_stream(start):
        return TYPES["tokens"]
    if named.kind in (Kind.MARKUP, Kind.SOURCE) or named.format in ("csv", "tsv", "json", "jsonl"):
        return named
    if _HTML_START.match(start):
        return TYPES["html"]
    if script := _INTERPRETER.match(start.replace("/env ", "/", 1)):
        return FileType(Kind.SOURCE, script[1], "a script")
    if is_json(start):
        return TYPES["json"]
    if is_fasttext(start) or named is TYPES["fasttext"]:
        return TYPES["fasttext"]
    lines = [line for line in start.splitlines()[:-1] if line.strip()]  # the last may be cut
    if named.kind is Kind.TABLE or _mostly_hold_a_tab(lines) or _have_even_separators(lines):
        return TYPES["delimited"]  # plenty of `.xls` files are really this
    return TYPES["text"]


def is_arpa(start: str, path: str | Path) -> bool:
    """Whether a text that starts like this is an ARPA model."""
    if "\\data\\" not in start:
        return False
    named = type_by_name(path).kind
    if named is Kind.ARPA:
        return bool(_ARPA_HEADER.search(start))
    comments = _ARPA_COMMENTS.match(start)
    if comments and _ARPA_HEADER.match(start, comments.end()):
        return True
    # Any words may come before the header, but a document may also quote the format.
    is_document = named is not Kind.TEXT or ".txt" in str(path).lower()
    return not is_document and bool(_ARPA_HEADER.search(start))


def is_token_stream(start: str) -> bool:
    """Whether a text that starts like this is a token stream."""
    return bool(_STREAM_START.match(start))


def is_json(start: str) -> bool:
    """Whether a text that starts like this is JSON records."""
    return bool(_JSON_START.match(start))


def is_fasttext(start: str) -> bool:
    """Whether most lines have a `__label__` that is not just the first field of a table."""
    lines = [line for line in start.split("\n", 50)[:50] if line.strip()]
    labelled = [line for line in lines if _FASTTEXT_LABEL.search(line)]
    return 2 * len(labelled) >= len(lines) and not all(map(_FASTTEXT_FIELD.match, labelled))


def _mostly_hold_a_tab(lines: list[str]) -> bool:
    return sum("\t" in line.strip() for line in lines) > max(2, len(lines) / 2)


def _have_even_separators(lines: list[str]) -> bool:
    counts = ({line.count(separator) for line in lines} for separator in ",;|")
    return len(lines) >= _FEWEST_ROWS and any(len(c) == 1 and c != {0} for c in counts)
