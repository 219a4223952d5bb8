"""Let a kernel ask for memory before it needs it."""

from typing import Any

from llvmlite import ir
from numba import types

from yatzy_sim.support.compiled import vector_operation

AHEAD = 64  # rows: about as many reads as the processor can wait for at once


@vector_operation(lambda array, place: None)
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Begin to load the item at this flat index. It never faults, even out of bounds."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address, word, word, word])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address], kind)
        item = builder.bitcast(builder.gep(data, [arguments[1]]), address)
        builder.call(call, [item, word(0), word(3), word(1)])  # to read, into every cache, as data

    return types.void(array, types.uint64), emit
