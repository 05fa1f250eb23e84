"""A file out for each file in. A receipt for each lets a later run pass over what is finished."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from xxhash import xxh3_128_hexdigest

from ngram_engine.datasets.documents import Skip
from ngram_engine.datasets.records.judging import RecordAccount, RecordJob, Selection, select_best
from ngram_engine.datasets.records.outputs import format_like, refuse_unless_results
from ngram_engine.datasets.write.records.formats import (
    ENDINGS,
    format_by_name,
    write_records,
    writer_of,
)
from ngram_engine.datasets.write.records.judged import RecordTarget
from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import Kind, type_by_name
from ngram_engine.runtime.origin import stamp_of
from ngram_engine.runtime.outputs import check_output, write_text
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step, silent

RECEIPTS = ".finished"  # a folder among the outputs
Result = TypeVar("Result")


class Shard(NamedTuple):
    """Paths are absolute, since a cluster's workers start in folders of their own."""

    source: str
    output: str
    format: str
    receipt: str
    selection: Selection | None = None


def write_shards(
    job: RecordJob,
    inputs: list[str],
    files: list[str],
    folder: str,
    *,
    to: str | None,
    best: float | None,
    force: bool,
) -> RecordAccount:
    shards = [_shard(job, file, inputs, os.path.abspath(folder), to) for file in files]
    _check(job, shards, inputs, force)
    # The best rows of one shard depend on all the others.
    others = [(shard.source, stamp_of(shard.source)) for shard in shards] if best else None
    settings = [
        import_module("ngram_engine").__version__,
        job.judge.identity,
        asdict(job.reader),
        repr(best),
        others,
    ]
    settings_hash = (
        xxh3_128_hexdigest(json.dumps(settings).encode()) if job.judge.identity else None
    )
    accounts = {shard.source: _earlier_account(shard, settings_hash) for shard in shards}
    unfinished = [shard for shard in shards if accounts[shard.source] is None]
    if best is not None and unfinished:
        sources = [shard.source for shard in shards]
        selections = select_best(
            dict(zip(sources, _each(job, RecordJob.ranks, sources), strict=True)), best
        )
        unfinished = [shard._replace(selection=selections[shard.source]) for shard in unfinished]
    written = _each(job, partial(_write_shard, settings_hash), unfinished)
    total = RecordAccount()
    for shard in shards:
        total.add(accounts[shard.source] or next(written))
    _remove_drafts(shards)
    return total


def _shard(job: RecordJob, file: str, inputs: list[str], folder: str, to: str | None) -> Shard:
    """Its output has the same path below the folder, with another ending if it needs one."""
    top = next((top for top in inputs if Path(file).parent.is_relative_to(top)), None)
    name = os.path.relpath(file, top) if top else os.path.basename(file)
    format = to or format_like(file, job.reader.options, filters=job.judge.filters, is_stream=False)
    if format_by_name(name) != format:
        stem, compression = split_compression(name)
        ending = next(ending for ending in ENDINGS if ENDINGS[ending] == format)
        if type_by_name(stem).kind is Kind.TABLE or stem.endswith(".txt"):
            stem = os.path.splitext(stem)[0]
        name = stem + ending + ("" if format in ("parquet", "xlsx") else compression)
    receipt = os.path.join(folder, RECEIPTS, f"{name}.receipt")
    return Shard(os.path.abspath(file), os.path.join(folder, name), format, receipt)


def _check(job: RecordJob, shards: list[Shard], inputs: list[str], force: bool) -> None:
    if "-" in inputs:
        raise NgramError("a stream cannot be a shard.", "Give a file as the output.", path="-")
    output, uses = Counter(shard.output for shard in shards).most_common(1)[0]
    if uses > 1:
        remedy = "Give the folder that holds them all, or rename one."
        raise NgramError(f"{uses} inputs would be written here.", remedy, path=output)
    folders = list(filter(os.path.isdir, inputs))
    for shard in shards:
        writer_of(shard.format, shard.output)
        check_output(shard.output, [shard.source, *folders])
        if not force and not _is_ours(shard):
            refuse_unless_results(shard.output, job.judge.result_types)


def _each(
    job: RecordJob, work: Callable[[RecordJob, Any], Result], items: Sequence[Any]
) -> Iterator[Result]:
    """Here, one shard after another on all the cores. On a cluster, each on one of its workers."""
    stage = job.judge.stage
    if job.workers:
        alone = replace(job, workers=None, progress=silent)
        for done, result in enumerate(map_parts(partial(work, alone), items, job.workers), 1):
            job.progress(Step(stage, done, len(items), "shards"))
            yield result
        return
    for done, item in enumerate(items):
        progress = partial(_report, job.progress, Step(stage, done, len(items), "shards"))
        yield work(replace(job, progress=progress), item)


def _report(progress: Progress, step: Step, within_the_shard: Step) -> None:
    progress(step)


def _write_shard(settings_hash: str | None, job: RecordJob, shard: Shard) -> RecordAccount:
    account, stamp = RecordAccount(outputs=[shard.output]), stamp_of(shard.source)
    selections = {shard.source: shard.selection} if shard.selection else None
    with blaming(shard.output):
        (folder := Path(shard.output).parent).mkdir(parents=True, exist_ok=True)
    target = RecordTarget(shard.output, job.judge.result_types, folder, account.note)
    write_records(job.judged([shard.source], account, selections), shard.format, target)
    receipt = {
        "settings_hash": settings_hash,
        "source": [shard.source, *stamp],
        "output": stamp_of(shard.output),
    }
    write_text(shard.receipt, json.dumps(receipt | {"account": vars(account)}))
    return account


def _receipt(shard: Shard) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads(Path(shard.receipt).read_bytes()))
    return {}


def _is_ours(shard: Shard) -> bool:
    """Whether the output is still as some earlier run left it."""
    exists = os.path.isfile(shard.output)
    return exists and _receipt(shard).get("output") == list(stamp_of(shard.output))


def _earlier_account(shard: Shard, settings_hash: str | None) -> RecordAccount | None:
    receipt, source = _receipt(shard), [shard.source, *stamp_of(shard.source)]
    if (
        not settings_hash
        or receipt.get("settings_hash") != settings_hash
        or receipt["source"] != source
        or not _is_ours(shard)
    ):
        return None
    saved = receipt["account"]
    left_out, mended = ([Skip(*row) for row in saved[name]] for name in ("left_out", "mended"))
    totals = Counter(saved["totals"])
    return RecordAccount(
        saved["rows"], saved["kept"], left_out, mended, totals, [], [shard.output], 1
    )


def _remove_drafts(shards: list[Shard]) -> None:
    """A worker that was killed leaves the draft of its output behind."""
    starts = {(os.path.dirname(s.output), f".{os.path.basename(s.output)[:40]}") for s in shards}
    for folder in {folder for folder, _ in starts}:
        for draft in Path(folder).glob(".*.????????.part"):
            if (folder, draft.name.rsplit(".", 2)[0]) in starts:
                draft.unlink(missing_ok=True)
