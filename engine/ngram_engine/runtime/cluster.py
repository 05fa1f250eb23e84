"""A Dask cluster as the workers of a job."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers

_CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str | None) -> Iterator[Workers | None]:
    """The workers of the scheduler at `address`. No address gives None, which is local threads."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        message = 'a cluster needs Dask. Install it: pip install "dask[distributed]"'
        raise NgramError(message, setting="scheduler") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = f"no Dask scheduler answers at {address}. Start one with `dask scheduler`."
        raise NgramError(message, setting="scheduler") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            message = f"the cluster has no workers. Start some with `dask worker {address}`."
            raise NgramError(message, setting="scheduler") from None
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (KilledWorker, CancelledError) as error:
            message = f"the cluster at {address} lost a part of the job. See its workers' logs."
            raise NgramError(message, setting="scheduler") from error
