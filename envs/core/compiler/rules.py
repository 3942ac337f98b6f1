"""`@rule`: a plain Python function that compiled code can call too."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from numba import typeof, types
from numba.core import compiler
from numba.core.errors import NumbaError
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate, infer_global

from .faults import explained, refuse_containers
from .linking import RuleLibrary
from .pipeline import RuleCompiler

F = TypeVar("F", bound=Callable[..., Any])


def teach(function: Callable[..., Any], typing: Callable[..., Any], lowering: Any) -> None:
    """Tell Numba the signature of a call to `function`, and the code to emit for it."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True

        def generic(self, args: Any, kwargs: Any) -> Any:
            return typing(*args, **kwargs)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lowering)


def rule(function: F) -> F:
    """Make `function` callable from compiled code. Called from Python, it runs as Python.

    A rule cannot allocate (see `scratch`), recurse or use a negative index. It receives every
    integer as an int64, so it compiles once however its callers store their numbers.
    """
    parameters = inspect.signature(function)
    builds: dict[tuple[Any, ...], Any] = {}

    def build(arguments: tuple[Any, ...]) -> Any:
        checked = bool(ConfigStack().top().boundscheck)
        if (key := (arguments, checked)) not in builds:
            builds[key] = _translate(function, arguments, checked)
        return builds[key]

    def typing(*args: Any, **kwargs: Any) -> Any:
        given = parameters.bind(*args, **kwargs).arguments
        arguments = tuple(
            _widen(given[name] if name in given else typeof(parameter.default))
            for name, parameter in parameters.parameters.items()
        )
        return build(arguments).signature.replace(pysig=parameters)

    def lowering(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = build(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, args)

    teach(function, typing, lowering)
    return function


def _widen(kind: Any) -> Any:
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    if isinstance(kind, types.Float):
        return types.float64
    return types.unliteral(kind)


def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], checked: bool) -> Any:
    refuse_containers(function)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.boundscheck = checked
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = RuleLibrary(target.codegen(), function.__name__)
    try:
        return RuleCompiler(typing, target, library, arguments, None, flags, {}).compile_extra(
            function
        )
    except (NumbaError, KeyError) as error:  # the latter is a record's unknown field
        raise explained(error, function, arguments) from None
