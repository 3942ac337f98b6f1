"""A pipeline in which an index never counts from the end.

Numba tests every signed index for being negative, which is a quarter of a typical rule's code.
Rules use none, so this pass makes indices unsigned. With bounds checks on, one is an error.
"""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites

from .enums import retyped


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
                unsigned = retyped(index, types.Integer, types.uintp)
                state.calltypes[node] = signature.replace(args=(array, unsigned, *value))
        return True


class RuleCompiler(CompilerBase):  # type: ignore[misc]
    """Numba's usual pipeline, with `UnsignedIndices`."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(UnsignedIndices, NopythonRewrites)
        pipeline.finalize()
        return [pipeline]
