"""A pipeline in which an index may be an `IntEnum`, and never counts from the end.

Numba tests every signed index for being negative, which is a quarter of a typical rule's code.
Rules use none, so this pass makes indices unsigned. With bounds checks on, one is an error.
"""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from numba.core.typing.templates import AbstractTemplate, infer_global


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _EnumIndices(AbstractTemplate):  # type: ignore[misc]
    """Types an `IntEnum` index as an integer, which the older releases of Numba do not."""

    def generic(self, args: Any, kwargs: Any) -> Any:
        array, index, *value = args
        plain = _retyped(index, types.IntEnumMember, types.intp)
        if not isinstance(array, types.Array) or plain == index:
            return None
        access = operator.setitem if value else operator.getitem
        return self.context.resolve_function_type(access, (array, plain, *value), kwargs)


@register_pass(mutates_CFG=False, analysis_only=False)
class UnsignedIndices(FunctionPass):  # type: ignore[misc]
    _name = "astrozoo_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_access = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_access and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]
                unsigned = _retyped(index, types.Integer, types.uintp)
                state.calltypes[node] = signature.replace(args=(array, unsigned, *value))
        return True


def _retyped(index: Any, old: Any, new: Any) -> Any:
    """The type of an index, or of a tuple of them, with `new` in place of each `old`."""
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_retyped(each, old, new) for each in index])
    return new if isinstance(index, old) else index


class RuleCompiler(CompilerBase):  # type: ignore[misc]
    """Numba's usual pipeline, with `UnsignedIndices`."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(UnsignedIndices, NopythonRewrites)
        pipeline.finalize()
        return [pipeline]
