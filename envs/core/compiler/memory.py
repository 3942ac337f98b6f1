"""Primitives that lay out, copy and fetch memory, in sizes that the compiler knows."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..records import Array, Record
from .primitives import primitive

R = TypeVar("R", bound=Record)
_CACHE_LINE = 64


def scratch(length: int, dtype: type[np.generic] = np.int64) -> Any:
    """A zeroed array on the stack, of constant length. A rule may pass it on, but not return it."""
    return np.zeros(length, dtype)


def _zeroed(context: Any, builder: Any, kind: Any) -> Any:
    """Numba's `alloca_once` would store a constant, which LLVM takes apart byte by byte."""
    with builder.goto_entry_block():
        block = builder.alloca(kind)
    size = context.get_constant(types.intp, context.get_abi_sizeof(kind))
    cgutils.memset(builder, block, size, 0)
    return block


def _type_scratch(length: Any, *dtype: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        return None
    element = dtype[0].instance_type if dtype else types.int64
    return types.Array(element, 1, "C")(length, *dtype)


def _emit_scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = signature.args[0].literal_value
    element = context.get_data_type(signature.return_type.dtype)
    block = _zeroed(context, builder, ir.ArrayType(element, length))
    return flat_array(context, builder, signature.return_type, block, length)


primitive(scratch, _type_scratch, _emit_scratch)


def on_stack(dtype: np.dtype[np.void]) -> Any:
    """A zeroed record on the stack, where the compiler knows that no state overlaps it."""
    return np.zeros(1, dtype)[0]


def _emit_on_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block = _zeroed(context, builder, context.get_data_type(signature.return_type))
    block.align = _CACHE_LINE
    return block


primitive(on_stack, lambda dtype: dtype.dtype(dtype), _emit_on_stack)


def raw(record: Any, dtype: type[np.generic]) -> Any:
    """A record's memory as a flat array: `raw(record, np.int8)[:] = 0` clears it."""
    return np.frombuffer(record._memory, dtype)


def _emit_raw(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    element = context.get_abi_sizeof(context.get_data_type(signature.return_type.dtype))
    start, size = _extent(context, builder, signature.args[0], args[0])
    length = builder.udiv(size, size.type(element))
    return flat_array(context, builder, signature.return_type, start, length)


primitive(
    raw,
    lambda record, dtype: types.Array(dtype.instance_type, 1, "C", aligned=False)(record, dtype),
    _emit_raw,
)


def room(length: int) -> Any:
    """An int16 array on the stack, of any length and not zeroed. Never call it within a loop."""


def _emit_room(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block = builder.alloca(ir.IntType(16), args[0])
    block.align = _CACHE_LINE
    return flat_array(context, builder, signature.return_type, block, args[0])


primitive(room, lambda _: types.Array(types.int16, 1, "C")(types.int64), _emit_room)


def records_at(first: Any, count: int) -> Any:
    """The array of `count` records that begins with this one, in compiled code."""


primitive(
    records_at,
    lambda first, _: types.Array(first, 1, "C")(first, types.int64),
    lambda context, builder, signature, args: flat_array(
        context, builder, signature.return_type, *args
    ),
)


def store(memory: Any, value: Any) -> None:
    """Write a value's compiled form into an array, for `fetch`. It keeps no array alive."""


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, _ = _extent(context, builder, signature.args[0], args[0])
    builder.store(args[1], builder.bitcast(start, args[1].type.as_pointer()))
    return context.get_dummy_value()


def fetch(address: int, kind: Any) -> Any:
    """The value of a type from `type_of` that was stored at an address."""


def _emit_fetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = context.get_value_type(signature.return_type)
    return builder.load(builder.inttoptr(args[0], kind.as_pointer()))


primitive(store, types.none, _emit_store)
primitive(fetch, lambda _, kind: kind.instance_type(types.int64, kind), _emit_fetch)


def flat_array(context: Any, builder: Any, kind: Any, pointer: Any, length: Any) -> Any:
    """Emit an array of this `kind` and `length` over the memory at a `pointer`."""
    element = context.get_data_type(kind.dtype)
    size = context.get_constant(types.intp, context.get_abi_sizeof(element))
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array,
        data=builder.bitcast(pointer, element.as_pointer()),
        shape=[size.type(length) if isinstance(length, int) else length],
        strides=[size],
        itemsize=size,
        meminfo=None,
    )
    return array._getvalue()


def _extent(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The first byte of a record or a contiguous array, and the number of its bytes."""
    if isinstance(kind, types.Record):
        start, size = value, context.get_constant(types.intp, kind.size)
    else:
        array = context.make_array(kind)(context, builder, value)
        element = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        nested = isinstance(kind, types.NestedArray)
        items = array.nitems.type(kind.nitems) if nested else array.nitems
        start, size = array.data, builder.mul(items, items.type(element))
    return builder.bitcast(start, cgutils.voidptr_t), size


def _is_contiguous(kind: Any) -> bool:
    return isinstance(kind, types.Record) or (isinstance(kind, types.Array) and kind.layout == "C")


def assign(target: R | Array[Any], source: R | Array[Any]) -> None:
    """Copy a record, or an array field, over another of the same type."""
    target._memory[:] = source._memory


def copy_row(target: Any, source: Any) -> None:
    """Copy a contiguous array over another of the same type and length."""
    target[:] = source


def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (target, size), (source, _) = (
        _extent(context, builder, *each) for each in zip(signature.args, args, strict=True)
    )
    cgutils.raw_memmove(builder, target, source, size, 1)
    return context.get_dummy_value()


def _type_assign(target: Any, source: Any) -> Any:
    if target == source and isinstance(target, types.Record | types.NestedArray):
        return types.none(target, source)
    return None


def _type_copy_row(target: Any, source: Any) -> Any:
    if _is_contiguous(target) and _is_contiguous(source) and target.dtype == source.dtype:
        return types.none(target, source)
    return None


primitive(assign, _type_assign, _emit_copy)
primitive(copy_row, _type_copy_row, _emit_copy)


def prefetch(memory: Any) -> None:
    """Ask the processor to bring a record or a row into its cache, and do not wait."""


def emit_fetch_line(builder: Any, pointer: Any) -> None:
    """Emit a prefetch of one cache line."""
    number = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_write, into_all_caches, as_data = number(1), number(3), number(1)
    line = builder.bitcast(pointer, cgutils.voidptr_t)
    builder.call(fetch, [line, to_write, into_all_caches, as_data])


def _emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, size = _extent(context, builder, signature.args[0], args[0])
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (at, _):
        emit_fetch_line(builder, builder.gep(start, [at]))
    return context.get_dummy_value()


primitive(prefetch, lambda kind: types.none(kind) if _is_contiguous(kind) else None, _emit_prefetch)


def as_word(array: Array[int]) -> int:
    """Up to eight bytes of elements that are not negative, as one number. The first is lowest."""
    return int.from_bytes(array._memory, "little")


def set_word(array: Array[int], word: int) -> None:
    """The reverse of `as_word`."""
    bits = 8 * len(array._memory) // len(array)
    for index in range(len(array)):
        array[index] = int(word) >> bits * index & (1 << bits) - 1


def _bits(kind: Any) -> int:
    return int(kind.nitems * kind.dtype.bitwidth)


def _word_in(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    start, _ = _extent(context, builder, kind, array)
    return builder.bitcast(start, ir.IntType(_bits(kind)).as_pointer())


def _emit_as_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    word = builder.load(_word_in(context, builder, signature.args[0], args[0]), align=1)
    return builder.zext(word, ir.IntType(64))


def _emit_set_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    word = builder.trunc(args[1], ir.IntType(_bits(kind)))
    builder.store(word, _word_in(context, builder, kind, args[0]), align=1)
    return context.get_dummy_value()


def _on_word(result: Any, *others: Any) -> Any:
    def typing(array: Any, *_: Any) -> Any:
        if isinstance(array, types.NestedArray) and _bits(array) <= 64:
            return result(array, *others)
        return None

    return typing


primitive(as_word, _on_word(types.int64), _emit_as_word)
primitive(set_word, _on_word(types.none, types.int64), _emit_set_word)
