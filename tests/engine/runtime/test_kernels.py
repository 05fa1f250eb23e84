import numpy as np

from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.kernels import kernel


def test_a_kernel_runs_where_no_folder_takes_a_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @kernel
    def last(values: U32) -> int:
        return values[-1]

    assert last(np.array([4, 7], np.uint32)) == 7
