"""A float32 SIMD value for numba kernels.

A `Lanes` value holds LANES floats in registers. `+ - * /` work lane by lane, also against a number. numba's own
vectoriser keeps running sums in memory, which costs the distance kernels most of their speed. LLVM splits
the vector to fit the CPU, and no lane depends on another, so the width never changes a result.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

# Four values must fit in the registers with room to spare: 16 of AVX-512's 32, 8 of AVX2's 16.
LANES = 64 if "+avx512f" in get_host_cpu_features() else 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)

kernel = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(forceinline=True, error_model="numpy")

Lanes = Any  # exists only inside compiled code


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _widen(context: Any, builder: Any, numba_type: Any, value: Any) -> Any:
    if numba_type == _lanes:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(build: Callable[..., Any], *operands: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return build(builder, *(_widen(context, builder, kind, value) for kind, value in pairs))

    return _lanes(*operands), generate


def _call(name: str, builder: Any, *values: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(values))
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32"), values
    )


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds = signature.args
    array = context.make_array(kinds[0])(context, builder, values[0])
    index = [context.cast(builder, values[axis], kinds[axis], types.intp) for axis in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, kinds[0], array, index)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _is_plane(array: Any) -> bool:
    return array.dtype == types.float32 and array.ndim == 2 and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, row: Any, start: Any) -> Any:
    """`array[row, start : start + LANES]`, unchecked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_lanes(array, row, start), generate) if _is_plane(array) else None


@intrinsic
def store(_: Any, array: Any, row: Any, start: Any, value: Any) -> Any:
    """`array[row, start : start + LANES] = value`, unchecked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return (types.none(array, row, start, _lanes), generate) if _is_plane(array) else None


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _lanewise(lambda builder, value: value, number)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, as one instruction where the CPU has it."""
    return _lanewise(partial(_call, "fmuladd"), a, b, c)


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` where a < b, else `otherwise`."""

    def build(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _lanewise(build, a, b, then, otherwise)


@intrinsic
def where_present(_: Any, value: Any, then: Any) -> Any:
    """`then`, but 0 where `value` is NaN."""

    def build(builder: Any, value: Any, then: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", value, value), then, _VECTOR(None))

    return _lanewise(build, value, then)


@intrinsic
def least(_: Any, value: Any) -> Any:
    """The smallest of the lanes, none of which may be NaN."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = ir.FunctionType(ir.FloatType(), [_VECTOR])
        name = f"llvm.vector.reduce.fmin.v{LANES}f32"
        reduce = cgutils.get_or_insert_function(builder.module, function, name)
        return builder.call(reduce, values, fastmath=("nnan", "nsz"))

    return types.float32(_lanes), generate


@intrinsic
def root(_: Any, value: Any) -> Any:
    """The square root."""
    return _lanewise(partial(_call, "sqrt"), value)


@inlined
def minimum(a: Lanes, b: Lanes) -> Lanes:
    return where_less(a, b, a, b)


def _register(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanewise(getattr(ir.IRBuilder, instruction), a, b)

    # numba demands that both signatures match, annotations included.
    def implementation(a: Any, b: Any) -> Any:
        return apply(a, b)

    @overload(symbol, jit_options={"forceinline": True})
    def choose(a: Any, b: Any) -> Any:
        return implementation if _lanes in (a, b) else None


_register(operator.add, "fadd")
_register(operator.sub, "fsub")
_register(operator.mul, "fmul")
_register(operator.truediv, "fdiv")


def padded(count: int) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // LANES) * LANES


@kernel
def aligned_zeros(rows: int, columns: int) -> Any:
    """A float32 plane that starts on a cache line: a load that straddles two costs double."""
    memory = np.zeros(rows * columns + 16, np.float32)
    skip = (64 - np.int64(memory.ctypes.data) % 64) % 64 // 4
    return memory[skip : skip + rows * columns].reshape(rows, columns)
