"""Cutting documents into pieces of bounded size that can be checked on their own."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ngram_engine.runtime.kinds import is_token_stream
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.spell.documents.kinds import list_documents
from ngram_engine.spell.documents.markup import Markup, Span
from ngram_engine.text.files import plain_size, read_chunks
from ngram_engine.text.passages import Sentences, Source
from ngram_engine.text.tokenizer import Tokenizer

PIECE = 1 << 18  # characters
_PAGES = 5000
_HYPHENS = "-\n", "- \n"  # at a line end, where a printer may have cut a word in two
_MENTIONED = '""', "''", "**", "“”", "‘’"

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


class Piece(NamedTuple):
    file: str
    offset: int  # of its first character in the file, from 0
    line: int  # from 1
    column: int  # from 1
    text: str  # at its length in the file, but each line end is one `\n`, padded with a space
    stream: bool
    caseless: bool  # its file opens with pages of running text that have no capital
    prose: str  # what to tokenise: as long as `text`
    hidden: list[Span]  # what is not prose
    aligned: list[int]  # as `Markup.aligned` gives

    def may_replace(self, start: int, end: int, suggestion: str) -> bool:
        """Whether the markup allows this edit unseen."""
        text = self.text
        misaligns = len(suggestion) != end - start and bisect(self.aligned, start) % 2
        mentioned = text[start - 1 : start] + text[end : end + 1] in _MENTIONED
        halved = text.startswith(_HYPHENS, end) or text.endswith(_HYPHENS, 0, start)
        return not (misaligns or mentioned or halved or "\n" in text[start:end])


def cut(file: str, chunks: Iterable[str], tokenizer: Tokenizer) -> Iterator[Piece]:
    """One document's pieces. Under `whitespace`, a line is a sentence and there is no markup."""
    chunks, unwrap = iter(chunks), tokenizer.name == "prose"
    first = next(chunks, "")
    stream, markup = is_token_stream(first[:PIECE].replace("\r", "\n")), Markup(file)
    caseless = first[:_PAGES].islower() and first.count(" ", 0, _PAGES) > _PAGES / 8
    cuts = _STREAM_CUTS if stream else _CUTS if unwrap else _CUTS[3:]
    offset, line, column = 0, 1, 1
    for text in _regroup(chain([first], chunks), cuts):
        text = text.replace("\r\n", " \n").replace("\r", "\n")
        prose, hidden = markup.read(text) if unwrap and not stream else (text, [])
        yield Piece(
            file, offset, line, column, text, stream, caseless, prose, hidden, markup.aligned(text)
        )
        offset, line = offset + len(text), line + text.count("\n")
        column = len(text) - text.rfind("\n") if "\n" in text else column + len(text)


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
    files = list_documents(paths)
    each = (cut(file, read_chunks(file, encoding, translate=False), tokenizer) for file in files)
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
