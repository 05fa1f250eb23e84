"""A whole job over records: from the paths given to a table, a folder of shards or a stream."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ngram_engine.datasets.options import WRITE_AS, TableOptions
from ngram_engine.datasets.records.judging import Judge, RecordAccount, RecordJob, select_best
from ngram_engine.datasets.records.outputs import format_like, refuse_unless_results
from ngram_engine.datasets.records.reading import RecordReader, document_files
from ngram_engine.datasets.records.shards import write_shards
from ngram_engine.datasets.write.records.formats import (
    format_by_name,
    unwritable,
    write_records,
    writer_of,
)
from ngram_engine.datasets.write.records.judged import Judged, RecordTarget
from ngram_engine.runtime.compression import split_compression
from ngram_engine.runtime.errors import blaming
from ngram_engine.runtime.outputs import check_output, is_standard_output
from ngram_engine.runtime.parallel import Workers
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import Paths, open_bytes


def annotate(
    judge: Judge,
    inputs: Paths,
    output: str | Path,
    table: TableOptions,
    *,
    best: float | None = None,
    per_line: bool = False,
    to: str | None = None,
    force: bool = False,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> RecordAccount:
    """Write the rows that are kept, with their results, to a file or to a folder of shards."""
    WRITE_AS.check(to)
    named = [str(inputs)] if isinstance(inputs, str | Path) else list(map(str, inputs))
    output, account = str(output), RecordAccount()
    files = document_files(named, table, account.note)
    reader = RecordReader(table, per_line).following(files)
    job = RecordJob(judge, reader, workers, progress)
    if _is_folder(output, named):
        job = replace(job, reader=replace(reader, per_line=True))
        account.add(write_shards(job, named, files, output, to=to, best=best, force=force))
        return account

    is_stream = is_standard_output(output) or (
        os.path.exists(output) and not os.path.isfile(output)
    )
    format = to or format_by_name(output)
    if format is None and is_stream:
        format = format_like(files[0], table, filters=False, is_stream=True)
    if format is None:
        raise unwritable(output)
    writer_of(format, output)
    scratch = check_output(
        output, [*named, *files], writes=to if to != format_by_name(output) else None
    )
    if not force and not is_stream:
        refuse_unless_results(output, judge.result_types)
    job = replace(job, reader=replace(reader, per_line=per_line or format == "text"))
    target = RecordTarget(output, judge.result_types, scratch, account.note)
    write_records(_judged(job, files, account, best), format, target)
    account.outputs.append(output)
    return account


def judge_records(
    judge: Judge,
    inputs: Paths,
    table: TableOptions,
    account: RecordAccount,
    *,
    best: float | None = None,
    per_line: bool = True,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[Judged]:
    """Stream the rows that are kept, with their results. `account` keeps the account."""
    files = document_files(inputs, table, account.note)
    reader = RecordReader(table, per_line).following(files)
    return _judged(RecordJob(judge, reader, workers, progress), files, account, best)


def _is_folder(output: str, inputs: list[str]) -> bool:
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        return True
    is_bare_name = output != "-" and not Path(output).suffix and not os.path.exists(output)
    return is_bare_name and (len(inputs) > 1 or os.path.isdir(inputs[0]))


def _judged(
    job: RecordJob, files: list[str], account: RecordAccount, best: float | None
) -> Iterator[Judged]:
    if best is None:
        yield from job.judged(files, account)
        return
    with _readable_twice(files) as copies:
        job = replace(job, reader=replace(job.reader, copies=copies))
        ranked = {file: job.ranks(file) for file in dict.fromkeys(files)}
        yield from job.judged(list(ranked), account, select_best(ranked, best))


@contextmanager
def _readable_twice(files: list[str]) -> Iterator[dict[str, str]]:
    """Each stream, with a temporary copy of it."""
    with ExitStack() as stack:
        copies = {}
        for file in (file for file in dict.fromkeys(files) if not os.path.isfile(file)):
            name = os.path.basename(split_compression(file)[0])
            copies[file] = os.path.join(stack.enter_context(TemporaryDirectory()), name)
            with (
                open_bytes(file) as stream,
                blaming(copies[file]),
                open(copies[file], "wb") as copy,
            ):
                shutil.copyfileobj(stream, copy)
        yield copies
