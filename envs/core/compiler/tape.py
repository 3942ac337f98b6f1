"""The tape: rows of numbers that rules write, in the kernels that ask for them and in no others.

Rules do not pass a tape to each other, so a recording kernel keeps its address in a variable of
its own. Such a kernel must therefore run in one thread at a time.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from .linking import TAPE_ADDRESS
from .primitives import primitive
from .rules import RECORDING, F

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
    """Calls to `function` vanish from compiled code, unless the kernel is recording.

    There a call writes its arguments, which are integers and flat arrays of them, as one row.
    """
    primitive(function, _type_row, _emit_row)
    return function


def _type_row(*arguments: Any) -> Any:
    for kind in arguments if RECORDING.get() else ():
        number = kind.dtype if isinstance(kind, types.Array) and kind.ndim == 1 else kind
        if not isinstance(number, types.Integer | types.Boolean | types.IntEnumMember):
            raise TypingError(
                f"A game with Events announces one of them, then integers and arrays, not {kind}."
            )
    return types.none(*arguments)


def _emit_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if not RECORDING.get():
        return context.get_dummy_value()
    tape = builder.load(_address(builder))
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
        for kind, value in zip(signature.args, args, strict=True):
            if not isinstance(kind, types.Array):
                write(value, kind)
                continue
            array = context.make_array(kind)(context, builder, value)
            with cgutils.for_range(builder, array.nitems) as loop:
                write(builder.load(builder.gep(array.data, [loop.index]), align=1), kind.dtype)
    return context.get_dummy_value()
