"""Running a job's parts on threads, or on any other executor, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from threading import Event, current_thread
from typing import NamedTuple, TypeVar

from ngram_engine.runtime.progress import Progress, Step, silent

Part = TypeVar("Part")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
RANGE = 1 << 18  # items per kernel call: milliseconds of work, so a cancel is felt at once
_POOL_NAME = "ngram-part"
_POLL_SECONDS = 0.05
_width = ContextVar("width", default=CORES)


class Workers(NamedTuple):
    """An executor, and how many parts it can run at once."""

    executor: Executor
    slots: int


@cache
def _threads(process: int, width: int) -> Workers:
    # Keyed by process, because a forked child inherits the pool but not its threads.
    return Workers(ThreadPoolExecutor(width, _POOL_NAME), width)


@contextmanager
def using_threads(width: int) -> Iterator[None]:
    """Run the parts of this block on `width` threads instead of one for each core."""
    token = _width.set(width)
    try:
        yield
    finally:
        _width.reset(token)


def map_parts(
    work: Callable[[Part], Result], parts: Iterable[Part], workers: Workers | None = None
) -> Iterator[Result]:
    """Yield `work(part)` in order, reading `parts` only a little ahead of the results."""
    parts = iter(parts)
    if workers is None:
        first = list(islice(parts, 2))
        parts = chain(first, parts)
        # A part that waited for parts of its own would starve the pool.
        if len(first) < 2 or current_thread().name.startswith(_POOL_NAME):
            yield from map(work, parts)
            return
        workers = _threads(os.getpid(), _width.get())
    running: deque[Future[Result]] = deque()
    try:
        for part in parts:
            running.append(workers.executor.submit(work, part))
            if len(running) > 2 * workers.slots:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        wait([future for future in running if not future.cancel()])


def ranges(total: int, size: int | None = None) -> list[tuple[int, int]]:
    """Cut 0..total into consecutive (start, stop) pairs."""
    size = size or RANGE
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def map_ranges(
    work: Callable[[int, int], Result],
    spans: list[tuple[int, int]],
    stage: str = "",
    progress: Progress = silent,
) -> list[Result]:
    """Run `work(start, stop)` on every span, on all cores, reporting after each."""
    results = []
    for (_, stop), result in zip(spans, map_parts(lambda span: work(*span), spans), strict=True):
        results.append(result)
        progress(Step(stage, stop, spans[-1][1], "items"))
    return results


def map_long_parts(
    work: Callable[[Part, Progress], Result], parts: Sequence[Part], step: Step, progress: Progress
) -> list[Result]:
    """`work(part, check)` for parts that may take seconds. After a cancel, `check` ends them."""
    if len(parts) < 2 or current_thread().name.startswith(_POOL_NAME):
        return [work(part, lambda _: progress(step)) for part in parts]
    cancelled = Event()

    def check(_: Step) -> None:
        if cancelled.is_set():
            raise CancelledError

    executor = _threads(os.getpid(), _width.get()).executor
    futures = [executor.submit(work, part, check) for part in parts]
    try:
        for done, future in enumerate(futures):
            progress(step._replace(done=done, total=len(parts)))
            while not wait([future], _POLL_SECONDS).done:
                progress(step._replace(done=done, total=len(parts)))
        return [future.result() for future in futures]
    finally:
        cancelled.set()
        wait([future for future in futures if not future.cancel()])
