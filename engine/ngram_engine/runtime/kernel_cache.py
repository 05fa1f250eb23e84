"""The disk cache of compiled kernels.

Numba's own watches only the kernel's file, and trusts whatever it reads. This one keeps a digest
of all that was compiled into a kernel and of the machine code, so stale and damaged files alike
are compiled again.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import output_file

_DIGEST_BYTES = hashlib.sha256().digest_size
_TOOLS = numba.__version__, llvmlite.__version__, np.__version__


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba chooses the folder and serialises the code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        compiler = Path(__file__).with_name("kernels.py").read_bytes()  # options and intrinsics
        recipe = [_TOOLS, numba.config.BOUNDSCHECK, compiler, *_ingredients(function, set())]
        stem = Path(self.cache_path, self._impl.filename_base)
        self._cache_file = _CheckedFile(stem, repr(recipe).encode())


class _CheckedFile:
    """One file for each of Numba's keys, which name the signature and the processor."""

    def __init__(self, stem: Path, recipe: bytes) -> None:
        self._stem, self._recipe = stem, recipe

    def load(self, key: object) -> Any:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            digest, code = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if digest == self._digest(code):
                return pickle.loads(code)
        return None

    def save(self, key: object, compiled: object) -> None:
        code = dumps(compiled)
        with suppress(NgramError), output_file(self._path(key)) as file:  # a cache is optional
            file.write(self._digest(code) + code)

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.nbc")

    def _digest(self, code: bytes) -> bytes:
        return hashlib.sha256(self._recipe + code).digest()


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """What compiling freezes into a function: its code, helpers and constants, from any file."""
    if isinstance(value, FunctionType):
        value = inspect.unwrap(value)  # a kernel may call another
        if value not in seen:
            seen.add(value)
            yield value.__module__, value.__qualname__
            for part in [value.__code__, value.__defaults__, *_globals_used(value)]:
                yield from _ingredients(part, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield len(value)
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, int | float | str | bytes | np.generic | frozenset | None):
        yield value
    else:
        yield getattr(value, "__name__", type(value).__name__)


def _globals_used(function: FunctionType) -> Iterator[Any]:
    """The values of the global names in a function, and of those like `spans.CLOSE`."""
    names, scope = function.__code__.co_names, function.__globals__
    for value in (scope[name] for name in names if name in scope):
        yield value
        if isinstance(value, ModuleType) and value is not np:
            yield from (vars(value)[name] for name in names if name in vars(value))
