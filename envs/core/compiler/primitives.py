"""What rules need and Numba lacks. Each primitive has a Python form and a compiled form."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..errors import InvariantError
from ..records import Array, Record
from .rules import F, teach

R = TypeVar("R", bound=Record)
_CACHE_LINE = 64


def primitive(function: Any, typing: Callable[..., Any], lowering: Callable[..., Any]) -> None:
    """Give a Python function a compiled form."""
    teach(function, typing, lowering)
    function.is_primitive = True


def compiled_as_nothing(function: F) -> F:
    """Calls to `function` vanish from compiled code."""
    primitive(
        function, lambda *args: types.none(*args), lambda context, *_: context.get_dummy_value()
    )
    return function


def require(holds: object, invariant: str) -> None:
    """Raise `InvariantError` unless the invariant holds. Its text must be a literal."""
    if not holds:
        raise InvariantError(invariant)


def _emit_require(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with cgutils.if_unlikely(builder, builder.not_(args[0])):
        message = signature.args[1].literal_value
        context.call_conv.return_user_exc(builder, InvariantError, (message,))
    return context.get_dummy_value()


primitive(require, lambda holds, text: types.none(types.boolean, text), _emit_require)


def scratch(length: int, dtype: type[np.generic] = np.int64) -> Any:
    """A zeroed array on the stack, of constant length. A rule may pass it on, but not return it."""
    return np.zeros(length, dtype)


def _type_scratch(length: Any, *dtype: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        return None
    element = dtype[0].instance_type if dtype else types.int64
    return types.Array(element, 1, "C")(length, *dtype)


def _emit_scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = signature.args[0].literal_value
    element = context.get_data_type(signature.return_type.dtype)
    block = cgutils.alloca_once(builder, ir.ArrayType(element, length))
    size = context.get_constant(types.intp, length * context.get_abi_sizeof(element))
    cgutils.memset(builder, block, size, 0)
    return _flat_array(context, builder, signature.return_type, block, length)


primitive(scratch, _type_scratch, _emit_scratch)


def on_stack(dtype: np.dtype[np.void]) -> Any:
    """A zeroed record on the stack, where the compiler knows that no state overlaps it."""
    return np.zeros(1, dtype)[0]


def _emit_on_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    record = signature.return_type
    block = cgutils.alloca_once(builder, context.get_data_type(record))
    block.align = _CACHE_LINE
    cgutils.memset(builder, block, context.get_constant(types.intp, record.size), 0)
    return block


primitive(on_stack, lambda dtype: dtype.dtype(dtype), _emit_on_stack)


def raw(record: Record, dtype: type[np.generic]) -> Any:
    """A record's memory as a flat array: `raw(record, np.int8)[:] = 0` clears it."""
    return np.frombuffer(record._memory, dtype)


def _emit_raw(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    element = context.get_data_type(signature.return_type.dtype)
    length = signature.args[0].size // context.get_abi_sizeof(element)
    return _flat_array(context, builder, signature.return_type, args[0], length)


primitive(
    raw,
    lambda record, dtype: types.Array(dtype.instance_type, 1, "C", aligned=False)(record, dtype),
    _emit_raw,
)


def _flat_array(context: Any, builder: Any, kind: Any, pointer: Any, length: int) -> Any:
    element = context.get_data_type(kind.dtype)
    size = context.get_constant(types.intp, context.get_abi_sizeof(element))
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array,
        data=builder.bitcast(pointer, element.as_pointer()),
        shape=[context.get_constant(types.intp, length)],
        strides=[size],
        itemsize=size,
        meminfo=None,
    )
    return array._getvalue()


def assign(target: R | Array[Any], source: R | Array[Any]) -> None:
    """Copy a record, or an array field, over another of the same type."""
    target._memory[:] = source._memory


def _emit_assign(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, items = signature.args[0], 1
    if isinstance(kind, types.NestedArray):
        args = [context.make_array(kind)(context, builder, arg).data for arg in args]
        items = kind.nitems  # its `size` is that of one element
    size = context.get_constant(types.intp, kind.size * items)
    cgutils.raw_memmove(builder, args[0], args[1], size, 1)
    return context.get_dummy_value()


def _type_assign(target: Any, source: Any) -> Any:
    if target == source and isinstance(target, types.Record | types.NestedArray):
        return types.none(target, source)
    return None


primitive(assign, _type_assign, _emit_assign)


def prefetch(array: Any, row: int) -> None:
    """Ask the processor to bring a row of a C-ordered array into its cache, and do not wait."""


def _emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    size, number = builder.extract_value(array.strides, 0), ir.IntType(32)
    start = builder.gep(
        builder.bitcast(array.data, cgutils.voidptr_t), [builder.mul(args[1], size)]
    )
    kind = ir.FunctionType(ir.VoidType(), [start.type, number, number, number])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_write, into_all_caches, as_data = number(1), number(3), number(1)
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (at, _):
        builder.call(fetch, [builder.gep(start, [at]), to_write, into_all_caches, as_data])
    return context.get_dummy_value()


primitive(prefetch, lambda array, row: types.none(array, types.int64), _emit_prefetch)


def _integer_operation(emit: Callable[..., Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        signature = types.int64(*[types.int64] * function.__code__.co_argcount)
        primitive(function, lambda *_: signature, lambda _, builder, __, args: emit(builder, *args))
        return function

    return decorate


@_integer_operation(lambda builder, a, b, c: builder.add(builder.mul(a, b), c))
def multiply_add(a: int, b: int, c: int) -> int:
    """`a * b + c`, wrapped to 64 signed bits. Overflow in plain `*` and `+` is undefined."""
    return (int(a) * int(b) + int(c) + 2**63) % 2**64 - 2**63


@_integer_operation(lambda builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    """The number of members of a bit set."""
    return (int(bits) % 2**64).bit_count()


@_integer_operation(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The lowest member of a bit set, or 64 if it is empty."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64
