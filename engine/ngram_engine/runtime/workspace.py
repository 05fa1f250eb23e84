"""The one allocator of large arrays: in memory up to a budget, in temporary files beyond it."""

import mmap
import os
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime import parallel
from ngram_engine.runtime.config import cache_folder
from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.memory import available_memory, parse_size

Element = TypeVar("Element", bound=np.generic)

_PER_THREAD = 48 << 20  # for the blocks and ranges in flight, up to a quarter of the budget
_LEAST_BUDGET = 100 << 20  # two threads' share, and a little for small arrays
_SMALL = 1 << 16  # not worth a file


class Workspace:
    """Hands out arrays. Those past `budget` bytes are mapped from nameless files in `folder`.

    The system reclaims such a file when its array goes, even if the process is killed.
    """

    def __init__(self, budget: int | None = None, folder: str | Path | None = None) -> None:
        budget = available_memory() // 2 if budget is None else budget
        self.threads = min(parallel.CORES, max(2, budget // 4 // _PER_THREAD))
        self._room = budget - self.threads * _PER_THREAD
        self._held: dict[int, int] = {}
        if folder and not os.path.isdir(folder):
            raise NgramError("no such folder.", "Check the path.", path=folder, setting="temp_dir")
        self._folder = folder
        self.spilled = 0  # bytes, over the workspace's life

    @classmethod
    def within(
        cls, memory: int | str | None = None, folder: str | Path | None = None
    ) -> "Workspace":
        """For a user's `memory` setting. The default is half of what is available."""
        if memory is None:
            return cls(None, folder)
        available = available_memory()
        budget = parse_size(memory, "memory", available)
        if budget < _LEAST_BUDGET:
            remedy = f"Allow at least {_LEAST_BUDGET >> 20}M."
            raise NgramError(f"the work cannot fit in {memory}.", remedy, setting="memory")
        return cls(min(budget, available * 3 // 4), folder)

    def zeros(self, length: int, dtype: type[Element], share: float = 1) -> NDArray[Element]:
        """A new array. It goes to disk too if it would take more than `share` of the budget."""
        size = length * np.dtype(dtype).itemsize
        if size < _SMALL:
            return np.zeros(length, dtype)
        if size > min(self._room * share, self._room - sum(self._held.copy().values())):
            return np.frombuffer(self._map_file(size), dtype)
        array = np.zeros(length, dtype)
        self._held[id(array)] = size
        weakref.finalize(array, self._held.pop, id(array))
        return array

    def grown(self, array: NDArray[Element], length: int) -> NDArray[Element]:
        """`array` if it has room for `length` items, else a copy with at least twice the room."""
        if length <= len(array):
            return array
        larger = self.zeros(max(length, 2 * len(array)), array.dtype.type)
        larger[: len(array)] = array
        return larger

    def _map_file(self, size: int) -> mmap.mmap:
        folder = self._folder or _spill_folder()
        with blaming(folder), tempfile.TemporaryFile(dir=folder) as file:
            # Claim the space now: a full disk under a mapping is a crash, not an error.
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, size)
            else:
                file.truncate(size)
            self.spilled += size
            mapping = mmap.mmap(file.fileno(), size)
            # Whoever closes the file last waits seconds for the disk to let it go.
            weakref.finalize(mapping, _close_later, os.dup(file.fileno())).atexit = False
        # Where the system has large pages, they halve the time: most of it is page faults.
        with suppress(AttributeError, OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return mapping


def _spill_folder() -> str | Path:
    """The system's temporary folder is often in memory itself, so it is the last resort."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return cache_folder() if os.access(cache_folder(), os.W_OK) else tempfile.gettempdir()


def _close_later(descriptor: int) -> None:
    closer = threading.Timer(0.2, os.close, [descriptor])  # by then the mapping is gone
    closer.daemon = True
    with suppress(RuntimeError):  # no thread starts once Python is shutting down
        closer.start()


IN_MEMORY = Workspace(1 << 62, ".")
