"""A table's rows as labelled posts: cleaned, or else skipped with a reason."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple
from unicodedata import normalize

from ngram_engine.datasets.columns.values import SIDES
from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.names import nfc
from ngram_engine.datasets.options import TableOptions
from ngram_engine.datasets.tables.table import Batch, Roles, Table
from ngram_engine.datasets.wording import shorten

_LINE_BREAK = re.compile(r"[\n\v\f\x1c-\x1e\x85\u2028\u2029]\s*")


class Posts(NamedTuple):
    """Rows of one side. An empty label or author is an absent column."""

    in_test: bool
    lines: Sequence[int]
    texts: Sequence[str]
    labels: Sequence[str]
    authors: Sequence[str]
    files: Sequence[str]
    names: Sequence[str]


class LabelCleaner(dict[str, str]):
    """A label as written -> the label to use. Rows then share one string for each."""

    def __init__(self, options: TableOptions) -> None:
        self._options = options

    def __missing__(self, written: str) -> str:
        label = nfc(written)
        if self._options.coarse:
            label = label.partition(self._options.coarse)[0].strip() or label
        return self.setdefault(written, label.lower() if self._options.lower_labels else label)


def read_posts(
    table: Table,
    roles: Roles,
    options: TableOptions,
    skipped: list[Skip],
    *,
    in_test: bool,
    grouped: bool,
) -> Iterator[Posts]:
    """Every row ends up in a batch of posts or in `skipped`."""
    cleaner = LabelCleaner(options)
    for batch in table.read(roles):
        skipped += (skip._replace(file=skip.file or table.path) for skip in batch.skips)
        blank = [""] * len(batch.lines)
        posts = Posts(
            in_test,
            batch.lines,
            _texts(batch, roles, one_line=grouped),
            blank
            if roles.label is None
            else list(map(cleaner.__getitem__, batch.cells[roles.label])),
            blank if roles.author is None else _composed(batch.cells[roles.author]),
            batch.files or [table.path] * len(blank),
            batch.names or blank,
        )
        sides = [] if roles.split is None else batch.cells[roles.split]
        faults = _faults(posts, batch, table, roles, grouped)
        skipped += (Skip(posts.files[i], posts.lines[i], why) for i, why in faults.items())
        if sides:
            for side in (False, True):
                mask = [i not in faults and SIDES[s.lower()] == side for i, s in enumerate(sides)]
                yield _select(posts, mask)._replace(in_test=side)
        else:
            yield _select(posts, [i not in faults for i in range(len(blank))]) if faults else posts


def _select(posts: Posts, mask: list[bool]) -> Posts:
    return Posts(posts.in_test, *(list(compress(column, mask)) for column in posts[1:]))  # type: ignore[arg-type]


def _composed(cells: list[str]) -> list[str]:
    return cells if all(map(str.isascii, cells)) else [normalize("NFC", c) for c in cells]


def _texts(batch: Batch, roles: Roles, *, one_line: bool) -> list[str]:
    texts = batch.cells[roles.text[0]]
    if len(roles.text) > 1:
        parts = zip(*(batch.cells[column] for column in roles.text), strict=True)
        texts = [" ".join(filter(None, cells)) for cells in parts]
    if batch.files is None:  # a file's text is left as it is
        texts = _composed(texts)
    if one_line:
        joined = "".join(texts)
        if any(mark in joined for mark in "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029"):
            texts = [t if t.isprintable() else _LINE_BREAK.sub(" ", t.strip()) for t in texts]
    return texts


def _faults(
    posts: Posts, batch: Batch, table: Table, roles: Roles, grouped: bool
) -> dict[int, str]:
    """Position -> why that row cannot be used."""
    faults: dict[int, str] = {}
    if roles.split is not None:
        for i, side in enumerate(batch.cells[roles.split]):
            if side.lower() not in SIDES:
                faults[i] = f"split '{shorten(side)}' is neither train nor test"
    needed = {
        "no author": posts.authors if grouped else [],
        "no label": [] if roles.label is None else posts.labels,
        "no text": posts.texts,
    }
    for reason, cells in needed.items():
        if not all(cells):
            faults |= {i: reason for i, cell in enumerate(cells) if not cell}
    # Files that were joined end to end repeat their header.
    if table.header and not table.roles and roles.label is not None:
        heading = table.header[roles.label]
        if heading in batch.cells[roles.label]:
            pairs = zip(batch.cells[roles.label], batch.cells[roles.text[0]], strict=True)
            header = (heading, table.header[roles.text[0]])
            faults |= {i: "repeats the header" for i, pair in enumerate(pairs) if pair == header}
    return faults
