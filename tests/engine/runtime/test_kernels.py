import importlib
import sys

import numpy as np
import pytest

from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.compiling import on_first_compile
from ngram_engine.runtime.kernels import kernel


def test_a_kernel_runs_where_no_folder_takes_a_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @kernel
    def last(values: U32) -> int:
        return values[-1]

    assert last(np.array([4, 7], np.uint32)) == 7


PARTS = """
import numpy as np
from ngram_engine.runtime.kernels import helper
ONE, TEN, TABLE, INNER = 1, 10, np.array([100]), 1000
@helper
def rest():
    return INNER + 10000
"""
WHOLE = """
import some_parts
from some_parts import ONE, TABLE, rest
from ngram_engine.runtime.kernels import kernel
@kernel
def total(at: int) -> int:
    return ONE + some_parts.TEN + TABLE[at] + rest()
"""


@pytest.fixture
def start(write, tmp_path, monkeypatch):
    """start(parts) imports a kernel afresh, and gives its answer and whether it was compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    write("some_kernel.py", WHOLE)

    def start(parts=PARTS):
        write("some_parts.py", parts)
        importlib.invalidate_caches()
        compiles = []
        on_first_compile(lambda: compiles.append(True))
        try:
            return importlib.import_module("some_kernel").total(0), bool(compiles)
        finally:
            del sys.modules["some_kernel"], sys.modules["some_parts"]

    return start


@pytest.mark.parametrize("number", ["= 1,", " 10,", "[100]", " 1000\n", " 10000"])
def test_a_change_in_another_file_rebuilds_a_kernel(start, number):
    assert [start(), start()] == [(11111, True), (11111, False)]
    answer, compiled = start(PARTS.replace(number, number.replace("1", "2")))
    assert compiled and sorted(str(answer)) == list("11112")


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-99], lambda data: data.replace(b"ELF", b"elf")]
)
def test_a_damaged_cache_is_rebuilt(start, tmp_path, damage):
    start()
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()) + b".")
    assert [start(), start()] == [(11111, True), (11111, False)]
