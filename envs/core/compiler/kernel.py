"""Kernels: the compiled loops that Python calls."""

import contextlib
import contextvars
import gc
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numpy.typing import DTypeLike

from .cache import KernelCache
from .digest import digest
from .linking import KernelCompiler
from .rules import RECORDING

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}


def array_of(dtype: DTypeLike, dimensions: int = 1) -> Any:
    """The type of a kernel argument that is a writable, C-ordered array."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def _type_of(kind: Any) -> Any:
    if isinstance(kind, tuple):
        members = [_type_of(each) for each in kind]
        if hasattr(kind, "_fields"):
            return numba.types.BaseTuple.from_types(members, type(kind))
        return numba.types.Tuple(members)
    return _SCALARS.get(kind, kind)


class Kernel:
    """A function over rules, compiled for one signature at its first use, or read from the cache.

    `run` calls it, without the interpreter lock. `arguments` holds `int`, `float`, `bool`, an
    `array_of`, or a plain or named tuple of these, for each argument. `notice` ends the sentence
    "compiling ...". A `checked` kernel tests every array index, in all the rules that it calls.
    In a `recording` kernel they write on the tape.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        notice: str,
        *,
        checked: bool = False,
        recording: bool = False,
    ) -> None:
        self._function = function
        self._signature = tuple(map(_type_of, arguments))
        self._notice = f"{notice}, with bounds checks" if checked else notice
        self._checked, self._recording = checked, recording

    @cached_property
    def run_trusted(self) -> Callable[..., Any]:
        """`run` without its test of the arguments' types, for arrays that core made itself."""
        dispatcher: Any = self.run
        compiled: Callable[..., Any] = dispatcher.overloads[self._signature].entry_point
        return compiled

    @cached_property
    def run(self) -> Callable[..., Any]:
        """The compiled function."""
        source = self._function
        name = re.sub(r"\W+", "_", self._notice)
        types = [str(kind) for kind in self._signature]
        fingerprint = digest(source, types, self._checked, self._recording)
        function = FunctionType(
            source.__code__, source.__globals__, source.__name__, None, source.__closure__
        )
        # Symbols are named after the function, and all games' kernels share their source.
        function.__qualname__ = f"{name}_{fingerprint}"
        dispatcher = numba.njit(
            function,
            nogil=True,
            _nrt=False,
            no_cfunc_wrapper=True,
            error_model="numpy",
            boundscheck=self._checked,
            pipeline_class=KernelCompiler,
        )
        dispatcher._cache = KernelCache(name, fingerprint, self._notice)
        with _collector_paused():
            context = contextvars.copy_context()
            context.run(RECORDING.set, self._recording)
            context.run(dispatcher.compile, self._signature)
        dispatcher.disable_compile()
        compiled: Callable[..., Any] = dispatcher
        return compiled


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
