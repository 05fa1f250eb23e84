"""The app's threads: jobs that report progress and can be cancelled, and the engine's warm-up."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ngram_engine.runtime import Step
from ngram_tui.views.progress import Pace

Result = TypeVar("Result")
Post = Callable[[Callable[[], None]], object]  # hands a call to the interface's thread

_QUIT_SECONDS = 0.05  # for cancelled jobs to unwind before the app leaves without them
_running: set["Job"] = set()
# Numba's modules import each other in circles, so two threads must not start on them at once.
_importing = threading.Lock()


class Cancelled(BaseException):
    """Raised inside a job. Not an `Exception`, so that no handler in between swallows it."""


class Job:
    """One call into the engine. It is also that call's progress callback."""

    def __init__(self, post: Post, writes: bool = False) -> None:
        self.writes = writes
        self.pace = Pace()
        self.began = time.monotonic()
        self.ended = threading.Event()
        self.on_stop: Callable[[], None] = lambda: None  # before it starts to clean up
        self._post = post
        self._cancel = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def cancel(self) -> None:
        self._cancel.set()

    def pause(self, seconds: float) -> None:
        """Wait for more typing, which replaces this job."""
        if self._cancel.wait(seconds):
            raise Cancelled

    def __call__(self, step: Step) -> None:
        if self.cancelled:
            self.on_stop()
            raise Cancelled
        self.pace.update(step if step.stage else Step(self.pace.step.stage))

    def deliver(self, show: Callable[[Result], object], part: Result) -> None:
        """Show a part of the result while the rest is still being worked out."""

        def unless_cancelled() -> None:
            if not self.cancelled:
                show(part)

        self._post(unless_cancelled)

    def start(self, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            finally:
                _running.discard(self)
                self.ended.set()

        _running.add(self)
        threading.Thread(target=run, name="ngram-job", daemon=True).start()


class Runner:
    """Runs one job at a time. A new job cancels the one before, whose result is never shown."""

    def __init__(self, post: Post, failed: Callable[[BaseException], object]) -> None:
        self.job: Job | None = None  # the one whose outcome is awaited
        self._latest: Job | None = None
        self._post, self._failed = post, failed

    def start(
        self,
        work: Callable[[Job], Result],
        done: Callable[[Result], object],
        *,
        writes: bool = False,
        kernels: bool = True,
    ) -> Job:
        """`writes`: the job changes files. `kernels`: it needs the compiled engine."""
        self.cancel()
        before, job = self._latest, Job(self._post, writes)
        self.job = self._latest = job

        def finish(show: Callable[[Any], object], outcome: object) -> None:
            def unless_replaced() -> None:
                if self.job is job:
                    self.job = None
                    try:
                        show(outcome)
                    except Exception as error:  # ending the app could lose unsaved work
                        self._failed(error)

            self._post(unless_replaced)

        def run() -> None:
            try:
                if kernels:
                    job.pace.update(Step("Loading the engine"))
                if before:
                    before.ended.wait()
                _import_engine(kernels)
                job(Step("Starting"))
                finish(done, work(job))
            except (Exception, Cancelled) as error:
                finish(self._failed, error)

        job.on_stop = lambda: finish(self._failed, Cancelled())
        job.start(run)
        return job

    def warm_up(self, rehearse: Callable[[Job], object]) -> None:
        """Load what the first job will need, unseen. That job waits for it."""
        job = self._latest = Job(self._post)

        def run() -> None:
            # Whatever fails here fails again in the first job, where it is shown.
            with suppress(Exception, Cancelled):
                _import_engine(kernels=True)
                rehearse(job)

        job.start(run)

    def cancel(self) -> None:
        """A job that writes is heard out, since only it knows whether its file was written."""
        if self.job:
            self.job.cancel()
            if not self.job.writes:
                self.job = None


def _import_engine(kernels: bool) -> None:
    import numpy  # noqa: F401  (whole, before another thread asks for a part of it)

    if kernels:
        with _importing:
            from ngram_engine.runtime import kernel  # noqa: F401  (it brings Numba)


def busy() -> bool:
    return bool(_running)


def cancel_all() -> set[Job]:
    for job in (jobs := _running.copy()):
        job.cancel()
    return jobs


def stop_all() -> bool:
    """Cancel every job, and wait for those that have files to clean up. True if all have ended."""
    deadline = time.monotonic() + _QUIT_SECONDS
    for job in cancel_all():
        job.ended.wait(None if job.writes else max(deadline - time.monotonic(), 0))
    return not _running
