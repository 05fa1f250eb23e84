"""Long parts on other threads, with the caller still free to report progress and to cancel."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from ngram_engine.runtime.parallel import CORES
from ngram_engine.runtime.progress import Progress, Step

Part = TypeVar("Part")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05


class _StoppedError(Exception):
    pass


def _await_result(future: Future[Result], step: Step, progress: Progress) -> Result:
    progress(step)
    while not wait([future], _POLL_SECONDS).done:
        progress(step)
    return future.result()


def map_stoppable(
    work: Callable[[Part, Progress], Result],
    parts: Sequence[Part],
    stage: str,
    unit: str,
    progress: Progress,
) -> list[Result]:
    """`work(part, check)` for every part. After a cancel, the next call of `check` ends it."""
    stopped = Event()

    def check(_: Step) -> None:
        if stopped.is_set():
            raise _StoppedError

    pool = ThreadPoolExecutor(CORES)
    try:
        futures = [pool.submit(work, part, check) for part in parts]
        steps = (Step(stage, done, len(parts), unit) for done in range(len(parts)))
        return [_await_result(future, next(steps), progress) for future in futures]
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)


def run_stoppable(work: Callable[[], Result], step: Step, progress: Progress) -> Result:
    """`work()`, for a step that cannot be divided. After a cancel it finishes unheard."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return _await_result(future, step, progress)
