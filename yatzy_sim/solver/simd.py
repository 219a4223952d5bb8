"""Vectors of eight float64 for kernels, since Numba does not vectorise the solver's loops.

LLVM lowers them to whatever the processor has. An array of them has a last axis of `LANES`, and
is indexed by flat row, with no bounds check.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from yatzy_sim.support.compiled import Array, vector_operation

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _LanesType()


def aligned(*shape: int) -> Array:
    """Uninitialised vectors, each in one cache line."""
    size = math.prod(shape) * LANES
    spare = np.empty(size + LANES)
    start = -spare.ctypes.data % (8 * LANES) // 8
    return spare[start : start + size].reshape(*shape, LANES)


def _store_in_python(array: Array, row: int, value: Array) -> None:
    array.reshape(-1, LANES)[row] = value.astype(np.int32) if array.dtype == np.int16 else value


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@vector_operation(lambda array, row: array.reshape(-1, LANES)[row].copy())
def load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, _VECTOR), align=8)

    return _lanes(array, row), emit


@vector_operation(_store_in_python)
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """Into an array of float64, or into one of int16 as the low bits of whole numbers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = arguments[2]
        if array.dtype == types.int16:
            whole = builder.fptosi(stored, ir.VectorType(ir.IntType(32), LANES))
            stored = builder.trunc(whole, ir.VectorType(ir.IntType(16), LANES))
        builder.store(stored, _address(context, builder, signature, arguments, stored.type), 2)

    return types.void(array, row, _lanes), emit


@vector_operation(lambda number: np.full(LANES, float(number)))
def splat(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scalar = context.cast(builder, arguments[0], number, types.float64)
        vector = ir.Constant(_VECTOR, ir.Undefined)
        for lane in range(LANES):
            vector = builder.insert_element(vector, scalar, ir.IntType(32)(lane))
        return vector

    return _lanes(number), emit


@vector_operation(np.add)
def add(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), lambda _c, builder, _s, x: builder.fadd(*x)


@vector_operation(np.multiply)
def multiply(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), lambda _c, builder, _s, x: builder.fmul(*x)


@vector_operation(np.maximum)
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), lambda _c, ops, _s, x: ops.select(ops.fcmp_ordered(">", *x), *x)


@vector_operation(np.minimum)
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), lambda _c, ops, _s, x: ops.select(ops.fcmp_ordered("<", *x), *x)


@vector_operation(lambda array, row, bit, a, b: np.where(array[row] >> bit & 1, a, b))
def if_has_bit(_: Any, array: Any, row: Any, bit: Any, then: Any, otherwise: Any) -> Any:
    """Choose by one bit of each of a row's eight uint32."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(ir.IntType(32), LANES)
        bits = builder.load(_address(context, builder, signature, arguments, words), align=4)
        place = context.cast(builder, arguments[2], bit, types.uint32)
        places = ir.Constant(words, ir.Undefined)
        for lane in range(LANES):
            places = builder.insert_element(places, place, ir.IntType(32)(lane))
        is_set = builder.trunc(builder.lshr(bits, places), ir.VectorType(ir.IntType(1), LANES))
        return builder.select(is_set, *arguments[3:])

    return _lanes(array, row, bit, then, otherwise), emit


@vector_operation(lambda value, bar, a, b: np.where(value >= bar, a, b))
def if_at_least(_: Any, value: Any, bar: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">=", *arguments[:2]), *arguments[2:])

    return _lanes(value, bar, then, otherwise), emit
