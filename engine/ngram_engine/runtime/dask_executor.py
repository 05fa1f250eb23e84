"""An executor on a Dask client that sends files as paths, and never waits on a broken cluster."""

import io
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
from distributed import KilledWorker

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import Origin

PATIENCE_SECONDS = 10.0  # for an answer from the scheduler, or for a worker to start again
_WATCH_SECONDS = 0.25


class _PathPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        origin = getattr(value, "origin", None)
        if isinstance(origin, Origin):
            return origin.reduce_to_path()
        return super().reducer_override(value)


def _make_runner() -> Callable[[bytes], Any]:
    """The function that workers run. It is nested so that it travels as code, to any release."""
    release = import_module("ngram_engine").__version__

    def run_part(call: bytes) -> Any:
        if import_module("ngram_engine").__version__ != release:
            raise ImportError
        try:
            work = pickle.loads(call)
        except AttributeError as error:
            raise ImportError from error
        return work()

    return run_part


class DaskExecutor(Executor):
    """Its futures fail with an `NgramError` as soon as the cluster cannot finish them."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._run_part = _make_runner()
        self._unfinished: dict[Future[Any], Any] = {}  # each with Dask's own future
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        call = io.BytesIO()
        _PathPickler(call).dump(partial(work, *args, **kwargs))
        try:
            remote = self._client.submit(self._run_part, call.getvalue(), pure=False)
        except Exception as error:  # Dask has no one class for a lost connection
            raise self._lost_scheduler() from error
        future: Future[Any] = Future()
        self._unfinished[future] = remote
        future.add_done_callback(self._unfinished.pop)
        remote.add_done_callback(partial(self._deliver, future))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()

    def _deliver(self, future: Future[Any], remote: Any) -> None:
        with suppress(InvalidStateError):  # it was cancelled, or has failed already
            try:
                result = remote.result()
            except BaseException as error:
                future.set_exception(self._explain(error, remote))
            else:
                future.set_result(result)

    def _explain(self, error: BaseException, remote: Any) -> BaseException:
        if isinstance(error, ImportError):
            release = import_module("ngram_engine").__version__
            return self._fault(
                f"a worker lacks ngram-tui {release}.", "Install it on every machine."
            )
        if isinstance(error, KilledWorker):
            return self._fault("a part of the job keeps killing its workers.", "See their logs.")
        return error if remote.status == "error" else self._lost_scheduler()

    def _watch(self) -> None:
        """Dask itself waits for ever for a worker to join, or for a silent scheduler."""
        last_worker_seen = time.monotonic()
        while not self._closed.wait(_WATCH_SECONDS):
            try:
                ask = self._client.scheduler.ncores
                if self._client.sync(ask, callback_timeout=3 * PATIENCE_SECONDS):
                    last_worker_seen = time.monotonic()
            except Exception:
                self._fail_all(self._lost_scheduler())
            else:
                if time.monotonic() - last_worker_seen > PATIENCE_SECONDS:
                    self._fail_all(self._fault("no worker is left.", "See their logs."))

    def _fail_all(self, error: NgramError) -> None:
        for future in self._unfinished.copy():
            with suppress(InvalidStateError):
                future.set_exception(error)

    def _lost_scheduler(self) -> NgramError:
        return self._fault("the scheduler stopped answering.", "Start it, and run again.")

    def _fault(self, cause: str, remedy: str) -> NgramError:
        return NgramError(
            f"on the cluster at {self._address}, {cause}", remedy, setting="scheduler"
        )
