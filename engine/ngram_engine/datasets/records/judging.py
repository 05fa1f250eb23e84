"""Putting rows before a job, in parts and in order, and keeping those that it wants."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.records.reading import RecordReader
from ngram_engine.datasets.tables.records import Records
from ngram_engine.datasets.write.records.judged import Judged
from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, Step

Mask = NDArray[np.bool_]
_PART_CHARACTERS = 1 << 19


class TextResults(NamedTuple):
    """A job's answer for some texts."""

    results: dict[str, list[Any]]  # by column; None where a text has no result
    totals: Mapping[str, float]  # whatever the job wants summed over all the texts
    wanted: Mask | None = None  # None keeps them all
    ranks: F64 | None = None  # the lowest is the best; NaN is never among the best


def result_column(values: NDArray[Any], is_missing: Mask) -> list[Any]:
    """An array as a column of results."""
    listed: list[Any] = values.tolist()
    for row in np.flatnonzero(is_missing).tolist():
        listed[row] = None
    return listed


class Judge(Protocol):
    """A job that looks at each text alone. It is pickled for a cluster."""

    @property
    def stage(self) -> str: ...

    @property
    def result_types(self) -> dict[str, type]: ...

    @property
    def filters(self) -> bool: ...

    @property
    def identity(self) -> object:
        """As JSON, all that its results depend on; None if a model has no file to tell it by."""

    def __call__(self, texts: list[str]) -> TextResults: ...


@dataclass
class RecordAccount:
    """What a job did with its rows. `left_out` could not be read; `mended` did not fit."""

    rows: int = 0
    kept: int = 0
    left_out: list[Skip] = field(default_factory=list)
    mended: list[Skip] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    finished_before: int = 0  # of the outputs, the shards that an earlier run wrote

    def note(self, text: str) -> None:
        """What differs from an earlier note only in the file's name is not said again."""
        if all(text.rpartition(": ")[2] != said.rpartition(": ")[2] for said in self.notes):
            self.notes.append(text)

    def add(self, other: "RecordAccount") -> None:
        """Take in another shard's account."""
        self.rows += other.rows
        self.kept += other.kept
        self.left_out += other.left_out
        self.mended += other.mended
        self.totals.update(other.totals)
        self.outputs += other.outputs
        self.finished_before += other.finished_before
        for text in other.notes:
            self.note(text)


class Selection(NamedTuple):
    """A first pass's choice among a file's rows, a bit for each, and the totals of them all."""

    bits: bytes
    totals: dict[str, float]


@dataclass(frozen=True)
class RecordJob:
    """A job and its reader, with where the work is done."""

    judge: Judge
    reader: RecordReader
    workers: Workers | None
    progress: Progress

    def judged(
        self,
        files: Sequence[str],
        account: RecordAccount,
        selections: Mapping[str, Selection] | None = None,
    ) -> Iterator[Judged]:
        """The rows that are kept, with their results."""
        for records, answer in self._answers(files, account, selections):
            results = answer.results
            if answer.wanted is not None:
                rows = np.flatnonzero(answer.wanted).tolist()
                records = records.take(rows)
                results = {name: [own[row] for row in rows] for name, own in results.items()}
            account.kept += len(records.texts)
            yield Judged(records, results)
        if selections:
            account.totals.clear()
            for file in files:
                account.totals.update(selections[file].totals)

    def ranks(self, file: str) -> tuple[F64, dict[str, float]]:
        """A first pass, which holds one number for each row."""
        account = RecordAccount()
        found = [answer.ranks for _, answer in self._answers([file], account, None)]
        return np.concatenate([[], *(r for r in found if r is not None)]), dict(account.totals)

    def _answers(
        self,
        files: Sequence[str],
        account: RecordAccount,
        selections: Mapping[str, Selection] | None,
    ) -> Iterator[tuple[Records, TextResults]]:
        waiting: deque[list[Records]] = deque()

        def parts() -> Iterator[list[str]]:
            """Small files go together, since a call costs as much as several of them."""
            part: list[Records] = []
            size = 0
            for records in self._read(files, account, selections):
                part.append(records)
                if (size := size + sum(map(len, records.texts)) + 100) >= _PART_CHARACTERS:
                    waiting.append(part)
                    yield [text for own in part for text in own.texts]
                    part, size = [], 0
            waiting.append(part)
            yield [text for own in part for text in own.texts]

        for answer in map_parts(self.judge, parts(), self.workers):
            account.totals.update(answer.totals)
            start = 0
            for records in waiting.popleft():
                yield records, _share(answer, slice(start, start := start + len(records.texts)))

    def _read(
        self,
        files: Sequence[str],
        account: RecordAccount,
        selections: Mapping[str, Selection] | None,
    ) -> Iterator[Records]:
        for number, file in enumerate(files):
            bits = np.frombuffer(selections[file].bits, np.uint8) if selections else None
            chosen = None if bits is None else np.unpackbits(bits)
            start = 0
            for records, position in self.reader.records(file, account.note):
                several = Step(self.judge.stage, number, len(files), "files")
                self.progress(several if len(files) > 1 else position.step(self.judge.stage))
                account.rows += len(records.texts)
                account.left_out += records.left_out
                account.mended += records.mended
                rows = slice(start, start := start + len(records.texts))
                yield (
                    records
                    if chosen is None
                    else records.take(np.flatnonzero(chosen[rows]).tolist())
                )


def _share(answer: TextResults, rows: slice) -> TextResults:
    wanted, ranks = answer.wanted, answer.ranks
    return TextResults(
        {name: own[rows] for name, own in answer.results.items()},
        {},
        None if wanted is None else wanted[rows],
        None if ranks is None else ranks[rows],
    )


def select_best(
    ranked: Mapping[str, tuple[F64, dict[str, float]]], best: float
) -> dict[str, Selection]:
    """`best` is a share of all the rows or, as an `int`, their number. Of equals, the first win."""
    ranks = np.concatenate([own for own, _ in ranked.values()])
    wanted = best if isinstance(best, int) else round(best * len(ranks))
    wanted = min(wanted, int(np.count_nonzero(~np.isnan(ranks))))
    chosen = np.zeros(len(ranks), bool)
    if wanted:
        limit = np.partition(ranks, wanted - 1)[wanted - 1]
        chosen = ranks < limit
        chosen[np.flatnonzero(ranks == limit)[: wanted - np.count_nonzero(chosen)]] = True
    selections, start = {}, 0
    for file, (own, totals) in ranked.items():
        bits = np.packbits(chosen[start : (start := start + len(own))])
        selections[file] = Selection(bits.tobytes(), totals)
    return selections
