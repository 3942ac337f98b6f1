"""Primitives on many numbers at once. LLVM's own vectoriser leaves short loops and tails scalar.

A chunk must lie wholly inside its flat, contiguous array; the last one may overlap the one before.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .memory import emit_fetch_line
from .primitives import primitive

CHUNK = 16


def nonzero_bits(array: Any, start: int) -> int:
    """The set of the non-zero bytes of a chunk."""
    return sum(1 << bit for bit in range(CHUNK) if array[start + bit])


def _emit_nonzero_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    chunk = builder.load(_chunk(context, builder, signature.args[0], *args), align=1)
    flags = builder.icmp_signed("!=", chunk, ir.Constant(chunk.type, None))
    return builder.zext(builder.bitcast(flags, ir.IntType(CHUNK)), ir.IntType(64))


def scale_row(out: Any, numbers: Any, tables: Any, size: int, upcoming: Any) -> None:
    """Clamp int16 numbers, and write their excess over `lows` times `scales`, as float32.

    `tables` is a constant `(lows, highs, scales)`, and `size` a constant. It fetches the `upcoming`
    row a cache line for each chunk: all at once, the fetches would wait for each other.
    """
    lows, highs, scales = tables
    out[:] = (np.clip(numbers, lows, highs).astype(np.float32) - lows) * scales


def _emit_scale_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, kinds = signature.args[3].literal_value, signature.args
    kinds = kinds[4], *kinds[:2], *kinds[2]
    arrays = args[4], *args[:2], *cgutils.unpack_tuple(builder, args[2])
    width = min(size, CHUNK)

    def emit(start: Any) -> None:
        upcoming, out, *inputs = (
            _chunk(context, builder, kind, array, start, width)
            for kind, array in zip(kinds, arrays, strict=True)
        )
        emit_fetch_line(builder, upcoming)
        numbers, lows, highs, scales = (builder.load(each, align=1) for each in inputs)
        for test, bounds in ((">", lows), ("<", highs)):
            numbers = builder.select(builder.icmp_signed(test, numbers, bounds), numbers, bounds)
        excess = builder.uitofp(builder.sub(numbers, lows), scales.type)
        builder.store(builder.fmul(excess, scales), out, align=1)

    first, last, stride = map(ir.IntType(64), (0, size - width, width))
    with cgutils.for_range_slice(builder, first, last, stride) as (start, _):
        emit(start)
    emit(last)
    return context.get_dummy_value()


def spread(array: Any, start: int, count: int, members: int) -> None:
    """Write a set's first `count` bits, a constant of up to 63, as 0s and 1s from `start` on."""
    for bit in range(count):
        array[start + bit] = (members >> bit) & 1


def _emit_spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, count = signature.args[0], signature.args[2].literal_value
    array, start, _, members = args
    if context.enable_boundscheck:
        length = builder.extract_value(context.make_array(kind)(context, builder, array).shape, 0)
        for index in (start, builder.add(start, start.type(count - 1))):
            cgutils.do_boundscheck(context, builder, index, length)
    target = _chunk(context, builder, kind, array, start, count)
    # Each lane tests its own byte. Casting the set to a vector of bits is shorter, but for most
    # counts it aborts LLVM on x86 processors without AVX-512.
    octets = builder.bitcast(members, ir.VectorType(ir.IntType(8), 8))
    owners = ir.Constant(ir.VectorType(ir.IntType(32), count), [n // 8 for n in range(count)])
    lanes = builder.shuffle_vector(octets, octets, owners)
    bits = builder.and_(lanes, ir.Constant(lanes.type, [1 << n % 8 for n in range(count)]))
    flags = builder.icmp_unsigned("!=", bits, ir.Constant(lanes.type, None))
    numbers = ir.VectorType(context.get_data_type(kind.dtype), count)
    builder.store(builder.zext(flags, numbers), target, align=1)
    return context.get_dummy_value()


def _type_spread(array: Any, start: Any, count: Any, members: Any) -> Any:
    if isinstance(count, types.IntegerLiteral) and (array.ndim, array.layout) == (1, "C"):
        return types.none(array, types.int64, count, types.int64)
    return None


def _chunk(context: Any, builder: Any, kind: Any, array: Any, start: Any, size: int = CHUNK) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(
        first, ir.VectorType(context.get_data_type(kind.dtype), size).as_pointer()
    )


def _type_nonzero_bits(array: Any, start: Any) -> Any:
    if (array.dtype, array.ndim, array.layout) == (types.int8, 1, "C"):
        return types.int64(array, types.int64)
    return None


primitive(nonzero_bits, _type_nonzero_bits, _emit_nonzero_bits)
primitive(
    scale_row,
    lambda *args: types.none(*args) if isinstance(args[3], types.IntegerLiteral) else None,
    _emit_scale_row,
)
primitive(spread, _type_spread, _emit_spread)
