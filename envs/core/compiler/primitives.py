"""What rules need and Numba lacks. Each primitive has a Python form and a compiled form."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils

from ...utils.errors import InvariantError
from .rules import F, teach


def primitive(function: Any, typing: Callable[..., Any], lowering: Callable[..., Any]) -> None:
    """Give a Python function a compiled form."""
    teach(function, typing, lowering)
    function.is_primitive = True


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
