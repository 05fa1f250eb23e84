"""A corpus as one array of ids, and the ways to bound its vocabulary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_parts, map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.files import StrPath, read_lines
from ngram_engine.text.passages import Passage
from ngram_engine.text.token_limit import check_tokens
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import RESERVED, Vocabulary

_COPIED = 1 << 24  # ids between two chances to cancel


@dataclass(frozen=True)
class Corpus:
    ids: U32  # every sentence is BOS ... EOS
    vocabulary: Vocabulary
    tokenizer: Tokenizer


def encode_corpus(
    passages: Iterable[Passage],
    tokenizer: Tokenizer,
    fixed: Vocabulary | None = None,
    workspace: Workspace = IN_MEMORY,
    progress: Progress = silent,
) -> Corpus:
    """Tokenise on all cores. Words outside a `fixed` vocabulary become `<unk>`."""
    vocabulary = fixed or Vocabulary(workspace=workspace)
    ids, length = np.empty(0, np.uint32), 0
    for tokens in map_parts(lambda part: tokenizer.split(part.text, stream=part.stream), passages):
        stop = length + len(tokens)
        check_tokens(stop)
        if stop > len(ids):
            # Ids are written once, so a tight budget is better spent on what counting rewrites.
            larger = workspace.zeros(max(stop, 2 * len(ids)), np.uint32, share=1 / 8)
            for a, b in ranges(length, _COPIED):
                if a:
                    progress(Step("Making room", a, length, "tokens"))
                larger[a:b] = ids[a:b]
            ids = larger
        ids[length:stop] = tokens.ids(vocabulary, add=fixed is None)
        length = stop
    return Corpus(ids[:length], vocabulary, tokenizer)


def read_vocabulary(path: StrPath, tokenizer: Tokenizer, encoding: str = "utf-8") -> Vocabulary:
    """A word list: words between white space, or a word and its count on every line."""
    lines = [re.findall(r"[^ \t\f\v]+", line) for line in read_lines(path, encoding)]
    lines = [fields for fields in lines if fields]
    if not lines:
        raise NgramError("this lists no words.", "Give a file with a word on each line.", path=path)
    counted = all(len(fields) == 2 and fields[1].isdecimal() for fields in lines)
    words = (word for fields in lines for word in fields[: 1 if counted else None])
    return Vocabulary([*RESERVED, *map(tokenizer.normalise, words)])


def keep_words(corpus: Corpus, counts: U32, min_count: int, most: int | None) -> Corpus:
    """Turn all but the `most` commonest words seen `min_count` times into `<unk>`, in place."""
    first = len(RESERVED)
    ranked = first + np.argsort(~counts[first:], kind="stable")[:most]
    keep = np.arange(len(counts)) < first
    keep[ranked[counts[ranked] >= min_count]] = True
    renumbered = (np.cumsum(keep, dtype=np.uint32) - 1) * keep

    def renumber(start: int, stop: int) -> None:
        corpus.ids[start:stop] = renumbered.take(corpus.ids[start:stop])

    map_ranges(renumber, ranges(len(corpus.ids)))
    listing = corpus.vocabulary.listing[np.repeat(keep, np.diff(corpus.vocabulary.offsets))]
    return Corpus(corpus.ids, Vocabulary.from_listing(listing), corpus.tokenizer)
