import errno
import os

import numpy as np
import pytest

from ngram_engine import NgramError
from ngram_engine.runtime.memory import available_memory, parse_size
from ngram_engine.runtime.workspace import Workspace

MB = 1 << 20


def test_sizes():
    written = {"400M": 400 * MB, "1.5 gb": 1536 * MB, "2KiB": 2048, "7": 7, "25%": 50}
    assert {size: parse_size(size, "memory", 200) for size in written} == written
    for wrong in ("-1G", "25%"):
        with pytest.raises(NgramError, match="not a size"):
            parse_size(wrong, "size")


@pytest.mark.parametrize("memory", ["20M", "400", 99 * MB])
def test_a_budget_that_cannot_be_met_is_refused(memory):
    with pytest.raises(NgramError, match="at least 100M"):
        Workspace.within(memory)


@pytest.mark.parametrize(
    ("membership", "limit"),
    [
        ("0::/", "memory.max"),
        ("0::/jobs/seven", "jobs/seven/memory.max"),
        ("0::/jobs/seven", "jobs/memory.max"),
        ("3:cpu:/\n2:memory:/jobs/seven\n0::/", "memory/jobs/memory.limit_in_bytes"),
        ("2:cpu,memory:/not/mounted/here", "memory/memory.limit_in_bytes"),
    ],
)
def test_a_control_group_limits_the_memory(write, tmp_path, monkeypatch, membership, limit):
    write("jobs/seven/memory.max", "max\n")
    write(limit, f"{120 * MB}\n")
    monkeypatch.setattr("ngram_engine.runtime.memory._MEMBERSHIPS", write("cgroup", membership))
    monkeypatch.setattr("ngram_engine.runtime.memory._CGROUPS", tmp_path)
    assert available_memory() == 120 * MB
    workspace = Workspace.within("8G", tmp_path)
    workspace.zeros(100 * MB, np.uint8)
    assert workspace.spilled


def test_spills_only_while_over_budget(tmp_path, monkeypatch):
    monkeypatch.setattr("ngram_engine.runtime.parallel.CORES", 2)
    workspace = Workspace(99 * MB, tmp_path)  # 96 MB is for the two threads
    first = workspace.zeros(2 * MB, np.uint8)
    second = workspace.zeros(2 * MB, np.uint8)
    assert (workspace.spilled, second.any(), second.flags.writeable) == (2 * MB, False, True)
    del first
    workspace.zeros(2 * MB, np.uint8)
    assert workspace.spilled == 2 * MB


def test_a_tight_budget_uses_fewer_threads(monkeypatch):
    monkeypatch.setattr("ngram_engine.runtime.parallel.CORES", 64)
    assert [Workspace(size * MB).threads for size in (1, 400, 2048, 99_000)] == [2, 2, 10, 64]


def test_a_full_disk_is_an_error(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "posix_fallocate", full, raising=False)
    with pytest.raises(NgramError, match="No space"):
        Workspace(1, tmp_path).zeros(MB, np.uint8)
