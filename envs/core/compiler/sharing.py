"""Primitives through which compiled code hands work to other threads, with no interpreter lock.

They act on int64 arrays and have no Python form, since only kernels use them.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils

from .primitives import primitive

JOB_WORDS = 3
_CODE, _ARGUMENTS, _ERROR = range(JOB_WORDS)
_WORD = ir.IntType(64)
_BLOCK_ARGUMENTS = (types.voidptr, types.int64, types.int64)


def _word(context: Any, builder: Any, signature: Any, args: Any, index: Any) -> Any:
    """A pointer into the array that is the first argument."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(data, [_WORD(index) if isinstance(index, int) else index])


def _atomic(emit: Callable[..., Any]) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        def lowering(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, _word(context, builder, signature, args, args[1]), *args[2:])

        def typing(words: Any, *numbers: Any) -> Any:
            return types.int64(words, *[types.int64] * len(numbers))

        primitive(function, typing, lowering)
        return function

    return decorate


@_atomic(lambda builder, word: builder.load_atomic(word, "seq_cst", 8))
def read_shared(words: Any, index: int) -> Any:
    """Read a word, and see all that its last writer did before."""


@_atomic(lambda builder, *args: builder.extract_value(builder.cmpxchg(*args, "seq_cst"), 0))
def swap_shared(words: Any, index: int, expected: int, new: int) -> Any:
    """In one step, return a word and replace it if it is as expected."""


def relax() -> None:
    """Tell the processor that this loop only waits."""


def _emit_relax(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if builder.module.triple.startswith("x86"):
        kind = ir.FunctionType(ir.VoidType(), [])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse2.pause"), []
        )
    return context.get_dummy_value()


def post_job(job: Any, work: Callable[..., int], arguments: tuple[Any, ...]) -> None:
    """Write into `job` how to call `work(first, stop, *arguments)`, until the caller returns."""


def _emit_post_job(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _, work, arguments = signature.args
    kind = context.call_conv.get_function_type(types.int64, _BLOCK_ARGUMENTS)
    code = ir.Function(builder.module, kind, builder.module.get_unique_name("block_of_job"))
    code.linkage = "internal"
    inner = ir.IRBuilder(code.append_basic_block())
    address, first, stop = context.call_conv.decode_arguments(inner, _BLOCK_ARGUMENTS, code)
    given = inner.load(inner.bitcast(address, args[2].type.as_pointer()))
    call = work.get_call_type(context.typing_context, (types.int64, types.int64, *arguments), {})
    result = context.get_function(work, call)(
        inner, [first, stop, *cgutils.unpack_tuple(inner, given, len(arguments))]
    )
    context.call_conv.return_value(inner, result)

    stored = cgutils.alloca_once_value(builder, args[2])
    for index, pointer in ((_CODE, code), (_ARGUMENTS, stored), (_ERROR, cgutils.voidptr_t(None))):
        builder.store(
            builder.ptrtoint(pointer, _WORD), _word(context, builder, signature, args, index)
        )
    return context.get_dummy_value()


def run_job(job: Any, first: int, stop: int) -> Any:
    """Call a posted job on a block of rows. An error is kept for `raise_from_job`."""


def _emit_run_job(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    code, arguments, error = (
        _word(context, builder, signature, args, index) for index in range(JOB_WORDS)
    )
    kind = context.call_conv.get_function_type(types.int64, _BLOCK_ARGUMENTS)
    status, result = context.call_conv.call_function(
        builder,
        builder.inttoptr(builder.load(code), kind.as_pointer()),
        types.int64,
        _BLOCK_ARGUMENTS,
        [builder.inttoptr(builder.load(arguments), cgutils.voidptr_t), *args[1:]],
    )
    with cgutils.if_unlikely(builder, status.is_error):
        builder.store(builder.ptrtoint(status.excinfoptr, _WORD), error)
    return builder.select(status.is_error, _WORD(0), result)


def raise_from_job(job: Any) -> None:
    """Raise what the job raised, if anything."""


def _emit_raise_from_job(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    error = builder.load(_word(context, builder, signature, args, _ERROR))
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, error)):
        status = context.call_conv._get_return_status(
            builder, callconv.RETCODE_USEREXC, builder.inttoptr(error, callconv.excinfo_ptr_t)
        )
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()


primitive(relax, types.none, _emit_relax)
primitive(post_job, types.none, _emit_post_job)
primitive(run_job, lambda job, *_: types.int64(job, types.int64, types.int64), _emit_run_job)
primitive(raise_from_job, types.none, _emit_raise_from_job)
