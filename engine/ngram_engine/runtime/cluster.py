"""A Dask cluster as the workers of a job."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2


@contextmanager
def cluster(address: str | None) -> Iterator[Workers | None]:
    """The workers of the scheduler at `address`. No address gives None, which is local threads."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client

        from ngram_engine.runtime.dask_executor import DaskExecutor
    except ImportError:
        remedy = 'Install it: pip install "dask[distributed]"'
        raise NgramError("a cluster needs Dask.", remedy, setting="scheduler") from None
    with _dask_silenced(), ExitStack() as stack:
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            cause, remedy = (
                f"no Dask scheduler answers at {address}.",
                "Start one with `dask scheduler`.",
            )
            raise NgramError(cause, remedy, setting="scheduler") from error
        stack.callback(_close, client)
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            slots = sum(client.nthreads().values())
        except OSError:
            remedy = f"Start some with `dask worker {address}`."
            raise NgramError("the cluster has no workers.", remedy, setting="scheduler") from None
        yield Workers(stack.enter_context(DaskExecutor(client, address)), max(slots, 1))


def _close(client: Any) -> None:
    with suppress(OSError):  # a dead scheduler cannot say goodbye
        client.close(timeout=_CLOSE_SECONDS)


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask prints tracebacks for the faults that the executor reports in one sentence."""
    handlers = logging.getLogger("distributed").handlers
    reject = logging.Filter("none of them")
    for handler in handlers:
        handler.addFilter(reject)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        for handler in handlers:
            handler.removeFilter(reject)
