"""Primitives on many numbers at once. LLVM's own vectoriser leaves short loops and tails scalar.

A chunk must lie wholly inside its flat, contiguous array; the last one may overlap the one before.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .primitives import primitive

CHUNK = 16


def nonzero_bits(array: Any, start: int) -> int:
    """The set of the non-zero bytes of a chunk."""
    return sum(1 << bit for bit in range(CHUNK) if array[start + bit])


def _emit_nonzero_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    chunk = builder.load(_chunk(context, builder, signature.args[0], *args), align=1)
    flags = builder.icmp_signed("!=", chunk, ir.Constant(chunk.type, None))
    return builder.zext(builder.bitcast(flags, ir.IntType(CHUNK)), ir.IntType(64))


def scale_chunk(out: Any, numbers: Any, lows: Any, highs: Any, scales: Any, start: int) -> None:
    """Clamp int16 numbers, and write their excess over `lows` times `scales`, as float32."""
    chunk = slice(start, start + CHUNK)
    clamped = np.clip(numbers[chunk], lows[chunk], highs[chunk]).astype(np.float32)
    out[chunk] = (clamped - lows[chunk]) * scales[chunk]


def _emit_scale_chunk(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    out, *inputs = (
        _chunk(context, builder, kind, array, args[-1])
        for kind, array in zip(signature.args[:-1], args[:-1], strict=True)
    )
    numbers, lows, highs, scales = (builder.load(each, align=1) for each in inputs)
    for comparison, bounds in ((">", lows), ("<", highs)):
        numbers = builder.select(builder.icmp_signed(comparison, numbers, bounds), numbers, bounds)
    excess = builder.uitofp(builder.sub(numbers, lows), scales.type)
    builder.store(builder.fmul(excess, scales), out, align=1)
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


def _on_chunks(result: Any, *elements: Any) -> Any:
    def typing(*args: Any) -> Any:
        arrays = args[:-1]
        if [(a.dtype, a.ndim, a.layout) for a in arrays] == [(each, 1, "C") for each in elements]:
            return result(*arrays, types.int64)
        return None

    return typing


primitive(nonzero_bits, _on_chunks(types.int64, types.int8), _emit_nonzero_bits)
primitive(
    scale_chunk,
    _on_chunks(types.none, types.float32, *[types.int16] * 3, types.float32),
    _emit_scale_chunk,
)
primitive(spread, _type_spread, _emit_spread)
