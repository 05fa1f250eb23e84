"""Many arrays as one argument of a kernel: each argument costs as much as scoring a word."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64
from ngram_engine.runtime.kernels import helper


class PinnedArrays:
    """Keeps contiguous arrays alive for as long as kernels may be given their `addresses`."""

    def __init__(self, arrays: list[NDArray[Any]]) -> None:
        self._arrays = [np.ascontiguousarray(array) for array in arrays]
        places = [(array.ctypes.data, len(array)) for array in self._arrays]
        self.addresses: I64 = np.array(places, np.int64).reshape(-1)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("addresses mean nothing in another process")


def _typed_pointer(context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(numba.types.voidptr))

    return numba.types.voidptr(numba.int64), generate


_pointer = cast(Callable[[Any], Any], intrinsic(_typed_pointer))


@helper
def pinned_array(addresses: I64, number: int, element: Any) -> Any:
    """One of the arrays, inside a kernel. Nothing checks the number or the element type."""
    return numba.carray(_pointer(addresses[2 * number]), addresses[2 * number + 1], element)
