"""Fixed-width vectors for Numba.

The loops here are too short for LLVM's vectoriser: a 32x32 frame is 16 words. So the kernels name
their vectors themselves. These are LLVM's generic vectors, which it lowers to whatever the
processor has. Operators work lane by lane, and a plain number on their right stands for itself in
every lane. Nothing checks bounds: indices count elements from an array's first, whatever its shape.
"""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

PIXELS = 64  # Bytes in a run of pixels, and bits in a word.
WORDS = 16  # Words in a run of bits.
FLOATS = 16  # Numbers in a run of floats.
WINDOW = 16  # Side of a square window of bytes.
# Interleaved, so that windows one row apart share three of their four 512-bit registers.
WINDOW_ROWS = tuple(row for first in range(4) for row in range(first, WINDOW, 4))

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Lanes(types.Type):
    def __init__(self, element: str, count: int) -> None:
        self.element, self.count = element, count
        super().__init__(f"Lanes({count} x {element})")

    @property
    def llvm(self) -> ir.VectorType:
        elements = {"byte": ir.IntType(8), "word": _I64, "float": ir.FloatType()}
        return ir.VectorType(elements[self.element], self.count)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm)


def _plain(context: Any, builder: Any, signature: Any, arguments: Any) -> Iterator[Any]:
    """The arguments, with arrays as their address and integers 64 bits wide."""
    for kind, value in zip(signature.args, arguments, strict=True):
        if isinstance(kind, types.Array):
            yield context.make_array(kind)(context, builder, value).data
        elif isinstance(kind, types.Integer):
            yield context.cast(builder, value, kind, types.int64)
        else:
            yield value


def _operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make ``emit(builder, *values)`` callable in kernels; ``result`` maps types to its type."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(builder, *_plain(context, builder, signature, arguments))

        def typed(*kinds: Any) -> Any:
            return result(*kinds)(*kinds), generate

        # Numba reads the number of arguments from the typing function's signature.
        by_arity = {
            1: lambda context, a: typed(a),
            2: lambda context, a, b: typed(a, b),
            3: lambda context, a, b, c: typed(a, b, c),
            4: lambda context, a, b, c, d: typed(a, b, c, d),
        }
        return intrinsic(by_arity[emit.__code__.co_argcount - 1])

    return decorate


def _same(first: Any, *_: Any) -> Any:
    return first


