"""The passes that compile a rule: fewer than Numba's own, and two more."""

import functools
import inspect
from typing import Any

from numba import types
from numba.core import ir, typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass

from .enums import retyped
from .faults import refuse_silent_faults

# These serve arrays, `with` and functions that Numba inlines itself, all of which rules do without.
_UNUSED = (
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    typed_passes.InlineOverloads,
    typed_passes.DumpParforDiagnostics,
)
# Numba spells out the types of a function's arguments, field by field, for every pass.
types.Record.__repr__ = functools.cache(types.Record.__repr__)


@register_pass(mutates_CFG=False, analysis_only=True)
class SilentFaults(FunctionPass):  # type: ignore[misc]
    _name = "astrozoo_silent_faults"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        refuse_silent_faults(state)
        return False


@register_pass(mutates_CFG=False, analysis_only=False)
class UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Numba tests every signed index for being negative, which is a quarter of a rule's code.

    Rules use none, so this makes indices unsigned. With bounds checks on, one is an error.
    """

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
    """The pipeline of every rule and kernel."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(SilentFaults, typed_passes.NopythonTypeInference)
        pipeline.add_pass_after(UnsignedIndices, typed_passes.NopythonRewrites)
        unused: tuple[type, ...] = _UNUSED
        if not any(map(inspect.iscode, self.state.func_id.code.co_consts)):
            unused += (untyped_passes.InlineClosureLikes,)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in unused]
        pipeline.finalize()
        return [pipeline]
