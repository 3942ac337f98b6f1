"""Primitives on `CHUNK` numbers at once. LLVM's own vectoriser leaves long scalar tails.

A chunk must lie wholly inside its flat, contiguous array; the last one may overlap the one before.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from .primitives import primitive

CHUNK = 16


def nonzero_bits(array: Any, start: int) -> int:
    """The set of the non-zero bytes of a chunk."""
    return sum(1 << bit for bit in range(CHUNK) if array[start + bit])


def _emit_nonzero_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    chunk = builder.load(_chunk(context, builder, signature.args[0], *args), align=1)
    flags = builder.icmp_signed("!=", chunk, ir.Constant(chunk.type, None))
    return builder.zext(builder.bitcast(flags, ir.IntType(CHUNK)), ir.IntType(64))


def scale_chunk(out: Any, numbers: Any, lows: Any, scales: Any, start: int) -> None:
    """Write `(numbers - lows) * scales`, clamped to [0, 1]. All but `numbers` are float32."""
    chunk = slice(start, start + CHUNK)
    out[chunk] = np.clip((numbers[chunk] - lows[chunk]) * scales[chunk], 0, 1)


def _emit_scale_chunk(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    out, *inputs = (
        _chunk(context, builder, kind, array, args[-1])
        for kind, array in zip(signature.args[:-1], args[:-1], strict=True)
    )
    numbers, lows, scales = (builder.load(each, align=1) for each in inputs)
    scaled = builder.fmul(builder.fsub(builder.sitofp(numbers, lows.type), lows), scales)
    for comparison, bound in ((">", 0.0), ("<", 1.0)):
        bounds = ir.Constant(lows.type, [bound] * CHUNK)
        scaled = builder.select(builder.fcmp_ordered(comparison, scaled, bounds), scaled, bounds)
    builder.store(scaled, out, align=1)
    return context.get_dummy_value()


def _chunk(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(
        first, ir.VectorType(context.get_data_type(kind.dtype), CHUNK).as_pointer()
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
    _on_chunks(types.none, types.float32, types.int16, types.float32, types.float32),
    _emit_scale_chunk,
)
