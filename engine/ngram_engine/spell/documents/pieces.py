"""Cutting documents into pieces of bounded size that can be checked on their own."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import (
    TYPES,
    is_arpa,
    is_token_stream,
    type_by_name,
    wrong_type,
)
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.documents.links import Links
from ngram_engine.spell.markup.exemptions import Exemptions
from ngram_engine.spell.markup.plain import PlainReader
from ngram_engine.spell.markup.readers import Reader, reader_for
from ngram_engine.spell.markup.roles import ALIGNED, ANCHOR, PROSE, UNSURE, MarkedText
from ngram_engine.spell.project.listing import list_documents
from ngram_engine.text.files import plain_size, read_chunks
from ngram_engine.text.passages import Sentences, Source
from ngram_engine.text.tokenizer import Tokenizer

PIECE = 1 << 18  # characters
LARGEST_PARSED = 1 << 26  # characters; a parser takes its document whole
_PAGES = 5000
_HYPHENS = "-\n", "- \n"  # at a line end, where a printer may have cut a word in two
_MENTIONED = '""', "''", "**", "__", "“”", "‘’", "`'", "[]"
_OPERATORS = " = ", " == ", " := ", " += "
_CORRECTED_TO = re.compile(r"""\W{1,3}(?:to|with|for|not|instead of|as)\W{1,3}([\w'’]+)""")

# Where to cut, from the best place to the worst. Each finds the last such place.
_CUTS = [
    re.compile(".*" + place, re.DOTALL)
    for place in (
        r"(?:\n[ \t\r]*\n|\r\r(?=[^\n]))",
        r"[a-z ]{5}[.!?][ \r]*\n",
        r"[a-z ]{5}[.!?] (?=\w)",
        r"(?:\n|\r(?=[^\n]))",
        r"[ \t。]",
        r"[^\r]",
    )
]
_STREAM_CUTS = [re.compile(r".*[\r\n](?=<s>[ \t]*[\r\n])", re.DOTALL), *_CUTS[3:]]

_Part = tuple[str, str, bytes]  # a piece's `text`, `unescaped` and `roles`


class Piece(NamedTuple):
    file: str
    offset: int  # of its first character in the file, from 0
    line: int  # from 1
    column: int  # from 1
    text: str  # at its length in the file, but each line end is one `\n`, padded with a space
    stream: bool
    caseless: bool  # its file opens with pages of running text that have no capital
    unescaped: str  # as `MarkedText.unescaped` gives
    roles: bytes  # as in `MarkedText`; empty where nothing is markup
    links: Links

    def may_replace(self, start: int, end: int, suggestion: str) -> bool:
        """Whether the markup allows this edit unseen."""
        text, word = self.text, self.text[start:end]
        roles = set(self.roles[start:end])
        if "\n" in word or any(role < PROSE or role & UNSURE for role in roles):
            return False
        if len(suggestion) != len(word) and any(role & ALIGNED for role in roles):
            return False
        before, after = text[max(start - 4, 0) : start], text[end : end + 4]
        is_halved = before.endswith(_HYPHENS) or after.startswith(_HYPHENS)
        is_operand = before.endswith(_OPERATORS) or after.startswith(_OPERATORS)
        correction = _CORRECTED_TO.match(text, end)  # as in "changed seperate to separate"
        is_mentioned = before[-1:] + after[:1] in _MENTIONED or (
            correction is not None and correction[1] == suggestion
        )
        if is_halved or is_operand or is_mentioned:
            return False
        return not (any(role & ANCHOR for role in roles) and self.links.lead_to(word, text))


def cut(
    file: str, chunks: Iterable[str], tokenizer: Tokenizer, links: Links | None = None
) -> Iterator[Piece]:
    """One document's pieces. Under `whitespace`, a line is a sentence and there is no markup."""
    chunks, links = iter(chunks), links or Links([file])
    first = next(chunks, "")
    if is_arpa(first, file):
        raise wrong_type(file, TYPES["arpa"], "text")
    chunks = chain([first], chunks)
    stream = is_token_stream(first[:PIECE].replace("\r", "\n"))
    caseless = first[:_PAGES].islower() and first.count(" ", 0, _PAGES) > _PAGES / 8
    parts: Iterator[_Part]
    if stream or tokenizer.name != "prose":
        texts = _regroup(chunks, _STREAM_CUTS if stream else _CUTS[3:])
        parts = ((text, text, b"") for text in map(_one_line_end, texts))
    elif reader := reader_for(type_by_name(file)):
        parts = _parsed_parts(file, chunks, reader)
    else:
        parts = _plain_parts(chunks, vouched=_is_plain_text(file, first))
    offset, line, column = 0, 1, 1
    for text, unescaped, roles in parts:
        yield Piece(file, offset, line, column, text, stream, caseless, unescaped, roles, links)
        offset, line = offset + len(text), line + text.count("\n")
        column = len(text) - text.rfind("\n") if "\n" in text else column + len(text)


def _one_line_end(text: str) -> str:
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def _is_plain_text(file: str, start: str) -> bool:
    """Another ending, or a script's first line, may stand for any syntax."""
    ending = "" if file.endswith(".txt") else os.path.splitext(split_compression(file)[0])[1]
    return ending.lower() in ("", *TYPES["text"].endings.split()) and not start.startswith("#!")


def _plain_parts(chunks: Iterable[str], vouched: bool) -> Iterator[_Part]:
    reader, exemptions = PlainReader(), Exemptions()
    for text in map(_one_line_end, _regroup(chunks, _CUTS)):
        marked = reader.read(text)
        exemptions.apply(marked)
        if not vouched:
            marked.flag(0, len(text), UNSURE)
        yield text, text, bytes(marked.roles)


def _parsed_parts(file: str, chunks: Iterable[str], reader: Reader) -> Iterator[_Part]:
    marked = _parse(file, chunks, reader)
    Exemptions().apply(marked)
    unescaped, at = marked.unescaped(), 0
    for text in _regroup([marked.text], _CUTS):
        stop = at + len(text)
        yield text, unescaped[at:stop], bytes(marked.roles[at:stop])
        at = stop


def _parse(file: str, chunks: Iterable[str], reader: Reader) -> MarkedText:
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        if (size := size + len(chunk)) > LARGEST_PARSED:
            cause = f"this is over the limit of {LARGEST_PARSED:,} characters for markup and code."
            raise NgramError(cause, "Split it, or pipe it in as plain text.", path=file)
    try:
        return reader(_one_line_end("".join(held)))
    except NgramError as error:
        error.path = file
        raise


def _regroup(chunks: Iterable[str], cuts: list[re.Pattern[str]]) -> Iterator[str]:
    held = ""
    for chunk in chunks:
        held, start = held + chunk, 0
        while len(held) - start > PIECE:
            places = (place.match(held, start, start + PIECE) for place in cuts)
            stop = next((found.end() for found in places if found), start + PIECE)
            yield held[start:stop]
            start = stop
        held = held[start:]
    if held:
        yield held


def cut_files(
    paths: Source, encoding: str, tokenizer: Tokenizer
) -> tuple[Iterator[Piece], int | None]:
    """The pieces of files and folders, and about how many characters they will hold."""
    if isinstance(paths, Sentences):
        text = "\n\n".join(paths.texts())
        return cut("", [text], tokenizer), len(text)
    files = list_documents(paths, encoding=encoding)
    links = Links(files, encoding)
    each = (
        cut(file, read_chunks(file, encoding, translate=False), tokenizer, links) for file in files
    )
    return chain.from_iterable(each), plain_size(files)


def batched(
    pieces: Iterable[Piece], total: int | None, progress: Progress
) -> Iterator[list[Piece]]:
    """Put small pieces together, so that many tiny files cost no more than one large one."""
    batch: list[Piece] = []
    done = size = 0
    for piece in pieces:
        if batch and (size + len(piece.text) > PIECE or piece.stream or batch[0].stream):
            yield batch
            progress(Step("Checking", done, total, "characters"))
            batch, size = [], 0
        batch.append(piece)
        size += len(piece.text) + 64
        done += len(piece.text)
    if batch:
        yield batch
