"""Code libraries that optimise a game once, as a whole.

Left to itself, Numba optimises and assembles every function, and again inside each of its callers.
Here a rule is only translated to LLVM IR, and the kernel that needs it does the rest.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary

from .pipeline import RuleCompiler

# The variable through which rules find a kernel's tape. If none sets it, their writes fall away.
TAPE_ADDRESS = "astrozoo_tape"


class RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The unoptimised IR of one rule, and the libraries that it calls."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Serves a user's own `njit` function that calls a rule."""
        self._ensure_finalized()
        module = self._final_module.clone()
        _link_privately(module, self._linking_libraries)
        for function in module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """An entry point, with a private copy of every rule that it reaches."""

    # Bounds checks leave little to vectorise, and unrolling their loops takes long.
    checked = False

    def finalize(self) -> None:
        _link_privately(self._final_module, self._linking_libraries)
        for variable in self._final_module.global_variables:
            if variable.name == TAPE_ADDRESS:
                variable.linkage = "internal"
        self._linking_libraries: list[Any] = []
        super().finalize()

    def _optimize_final_module(self) -> None:
        """One round. Numba's first only serves its reference counts, which rules do without."""
        options = binding.create_pipeline_tuning_options(speed_level=1 if self.checked else 3)
        options.loop_vectorization = options.slp_vectorization = not self.checked
        options.loop_unrolling = not self.checked
        builder = binding.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class KernelCompiler(RuleCompiler):
    """The rules' pipeline, writing into a `KernelLibrary`."""

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        library = KernelLibrary(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)
        library.checked = self.state.flags.boundscheck


class EntryCompiler(KernelCompiler):
    """Also tells LLVM that no two of an entry point's arguments overlap."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.flags.noalias = True


def _link_privately(module: Any, libraries: Iterable[Any]) -> None:
    """Link in all that `libraries` reach, as internal symbols that LLVM may inline or drop."""
    exported = {function.name for function in module.functions if not function.is_declaration}
    waiting, linked = list(libraries), set()
    while waiting:
        library = waiting.pop(0)
        if library in linked:
            continue
        linked.add(library)
        if isinstance(library, RuleLibrary):
            waiting += library._linking_libraries
            module.link_in(library._final_module, preserve=True)
        else:
            module.link_in(library._get_module_for_linking(), preserve=True)
    for function in module.functions:
        if not function.is_declaration and function.name not in exported:
            function.linkage = "internal"
