"""Compiled kernels: one signature each, compiled on first use, cached on disk, free of the GIL."""

import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, overload, register_jitable

from ngram_engine.runtime.compiling import announce_compile
from ngram_engine.runtime.kernel_cache import KernelCache

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, bytes: numba.typeof(b"")}
_INNER_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_compiling = threading.Lock()

# Numba adds two unsigned integers to a uint64, and that plus an int is a float. Widen first.
wide = cast(Callable[[Any], int], np.int64)
# An unsigned index is quicker, since Numba need not allow for counting from the end.
index = cast(Callable[[Any], int], np.uint64)
trailing_zeros = cast(Callable[[int], int], numbers.trailing_zeros)


def kernel(
    function: Callable[Parameters, Result], *, makes_arrays: bool = True
) -> Callable[Parameters, Result]:
    """Compile `function` for the types in its annotations (see `arrays`), and for no others.

    Another kernel may call it too, as it would a helper.
    """

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        result: Result = _compiled(function)(*args, **kwargs)
        return result

    overload(call, jit_options=_INNER_OPTIONS | {"_nrt": makes_arrays}, strict=False)(
        lambda *_: function
    )
    return call


def leaf_kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A kernel that makes no arrays, so that others can call it without counting references."""
    return kernel(function, makes_arrays=False)


def entry_point(kernel: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A kernel without the check of its arguments' types, for calls that count microseconds."""
    (compiled,) = _compiled(inspect.unwrap(kernel)).overloads.values()
    return cast(Callable[Parameters, Result], compiled.entry_point)


def helper(function: Function) -> Function:
    """Let kernels call `function`."""
    return cast(Function, register_jitable(**_INNER_OPTIONS)(function))


@helper
def indices(start: Any, stop: Any) -> range:
    """`range`, of unsigned indices."""
    return range(index(start), index(stop))


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    with _compiling:  # a thread that waited here finds the kernel in the inner cache
        return _compile(function)


@cache
def _compile(function: Callable[..., Any]) -> Any:
    hints = [hint for name, hint in function.__annotations__.items() if name != "return"]
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError, OSError):  # no folder takes a cache
        compiled._cache = KernelCache(function)
    compiled.compile(tuple(map(_numba_type, hints)))
    compiled.disable_compile()
    return compiled


def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    array, *tags = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    element = get_args(array)[-1]
    element = numba.from_dtype(np.dtype((get_args(element) or [element])[0]))
    return numba.types.Array(element, 1 + ("2-d" in tags), "C", readonly="written" not in tags)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        announce_compile()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())


def _at_element(result: Any, emit: Callable[[Any, Any], Any]) -> Callable[[Any, Any], int]:
    """An operation on the address of `array[index]` that Numba has no name for. Never checked."""

    def typed(context: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            data = context.make_array(array)(context, builder, args[0]).data
            offset = context.cast(builder, args[1], index, numba.int64)
            return emit(builder, builder.gep(data, [offset]))

        return result(array, index), generate

    return cast(Callable[[Any, Any], int], intrinsic(typed))


def _prefetch(builder: Any, address: Any) -> Any:
    pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    declared = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], declared)
    builder.call(function, [builder.bitcast(address, pointer), flag(0), flag(3), flag(1)])
    return flag(0)


def _load_eight(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)


def _increment(builder: Any, address: Any) -> Any:
    return builder.atomic_rmw("add", address, ir.IntType(32)(1), "monotonic")


# Start fetching array[index] into the cache. Any index is harmless.
prefetch = _at_element(numba.int32, _prefetch)
# The eight bytes from data[index] as a little-endian integer. Pad `data` so that they exist.
load_eight = _at_element(numba.int64, _load_eight)
# Add 1 to an element of a uint32 array that other threads are adding to.
increment = _at_element(numba.uint32, _increment)
