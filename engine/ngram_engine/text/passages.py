"""Many files as one run of evenly sized passages, each of whole sentences."""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import TYPES, is_arpa, is_token_stream, wrong_type
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text import files
from ngram_engine.text.files import Paths, list_files, plain_size, read_blocks


class Passage(NamedTuple):
    text: str
    stream: bool = False


@dataclass(frozen=True)
class Sentences:
    """Text in memory, to use where a path is expected: one string, lines, or lists of words."""

    lines: str | Iterable[str | Iterable[str]]

    def pieces(self) -> Iterable[Passage]:
        return map(Passage, self.texts())

    def texts(self) -> Iterator[str]:
        for number, line in enumerate([self.lines] if isinstance(self.lines, str) else self.lines):
            try:
                text = line if isinstance(line, str) else " ".join(line)
            except TypeError:
                raise _not_text(number, line) from None
            yield text


class Held(Sentences):
    """Files that were read into memory, which may have been token streams."""

    def __init__(self, passages: list[Passage]) -> None:
        super().__init__(tuple(passage.text for passage in passages))
        self.passages = passages

    def pieces(self) -> Iterable[Passage]:
        return self.passages


Source = Paths | Sentences


def check_texts(texts: Iterable[str]) -> list[str]:
    """A caller's texts as a list, refusing the None or NaN that a table has for an empty cell."""
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    if not set(map(type, listed)) <= {str}:
        for number, text in enumerate(listed):
            if not isinstance(text, str):
                raise _not_text(number, text)
    return listed


def _not_text(number: int, value: object) -> NgramError:
    cause = f"the text at index {number} is {reprlib.repr(value)}, not a string."
    return NgramError(cause, 'Drop the missing texts, or replace them with "".')


def read_passages(
    source: Source, encoding: str = "utf-8", progress: Progress = silent, stage: str = "Reading"
) -> Iterator[Passage]:
    """Stream a source of plain text."""
    if isinstance(source, Sentences):
        return evened(source.pieces(), None, progress, stage)
    found = list_files(source)
    pieces = (piece for file in found for piece in file_passages(file, encoding))
    return evened(pieces, plain_size(found), progress, stage)


def evened(
    pieces: Iterable[Passage], total: int | None, progress: Progress, stage: str
) -> Iterator[Passage]:
    """Join small pieces. Each passage ends with a line end."""
    done = 0
    for stream, group in groupby(pieces, attrgetter("stream")):
        for texts in batches((piece.text for piece in group), files.BLOCK_BYTES // 4):
            text = "".join(text if text.endswith("\n") else text + "\n" for text in texts)
            done += len(text)
            progress(Step(stage, done, total, "characters"))
            yield Passage(text, stream)


def batches(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Group consecutive texts into lists that each hold about this many characters."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def no_text(source: Source) -> NgramError:
    if isinstance(source, list | tuple) and len(source) == 1:
        (source,) = source
    path = source if isinstance(source, str | Path) else None
    return NgramError("there is no text to read.", "Give at least one line of text.", path=path)


def file_passages(path: files.StrPath, encoding: str = "utf-8") -> Iterator[Passage]:
    """One file's text, exactly, in passages."""
    blocks = read_blocks(path, encoding)
    first = next(blocks, "")
    if is_arpa(first, path):
        raise wrong_type(path, TYPES["arpa"], "text")
    if is_token_stream(first):
        yield from (Passage(text, True) for text in _whole_sentences(chain([first], blocks)))
    elif first:
        yield from map(Passage, chain([first], blocks))


def _whole_sentences(blocks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for block in blocks:
        if cut := block.rfind("\n<s>\n") + 1:
            yield "".join([*held, block[:cut]])
            held = []
        held.append(block[cut:])
    yield "".join(held)
