"""Adding four numbers in one instruction. Numba's own loops do so only on much longer rows."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

LANES = 4


def _typed(context: Any, sums: Any, at: Any, values: Any, start: Any, times: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def pointer(number: int, element: Any) -> Any:
            array = context.make_array(signature.args[number])(context, builder, args[number])
            address = builder.gep(array.data, [args[number + 1]])
            return builder.bitcast(address, ir.VectorType(element, LANES).as_pointer())

        doubles, lane = ir.VectorType(ir.DoubleType(), LANES), ir.IntType(32)
        factors = doubles(None)
        for k in range(LANES):
            factors = builder.insert_element(factors, args[4], lane(k))
        added = builder.fpext(builder.load(pointer(2, ir.FloatType()), align=4), doubles)
        target = pointer(0, ir.DoubleType())
        total = builder.fadd(builder.load(target, align=8), builder.fmul(added, factors))
        builder.store(total, target, align=8)

    return numba.void(sums, at, values, start, times), generate


# `sums[at : at + LANES] += values[start : start + LANES] * times`, of float64 and float32.
add_lanes = cast(Callable[[Any, int, Any, int, float], None], intrinsic(_typed))
