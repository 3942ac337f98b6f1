"""A fingerprint of everything that goes into a kernel's machine code.

Numba's own cache notices edits in a function's own file only. This digest follows the names that a
kernel uses to every rule, constant, enum and table that it can reach, wherever they were defined.
A kernel that reaches a value of any other kind gets a new digest each time, and so compiles anew.
"""

import dis
import enum
import functools
import hashlib
import secrets
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import BuiltinFunctionType, CodeType, EllipsisType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.registry import cpu_target

_LIBRARIES = ("builtins", "llvmlite", "math", "numba", "numpy")
# The kinds of value whose `repr` tells all about them.
_PLAIN = (int, float, complex, str, bytes, range, EllipsisType, np.generic, np.dtype)
_USUAL_GLOBALS = (*_PLAIN, tuple, np.ndarray, type, ModuleType, FunctionType)


def digest(
    function: Callable[..., Any], *settings: object, entries: list[Any] | None = None
) -> str:
    """A hash that changes whenever compiling `function` with these settings could give other code.

    The entry points that it calls are added to `entries`.
    """
    walk = _Walk([] if entries is None else entries)
    walk.add(_toolchain(), *settings)
    walk.code_of(function)
    return walk.hash.hexdigest()[:24]


@functools.cache
def _toolchain() -> tuple[object, ...]:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    flags = (numba.config.OPT, numba.config.BOUNDSCHECK, numba.config.DEBUGINFO_DEFAULT)
    versions = (sys.version, numba.__version__, np.__version__)
    return versions, processor, flags, hashlib.sha256(b"".join(sources)).hexdigest()


class _Walk:
    def __init__(self, entries: list[Any]) -> None:
        self.hash, self.entries = hashlib.sha256(), entries
        self.seen: dict[object, int] = {}

    def add(self, *facts: object) -> None:
        self.hash.update(repr(facts).encode())

    def is_new(self, key: object) -> bool:
        new = key not in self.seen
        self.add(self.seen.setdefault(key, len(self.seen)))
        return new

    def code_of(self, function: Any) -> None:
        names: tuple[str, ...] = ()
        for code in _nested_code(function.__code__):
            constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
            self.add(code.co_code, code.co_names, code.co_varnames, code.co_argcount)
            self.value(tuple(constants), ())
            names += code.co_names
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        used = [_global(function, name) for name in names]
        self.value((function.__defaults__, *cells, *used), names)

    def value(self, value: Any, names: tuple[str, ...]) -> None:
        """Add a value, of which only the attributes in `names` can matter if it is a module."""
        value = getattr(value, "py_func", value) if callable(value) else value
        if isinstance(value, tuple):
            self.add(len(value), getattr(value, "_fields", None))
            for item in value:
                self.value(item, names)
        elif isinstance(value, frozenset):
            self.value(("frozenset", *sorted(value, key=repr)), names)
        elif isinstance(value, slice):
            self.value(("slice", value.start, value.stop, value.step), names)
        elif isinstance(value, np.ndarray):
            if self.is_new(id(value)):
                self.add(value.dtype, value.shape)
                self.hash.update(value.tobytes())
        elif isinstance(value, enum.EnumType):
            if self.is_new(value):
                self.add(value.__members__)
        elif isinstance(value, ModuleType):
            if not _is_library(value.__name__) and self.is_new((value, names)):
                self.value(tuple(vars(value).get(name) for name in names), names)
            self.add(value.__name__)
        elif isinstance(value, FunctionType):
            self.function(value)
        elif value is None or isinstance(value, (*_PLAIN, numba.types.Type)):
            self.add(value)
        elif isinstance(value, type | BuiltinFunctionType | np.ufunc):
            self.add(value.__name__, getattr(value, "_fields", None))
        else:
            self.add(secrets.token_hex(16))

    def function(self, function: FunctionType) -> None:
        if not self.is_new(function):
            return
        if hasattr(function, "builds"):
            self.entries.append(function)
            self.add(function.builds[False].digest)
            return
        # A cached kernel imports the modules of its rules by name, so a move counts as an edit.
        self.add(function.__module__, function.__qualname__)
        # Primitives are part of the toolchain, and their Python forms are never compiled.
        if not _is_library(function.__module__) and not hasattr(function, "is_primitive"):
            self.code_of(function)


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def _global(function: Any, name: str) -> Any:
    """The global that a name in a function's code stands for; None if it is only an attribute."""
    value = function.__globals__.get(name)
    if value is None or isinstance(value, _USUAL_GLOBALS):  # harmless, and `dis` is slow
        return value
    steps = (
        each for code in _nested_code(function.__code__) for each in dis.get_instructions(code)
    )
    return value if any((s.opname, s.argval) == ("LOAD_GLOBAL", name) for s in steps) else None


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)
