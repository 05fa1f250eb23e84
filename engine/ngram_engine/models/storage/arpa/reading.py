"""An ARPA file's header and sections, as other toolkits really write them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ngram_engine.counts.options import MAX_ORDER
from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.storage.arpa.assembly import Assembly
from ngram_engine.models.storage.arpa.entries import Entries, parse_entries
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.files import StrPath
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import Vocabulary

_HEADING = re.compile(r"^[ \t]*\\(data\\|end\\|\d{1,9}-grams:)[ \t]*$", re.MULTILINE)
_TITLE = re.compile(r"data$|end$|\d+-grams:")
_SIZE = re.compile(r"^[ \t]*ngram[ \t]+(\d{1,9})[ \t]*=[ \t]*(\d{1,18})[ \t]*$", re.MULTILINE)
_CAPITAL_UNK = re.compile(r"(?<=[ \t])<UNK>(?=[ \t\n])")
_RECORD = re.compile(r"^# ngram-tui tokenizer=(\w+) unit=(\w+)", re.MULTILINE)
_AGAIN = "Copy or export it again."
_LONGEST_PREAMBLE = 10_000  # lines
# A header may be out by this many n-grams, or this share of them, after a slip or an edit.
_MISCOUNT, _MISCOUNT_SHARE = 3, 0.01


class _SectionText(NamedTuple):
    heading: str  # of its section, such as `2-grams:`; empty before `\data\`
    text: str
    line: int


def read_arpa(
    blocks: Iterable[str],
    path: StrPath,
    tokenizer: str | None,
    unit: str | None,
    progress: Progress,
) -> LanguageModel:
    """`tokenizer` and `unit` override what the file records, or else `whitespace` words."""
    sections = groupby(_pieces(blocks, path), attrgetter("heading"))

    def section(expected: str) -> Iterator[_SectionText]:
        heading, pieces = next(sections, (None, iter(())))
        if heading != expected:
            cause = "the file is cut short" if heading is None else f"\\{heading} is out of place"
            raise NgramError(f"{cause}: expected \\{expected}.", _AGAIN, path=path)
        return pieces

    preamble = "".join(piece.text for piece in section(""))
    if preamble.startswith("qARPA"):
        cause = "this is IRSTLM's quantised form of ARPA."
        raise NgramError(cause, "Give the file that it was made from.", path=path)
    record = _RECORD.search(preamble)
    recorded = Tokenizer(*record.groups()) if record else Tokenizer("whitespace")
    chosen = Tokenizer(tokenizer or recorded.name, unit or recorded.unit)
    sizes = _declared_sizes("".join(piece.text for piece in section("data\\")), path)
    vocabulary = Vocabulary()
    unigrams = list(section("1-grams:"))
    # Sphinx and the CMU toolkit spell the unknown word in capitals.
    shouts = not any("<unk>" in piece.text for piece in unigrams)
    assembly, done, notes = Assembly(vocabulary, path, progress), 0, []
    for order, size in enumerate(sizes, 1):

        def parse(piece: _SectionText, order: int = order) -> Entries:
            text = piece.text
            if shouts and "<UNK>" in text:
                text = _CAPITAL_UNK.sub("<unk>", text)
            return parse_entries(text, order, vocabulary, path, piece.line)

        # Unigrams number the words, so they go in turn.
        parsed = (
            map(parse, unigrams) if order == 1 else map_parts(parse, section(f"{order}-grams:"))
        )
        parts = []
        for part in parsed:
            parts.append(part)
            done += len(part.rows)
            progress(Step("Reading ARPA", done, sum(sizes), "n-grams"))
        entries = Entries.join(order, parts)
        del parts
        if (found := len(entries.rows)) != size:
            notes.append(f"The header promises {size:,} {order}-grams, but the file has {found:,}.")
        if abs(found - size) > max(_MISCOUNT, _MISCOUNT_SHARE * size):
            raise NgramError(f"part of this file is lost. {notes[-1]}", _AGAIN, path=path)
        # IRSTLM's intermediate form lists each order's own part of a probability.
        assembly.add(entries, interpolate=preamble.startswith("iARPA"))
    section("end\\")
    return replace(assembly.model(chosen), notes=notes)


def _declared_sizes(header: str, path: StrPath) -> list[int]:
    declared = [(int(order), int(size)) for order, size in _SIZE.findall(header)]
    if not declared or any(order != place for place, (order, _) in enumerate(declared, 1)):
        cause = "\\data\\ must list `ngram 1=COUNT`, `ngram 2=COUNT` and so on."
        raise NgramError(cause, _AGAIN, path=path)
    if len(declared) > MAX_ORDER or any(size >= (1 << 32) - 1 for _, size in declared):
        cause = f"the limits are order {MAX_ORDER} and 2^32 n-grams of each order."
        raise NgramError(cause, "Prune it first.", path=path)
    return [size for _, size in declared]


def _pieces(blocks: Iterable[str], path: StrPath) -> Iterator[_SectionText]:
    """The text, cut at the headings."""
    heading, line = "", 1
    for block in blocks:
        # The pattern is slow, and almost no block holds a heading.
        possible = any(map(_TITLE.match, block.split("\\")))
        parts = _HEADING.split(block) if possible else [block]
        for title, text in zip([heading, *parts[1::2]], parts[::2], strict=True):
            heading = title if heading or title == "data\\" else ""
            yield _SectionText(heading, text, line)
            line += text.count("\n")
        if not heading and line > _LONGEST_PREAMBLE:
            break
    if not heading:
        cause = "this is neither a model file nor ARPA, which has a \\data\\ line."
        raise NgramError(cause, "Check the path.", path=path)
