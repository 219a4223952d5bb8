"""Vectors of eight float64 for kernels, since Numba does not vectorise the solver's loops.

LLVM lowers them to whatever the processor has. An array of them has a last axis of eight, and is
indexed by flat row, with no bounds check. The same 64 bytes can hold sixteen float32.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from yatzy_sim.support.compiled import Array, vector_operation

VECTOR_SIZE, FLOAT32_VECTOR_SIZE = 8, 16
_VECTOR = ir.VectorType(ir.DoubleType(), VECTOR_SIZE)


class _VectorType(types.Type):
    def __init__(self, name: str, vector: Any) -> None:
        super().__init__(name=name)
        self.vector = vector


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


_float64_vector = _VectorType("Float64Vector", _VECTOR)
_float32_vector = _VectorType("Float32Vector", ir.VectorType(ir.FloatType(), FLOAT32_VECTOR_SIZE))


def _vector_of(number: Any) -> _VectorType:
    return _float32_vector if number == types.float32 else _float64_vector


def aligned(*shape: int) -> Array:
    """Uninitialised vectors, each in one cache line."""
    size = math.prod(shape) * VECTOR_SIZE
    spare = np.empty(size + VECTOR_SIZE)
    start = -spare.ctypes.data % (8 * VECTOR_SIZE) // 8
    return spare[start : start + size].reshape(*shape, VECTOR_SIZE)


def _row_in_python(array: Array, row: int) -> Array:
    size = FLOAT32_VECTOR_SIZE if array.dtype == np.float32 else VECTOR_SIZE
    return array.reshape(-1)[int(row) * size :][:size]


def _splat_in_python(number: Any) -> Array:
    is_float32 = isinstance(number, np.float32)
    return (
        np.full(FLOAT32_VECTOR_SIZE, number) if is_float32 else np.full(VECTOR_SIZE, float(number))
    )


def _store_in_python(array: Array, row: int, value: Array) -> None:
    _row_in_python(array, row)[:] = value.astype(np.int32) if array.dtype == np.int16 else value


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@vector_operation(lambda array, row: _row_in_python(array, row).copy())
def load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = signature.return_type.vector
        return builder.load(_address(context, builder, signature, arguments, vector), align=4)

    return _vector_of(array.dtype)(array, row), emit


@vector_operation(_store_in_python)
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """Into an array of floats, or into one of int16 as the low bits of whole numbers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = arguments[2]
        if array.dtype == types.int16:
            whole = builder.fptosi(stored, ir.VectorType(ir.IntType(32), VECTOR_SIZE))
            stored = builder.trunc(whole, ir.VectorType(ir.IntType(16), VECTOR_SIZE))
        builder.store(stored, _address(context, builder, signature, arguments, stored.type), 2)

    return types.void(array, row, _vector_of(array.dtype)), emit


@vector_operation(_splat_in_python)
def splat(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = number if number == types.float32 else types.float64
        scalar = context.cast(builder, arguments[0], number, kind)
        vector = ir.Constant(signature.return_type.vector, ir.Undefined)
        for element in range(vector.type.count):
            vector = builder.insert_element(vector, scalar, ir.IntType(32)(element))
        return vector

    return _vector_of(number)(number), emit


@vector_operation(np.add)
def add(_: Any, a: Any, b: Any) -> Any:
    return _float64_vector(a, b), lambda _c, builder, _s, x: builder.fadd(*x)


@vector_operation(np.multiply)
def multiply(_: Any, a: Any, b: Any) -> Any:
    return _float64_vector(a, b), lambda _c, builder, _s, x: builder.fmul(*x)


@vector_operation(lambda a, b, c: a * b + c)
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, in one instruction where the processor has it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[:2], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return a(a, b, c), emit


@vector_operation(np.maximum)
def maximum(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda _c, ops, _s, x: ops.select(ops.fcmp_ordered(">", *x), *x)


@vector_operation(np.minimum)
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _float64_vector(a, b), lambda _c, ops, _s, x: ops.select(ops.fcmp_ordered("<", *x), *x)


@vector_operation(lambda array, row, bit, a, b: np.where(array[row] >> bit & 1, a, b))
def if_has_bit(_: Any, array: Any, row: Any, bit: Any, then: Any, otherwise: Any) -> Any:
    """Choose by one bit of each of a row's eight uint32."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(ir.IntType(32), VECTOR_SIZE)
        bits = builder.load(_address(context, builder, signature, arguments, words), align=4)
        place = context.cast(builder, arguments[2], bit, types.uint32)
        places = ir.Constant(words, ir.Undefined)
        for element in range(VECTOR_SIZE):
            places = builder.insert_element(places, place, ir.IntType(32)(element))
        is_set = builder.trunc(
            builder.lshr(bits, places), ir.VectorType(ir.IntType(1), VECTOR_SIZE)
        )
        return builder.select(is_set, *arguments[3:])

    return _float64_vector(array, row, bit, then, otherwise), emit


@vector_operation(lambda value, bar, a, b: np.where(value >= bar, a, b))
def if_at_least(_: Any, value: Any, bar: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">=", *arguments[:2]), *arguments[2:])

    return _float64_vector(value, bar, then, otherwise), emit
