"""Entry points: rules that are compiled once, and that kernels call without a copy of their own.

A kernel of one game calls an entry by name. One that serves all games is given its address.
"""

import functools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.targetconfig import ConfigStack

from .kernel import Kernel, type_of
from .linking import EntryCompiler
from .memory import flat_array
from .primitives import primitive
from .rules import F, teach


class Entry(Kernel):
    """One build of an entry point. See `compiled_once`."""

    _pipeline = EntryCompiler

    @cached_property
    def address(self) -> int:
        """Where its machine code is, for `call`. From now on its `symbol` is known too."""
        dispatcher: Any = self.run
        built = dispatcher.overloads[self._signature]
        address: int = built.library.get_pointer_to_function(built.fndesc.llvm_func_name)
        binding.add_symbol(self.symbol, address)
        return address

    @property
    def symbol(self) -> str:
        """The name by which other kernels call it."""
        return f"astrozoo_{self.digest}"


def compiled_once(function: F, kinds: Sequence[Any], notice: str, game: str) -> F:
    """Make a rule an entry point. The result is called as the rule is, from Python or from rules.

    Args:
        function: A rule that returns an integer or nothing. It writes to no memory that two of
            its arguments share.
        kinds: For each argument `int`, a record's dtype, `(dtype, length)` for a flat array, or a
            named tuple of `array_of`s.
        notice, game: As for `Kernel`.
    """
    taken = tuple(map(_taken, kinds))
    passed = tuple(map(_passed, kinds))
    wanted = types.Tuple(taken)

    def unpacked(arguments: tuple[Any, ...]) -> Any:
        return _forward(function, arguments, wanted)

    builds = {
        checked: Entry(unpacked, [passed], notice, checked=checked, game=game)
        for checked in (False, True)
    }

    @functools.wraps(function)
    def entry(*arguments: Any) -> Any:
        return function(*arguments)

    def typing(*given: Any) -> Any:
        if len(given) == len(taken) and all(map(_fits, given, taken)):
            return types.int64(*map(_as_argument, given))
        return None

    def lowering(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        symbol = builds[bool(ConfigStack().top().boundscheck)].symbol
        return _emit_call(context, builder, symbol, signature.args, args)

    teach(entry, typing, lowering)
    vars(entry).update(builds=builds, kinds=(passed, wanted))
    return entry  # type: ignore[return-value]


def address_of(entry: Any, checked: bool = False) -> int:
    """The address of an entry point from `compiled_once`, which is compiled if need be."""
    build: Entry = entry.builds[checked]
    return build.address


def call(address: int, *arguments: Any) -> Any:
    """Call the entry point at an address, in compiled code. Nothing checks the arguments.

    Given the entry point itself in place of its address, the caller gets a copy of its own.
    """


def _taken(kind: Any) -> Any:
    """The type in which the rule receives an argument."""
    if type(kind) is tuple:
        return types.Array(from_dtype(np.dtype(kind[0])), 1, "C")
    return from_dtype(kind) if isinstance(kind, np.dtype) else type_of(kind)


def _passed(kind: Any) -> Any:
    """A flat array travels as a record, which Numba passes as a bare pointer."""
    return _taken(np.dtype([("items", *kind)]) if type(kind) is tuple else kind)


def _fits(given: Any, taken: Any) -> bool:
    """A record may extend the one that is taken, as a bot's habits extend its weights."""
    if isinstance(taken, types.Record):
        return isinstance(given, types.Record) and taken.fields.items() <= given.fields.items()
    if isinstance(taken, types.Array):
        return isinstance(given, types.Array) and (given.dtype, given.layout) == (taken.dtype, "C")
    return bool(_as_argument(given) == taken)


def _as_argument(kind: Any) -> Any:
    is_number = isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)
    return types.int64 if is_number else kind


def _as_pointers(context: Any, builder: Any, kinds: Any, args: Any) -> tuple[list[Any], list[Any]]:
    """Arguments' types and values, with a pointer for each record or array."""
    values, passed = [], []
    for kind, value in zip(kinds, args, strict=True):
        is_array = isinstance(kind, types.Array)
        if is_array or isinstance(kind, types.Record):
            start = context.make_array(kind)(context, builder, value).data if is_array else value
            kind, value = types.voidptr, builder.bitcast(start, cgutils.voidptr_t)
        values.append(value)
        passed.append(kind)
    return passed, values


def _emit_call(context: Any, builder: Any, target: Any, kinds: Any, args: Any) -> Any:
    """Call a symbol or an address, and pass on any error."""
    passed, values = _as_pointers(context, builder, kinds, args)
    shape = context.call_conv.get_function_type(types.int64, passed)
    if isinstance(target, str):
        callee = cgutils.get_or_insert_function(builder.module, shape, target)
    else:
        callee = builder.inttoptr(target, ir.PointerType(shape))
    status, result = context.call_conv.call_function(builder, callee, types.int64, passed, values)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


def _forward(function: Any, arguments: tuple[Any, ...], wanted: Any) -> Any:
    """Call a rule with an entry's arguments, each pointer as the record or array that is wanted."""


def _emit_forward(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    function, passed, kinds = signature.args
    values = cgutils.unpack_tuple(builder, args[1])
    return _emit_rule(context, builder, function, passed, kinds.instance_type, values)


def _emit_rule(context: Any, builder: Any, rule: Any, passed: Any, taken: Any, values: Any) -> Any:
    for place, kind in enumerate(taken):
        if isinstance(kind, types.Array):
            length = passed[place].typeof("items").nitems
            values[place] = flat_array(context, builder, kind, values[place], length)
        elif isinstance(kind, types.Record):
            values[place] = builder.bitcast(values[place], context.get_value_type(kind))
    inner = rule.get_call_type(context.typing_context, tuple(taken), {})
    result = context.get_function(rule, inner)(builder, values)
    if inner.return_type == types.none:
        return context.get_constant(types.int64, 0)
    return context.cast(builder, result, inner.return_type, types.int64)


def _emit_call_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    target, *kinds = signature.args
    if not isinstance(target, types.Function):
        return _emit_call(context, builder, args[0], kinds, args[1:])
    entry, (_, values) = target.typing_key, _as_pointers(context, builder, kinds, args[1:])
    rule = context.typing_context.resolve_value_type(entry.__wrapped__)
    passed, taken = entry.kinds
    return _emit_rule(context, builder, rule, passed, taken, values)


def _type_forward(function: Any, arguments: Any, wanted: Any) -> Any:
    return types.int64(function, arguments, wanted)


primitive(_forward, _type_forward, _emit_forward)
primitive(call, lambda *given: types.int64(*map(_as_argument, given)), _emit_call_at)
