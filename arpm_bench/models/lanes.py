"""Eight floats that a kernel handles as one value, in the processor's vector registers.

The compiler vectorises only long loops well, and a row of a small problem is short. LLVM maps these
vectors onto whatever registers the processor has. Arrays must be C-ordered float64, and nothing checks
bounds. numba's disk cache does not notice an edit here: touch the files that use it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def padded(size: int) -> int:
    """The next multiple of LANES."""
    return size + -size % LANES


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function for kernels. numba supplies the first argument of its definition, and they the rest."""
    return intrinsic(define)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Point to the place in the flattened array that the first two arguments name."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _VECTOR.as_pointer())


@_operation
def load(typing: Any, array: Any, place: Any) -> Any:
    """array.flat[place : place + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _lanes(array, types.intp), generate


@_operation
def store(typing: Any, array: Any, place: Any, values: Any) -> Any:
    """array.flat[place : place + LANES] = values"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.intp, _lanes), generate


@_operation
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _lanes(types.float64), generate


@_operation
def times(typing: Any, a: Any, b: Any) -> Any:
    """a * b, lane by lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*arguments)

    return _lanes(_lanes, _lanes), generate


@_operation
def add_product(typing: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, lane by lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[1:], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _lanes(_lanes, _lanes, _lanes), generate


@_operation
def sum_lanes(typing: Any, values: Any) -> Any:
    """The sum of the lanes, in any order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = _VECTOR.element
        name = f"llvm.vector.reduce.fadd.v{LANES}f64"
        kind = ir.FunctionType(double, [double, _VECTOR])
        reduce = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(reduce, [double(-0.0), arguments[0]], fastmath=["reassoc"])

    return types.float64(_lanes), generate
