"""The tape: rows of numbers that rules write, in the kernels that ask for them and in no others.

Rules do not pass a tape to each other, so each kernel has a variable for its address. Where nothing
sets that, LLVM drops the writes. A kernel that does must run in one thread at a time.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ...utils.errors import AstrozooError
from .linking import TAPE_ADDRESS
from .primitives import primitive
from .rules import F

# A tape is int64[rows, TAPE_WIDTH]. Its first row holds the number of the next row to write, which
# counts on when the tape is full, and then the number of its rows.
TAPE_WIDTH = 20
# The columns that the kernel fills in afterwards, and which a rule's numbers follow.
TAPE_MARGIN = 2
_WORD = ir.IntType(64)


def _address(builder: Any) -> Any:
    if TAPE_ADDRESS not in builder.module.globals:
        variable = ir.GlobalVariable(builder.module, _WORD.as_pointer(), TAPE_ADDRESS)
        variable.initializer, variable.linkage = variable.value_type(None), "linkonce_odr"
    return builder.module.globals[TAPE_ADDRESS]


def start_tape(tape: Any) -> None:
    """Make a tape the one that this kernel's rules write on."""


def _emit_start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    tape = context.make_array(signature.args[0])(context, builder, args[0])
    builder.store(_WORD(1), tape.data)
    builder.store(builder.extract_value(tape.shape, 0), builder.gep(tape.data, [_WORD(1)]))
    builder.store(tape.data, _address(builder))
    return context.get_dummy_value()


primitive(start_tape, lambda tape: types.none(tape), _emit_start)


def compiled_as_row(function: F) -> F:
    """Calls to `function` vanish from compiled code, unless the kernel has a tape.

    There a call writes its arguments, which are integers and flat arrays of them, as one row.
    """
    primitive(function, types.none, _emit_row)
    return function


def _emit_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    tape = builder.load(_address(builder))
    numbers = [k.dtype if isinstance(k, types.Array) and k.ndim == 1 else k for k in signature.args]
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, tape)):
        if all(isinstance(k, types.Integer | types.Boolean | types.IntEnumMember) for k in numbers):
            _write_row(context, builder, tape, signature.args, args)
        else:
            message = "A game with Events announces one of them, and then integers and arrays."
            context.call_conv.return_user_exc(builder, AstrozooError, (message,))
    return context.get_dummy_value()


def _write_row(context: Any, builder: Any, tape: Any, kinds: Any, args: Any) -> None:
    number = builder.load(tape)
    builder.store(builder.add(number, _WORD(1)), tape)
    column = cgutils.alloca_once_value(builder, _WORD(TAPE_MARGIN))

    def write(value: Any, kind: Any) -> None:
        at = builder.load(column)
        with builder.if_then(builder.icmp_signed("<", at, _WORD(TAPE_WIDTH))):
            word = context.cast(builder, value, kind, types.int64)
            builder.store(word, builder.gep(row, [at]))
        builder.store(builder.add(at, _WORD(1)), column)

    rows = builder.load(builder.gep(tape, [_WORD(1)]))
    with builder.if_then(builder.icmp_signed("<", number, rows)):
        row = builder.gep(tape, [builder.mul(number, _WORD(TAPE_WIDTH))])
        for kind, value in zip(kinds, args, strict=True):
            if not isinstance(kind, types.Array):
                write(value, kind)
                continue
            array = context.make_array(kind)(context, builder, value)
            with cgutils.for_range(builder, array.nitems) as loop:
                write(builder.load(builder.gep(array.data, [loop.index]), align=1), kind.dtype)
