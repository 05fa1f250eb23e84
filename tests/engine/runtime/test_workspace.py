import errno
import os

import numpy as np
import pytest

from ngram_engine import NgramError
from ngram_engine.runtime.workspace import Workspace, parse_size

MB = 1 << 20


def test_sizes():
    assert [parse_size(size) for size in ("400M", "1.5 gb", "2KiB", "7")] == [
        400 * MB,
        1536 * MB,
        2048,
        7,
    ]
    with pytest.raises(NgramError, match="not a size"):
        parse_size("-1G")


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
    assert [Workspace(size).threads for size in ("1M", "400M", "2G", "99G")] == [2, 2, 10, 64]


def test_a_full_disk_is_an_error(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "posix_fallocate", full, raising=False)
    with pytest.raises(NgramError, match="No space"):
        Workspace(1, tmp_path).zeros(MB, np.uint8)