def _integer(*_: Any) -> Any:
    return types.int64


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    vector = values[0].type
    signature = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _pick(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    order = ir.Constant(ir.VectorType(_I32, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, order)


def _like(builder: Any, value: Any, vector: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    narrow = builder.trunc if isinstance(value.type, ir.IntType) else builder.fptrunc
    lane = narrow(value, vector.type.element)
    first = builder.insert_element(ir.Constant(vector.type, ir.Undefined), lane, _I32(0))
    return _pick(builder, first, first, [0] * vector.type.count)


def _nonzero(builder: Any, pixels: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned("!=", pixels, pixels.type(None)), _I64)


def _read(builder: Any, data: Any, index: Any, lanes: Lanes) -> Any:
    address = builder.bitcast(builder.gep(data, [index]), lanes.llvm.as_pointer())
    return builder.load(address, align=1)


@_operation(lambda *_: Lanes("byte", PIXELS))
def load_pixels(builder: Any, data: Any, index: Any) -> Any:
    """`PIXELS` bytes."""
    return _read(builder, data, index, Lanes("byte", PIXELS))


@_operation(lambda *_: Lanes("word", WORDS))
def load_words(builder: Any, data: Any, index: Any) -> Any:
    """`WORDS` words."""
    return _read(builder, data, index, Lanes("word", WORDS))


@_operation(lambda *_: Lanes("word", WINDOW * WINDOW // 8))
def load_window(builder: Any, data: Any, index: Any, pitch: Any, first_row: Any) -> Any:
    """A square of bytes whose rows lie ``pitch`` apart, as words, in the order of `WINDOW_ROWS`."""
    rows = [builder.add(first_row, _I64(row)) for row in WINDOW_ROWS]
    starts = [builder.add(index, builder.mul(pitch, row)) for row in rows]
    parts = [_read(builder, data, start, Lanes("word", WINDOW // 8)) for start in starts]
    while len(parts) > 1:
        lanes = range(2 * parts[0].type.count)
        parts = [_pick(builder, a, b, lanes) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


@_operation(lambda *_: Lanes("float", FLOATS))
def load_floats(builder: Any, data: Any, index: Any) -> Any:
    """`FLOATS` numbers."""
    return _read(builder, data, index, Lanes("float", FLOATS))


@_operation(_same)
def blend(builder: Any, first: Any, second: Any, count: Any) -> Any:
    """The first ``count`` lanes of ``first``, and the rest of ``second``."""
    lanes = ir.Constant(ir.VectorType(_I32, first.type.count), list(range(first.type.count)))
    return builder.select(
        builder.icmp_signed("<", lanes, _like(builder, count, lanes)), first, second
    )


@_operation(lambda *_: types.void)
def store(builder: Any, data: Any, index: Any, vector: Any) -> Any:
    address = builder.bitcast(builder.gep(data, [index]), vector.type.as_pointer())
    builder.store(vector, address, align=1)
    return cgutils.get_null_value(cgutils.voidptr_t)


@_operation(lambda *_: Lanes("word", 8))
def ones(builder: Any, words: Any) -> Any:
    """The number of set bits, as eight partial counts for `total`."""
    counts = _call(builder, "ctpop", words.type, words)
    starts = range(0, words.type.count, 8)
    return reduce(builder.add, [_pick(builder, counts, counts, range(at, at + 8)) for at in starts])


@_operation(lambda *_: Lanes("byte", WINDOW * WINDOW))
def ones_by_pixel(builder: Any, window: Any) -> Any:
    """The number of set bits in each byte of a window."""
    pixels = builder.bitcast(window, Lanes("byte", WINDOW * WINDOW).llvm)
    return _call(builder, "ctpop", pixels.type, pixels)


@_operation(_integer)
def total(builder: Any, words: Any) -> Any:
    return _call(builder, "vector.reduce.add", _I64, words)


@_operation(_integer)
def lowest(builder: Any, pixels: Any) -> Any:
    return builder.zext(_call(builder, "vector.reduce.umin", pixels.type.element, pixels), _I64)


@_operation(_same)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    return _call(builder, "umin", first.type, first, second)


@_operation(_same)
def less(builder: Any, first: Any, second: Any) -> Any:
    """``first - second``, stopping at zero."""
    return _call(builder, "usub.sat", first.type, first, _like(builder, second, first))


@_operation(_same)
def mean(builder: Any, first: Any, second: Any) -> Any:
    """The mean of two runs of pixels, rounded up."""
    wide = ir.VectorType(ir.IntType(16), first.type.count)
    both = builder.add(builder.zext(first, wide), builder.zext(second, wide))
    one = ir.Constant(wide, [1] * wide.count)
    return builder.trunc(builder.lshr(builder.add(both, one), one), first.type)


@_operation(_same)
def above(builder: Any, first: Any, second: Any) -> Any:
    """All ones in the lanes where ``first`` is greater, and zero in the others."""
    return builder.sext(
        builder.icmp_unsigned(">", first, _like(builder, second, first)), first.type
    )


@_operation(lambda *_: types.uint64)
def pack(builder: Any, pixels: Any) -> Any:
    """One bit for each lane that is not zero, the first lane lowest."""
    return _nonzero(builder, pixels)


@_operation(_integer)
def count_lanes(builder: Any, pixels: Any) -> Any:
    """How many lanes are not zero."""
    return builder.ctpop(_nonzero(builder, pixels))


@_operation(_same)
def evens(builder: Any, first: Any, second: Any) -> Any:
    """Every other lane of two runs laid end to end."""
    return _pick(builder, first, second, range(0, 2 * first.type.count, 2))


def _define(symbol: Any, instruction: str) -> None:
    @type_callable(symbol)
    def _(context: Any) -> Any:
        return lambda first, second: first if isinstance(first, Lanes) else None

    @lower_builtin(symbol, Lanes, types.Any)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second = _plain(context, builder, signature, arguments)
        name = f"f{instruction}" if signature.args[0].element == "float" else instruction
        return getattr(builder, name)(first, _like(builder, second, first))


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.truediv, "div")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")


@type_callable(operator.invert)
def _type_invert(context: Any) -> Any:
    return lambda vector: vector if isinstance(vector, Lanes) else None


@lower_builtin(operator.invert, Lanes)
def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])
