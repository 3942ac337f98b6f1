"""Kernels: the compiled loops that Python calls."""

import contextlib
import gc
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import FunctionType
from typing import Any, ClassVar

import numba
import numpy as np
from numpy.typing import DTypeLike

from .cache import KernelCache
from .digest import digest
from .linking import KernelCompiler

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_PACKAGE = __name__.partition(".")[0]
_shared: list["Kernel"] = []


def array_of(dtype: DTypeLike, dimensions: int = 1) -> Any:
    """The type of a kernel argument that is a writable, C-ordered array."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def type_of(kind: Any) -> Any:
    """Numba's type for a kind of argument, as `Kernel` takes them."""
    if isinstance(kind, tuple):
        members = [type_of(each) for each in kind]
        if hasattr(kind, "_fields"):
            return numba.types.BaseTuple.from_types(members, type(kind))
        return numba.types.Tuple(members)
    return _SCALARS.get(kind, kind)


class Kernel:
    """A function over rules, compiled for one signature at its first use, or read from the cache.

    `run` calls it, without the interpreter lock. `arguments` holds `int`, `float`, `bool`, an
    `array_of`, or a plain or named tuple of these, for each argument. `notice` names it, and `game`
    is the one that it serves, if any. A `checked` kernel tests every array index, in all the rules
    that it calls. A `brief` one keeps the interpreter lock.
    """

    _pipeline: ClassVar[type[KernelCompiler]] = KernelCompiler

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        notice: str,
        *,
        checked: bool = False,
        game: str | None = None,
        brief: bool = False,
    ) -> None:
        self._function, self._arguments = function, arguments
        self._checked, self._game, self._brief = checked, game, brief
        self._notice = f"{notice}, with bounds checks" if checked else notice
        if game is None and function.__module__.startswith(f"{_PACKAGE}."):
            _shared.append(self)

    @cached_property
    def _signature(self) -> tuple[Any, ...]:
        return tuple(map(type_of, self._arguments))

    @cached_property
    def _contents(self) -> tuple[str, list[Any]]:
        """Its digest, and the entry points that it calls by name."""
        entries: list[Any] = []
        types = [str(kind) for kind in self._signature]
        return digest(self._function, types, self._checked, self._brief, entries=entries), entries

    @property
    def digest(self) -> str:
        """A hash of all that goes into its machine code."""
        return self._contents[0]

    @cached_property
    def run_trusted(self) -> Callable[..., Any]:
        """`run` without its test of the arguments' types, for arrays that core made itself."""
        dispatcher: Any = self.run
        compiled: Callable[..., Any] = dispatcher.overloads[self._signature].entry_point
        return compiled

    @cached_property
    def run(self) -> Callable[..., Any]:
        """The compiled function."""
        for entry in self._contents[1]:
            _ = entry.builds[self._checked].address
        source, name = self._function, re.sub(r"\W+", "_", self._notice)
        function = FunctionType(
            source.__code__, source.__globals__, source.__name__, None, source.__closure__
        )
        # Symbols are named after the function, and all games' kernels share their source.
        function.__qualname__ = f"{name}_{self.digest}"
        dispatcher = numba.njit(
            function,
            nogil=not self._brief,
            _nrt=False,
            no_cfunc_wrapper=True,
            error_model="numpy",
            boundscheck=self._checked,
            pipeline_class=self._pipeline,
        )
        dispatcher._cache = cache = KernelCache(name, self.digest, self._notice, self._game)
        with _collector_paused(), cache.held():
            dispatcher.compile(self._signature)
        dispatcher.disable_compile()
        compiled: Callable[..., Any] = dispatcher
        return compiled


def warm_shared() -> None:
    """Compile the kernels that serve all games, in every module imported so far."""
    for kernel in _shared:
        _ = kernel.run


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of objects, and collecting them takes an eighth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
