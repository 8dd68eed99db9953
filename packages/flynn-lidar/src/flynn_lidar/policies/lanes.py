"""A SIMD value for Numba: one number per episode of a batch, held in registers.

Numba will not keep a row of accumulators in registers across a sparse row's edges, which is where
the recurrence spends its time. LLVM lowers these vectors to whatever the CPU has. Every lane sees
the same operations in the same order, so a result never depends on its lane or on the width.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Callers leave out an intrinsic's first argument, which a type checker cannot know.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

MAX_LANES = 32
CACHE_LINE_BYTES = 64


def lanes_for(batch: int) -> tuple[int, ...]:
    """A tuple whose length, which Numba knows when compiling, is the vector width for a batch."""
    return (0,) * min(batch & -batch, MAX_LANES)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, kind: Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(kind).as_pointer())


def _spread(context: Any, builder: Any, value: Any, given: Any, kind: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    empty = ir.Constant(context.get_value_type(kind), ir.Undefined)
    scalar = context.cast(builder, value, given, kind.dtype)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), kind.count)(None))


def _call(builder: Any, name: str, kind: Lanes, result: Any, arguments: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    full_name = f"llvm.{name}.v{kind.count}f{kind.dtype.bitwidth}"
    function = cgutils.get_or_insert_function(builder.module, signature, full_name)
    return builder.call(function, arguments, **flags)


@intrinsic
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """``len(lanes)`` values of a contiguous array, from a flat index."""
    kind = Lanes(array.dtype, len(lanes))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments, kind), align=4)

    return kind(array, index, lanes), emit


@intrinsic
def load_bytes(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """As `load`, widening unsigned bytes to float32."""
    narrow, kind = Lanes(array.dtype, len(lanes)), Lanes(types.float32, len(lanes))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = builder.load(_pointer(context, builder, signature, arguments, narrow), align=1)
        return builder.uitofp(value, context.get_value_type(kind))

    return kind(array, index, lanes), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, signature, arguments, value)
        builder.store(arguments[2], pointer, align=4)

    return types.void(array, index, value), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Start fetching what `load` will need, with the same arguments."""
    kind = Lanes(array.dtype, len(lanes))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, signature, arguments, kind)
        start, word = builder.bitcast(pointer, cgutils.voidptr_t), ir.IntType(32)
        prototype = ir.FunctionType(ir.VoidType(), [start.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        for line in range(kind.count * kind.dtype.bitwidth // 8 // CACHE_LINE_BYTES):
            address = builder.gep(start, [word(line * CACHE_LINE_BYTES)])
            builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(array, index, lanes), emit


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum over lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = context.get_value_type(value.dtype)
        operands = [element(-0.0), arguments[0]]
        return _call(builder, "vector.reduce.fadd", value, element, operands, fastmath=("reassoc",))

    return value.dtype(value), emit


def _lanewise(operands: tuple[Any, ...], combine: Callable[..., Any]) -> Any:
    """Type and emit an operation on vectors, spreading any scalar operands."""
    kind = next(operand for operand in operands if isinstance(operand, Lanes))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return combine(builder, kind, *(_spread(context, builder, *pair, kind) for pair in pairs))

    return kind(*operands), emit


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``."""
    return _lanewise((a, b, c), lambda ir_, kind, *x: _call(ir_, "fmuladd", kind, x[0].type, x))


@intrinsic
def clip(_: Any, value: Any, low: Any, high: Any) -> Any:
    def combine(builder: Any, kind: Lanes, x: Any, least: Any, most: Any) -> Any:
        x = builder.select(builder.fcmp_ordered("<", x, least), least, x)
        return builder.select(builder.fcmp_ordered(">", x, most), most, x)

    return _lanewise((value, low, high), combine)


def _define(function: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanewise((a, b), lambda builder, kind, x, y: getattr(builder, instruction)(x, y))

    @overload(function, strict=False)
    def _(a: Any, b: Any) -> Any:
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return lambda a, b: apply(a, b)
        return None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
