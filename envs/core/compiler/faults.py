"""What an author may write in Python but not in a rule, told with its line and its remedy."""

import difflib
import dis
import linecache
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from numba import types
from numba.core import ir

_NO_ALLOCATING = "a rule cannot allocate. Use scratch(LENGTH), a tuple or a table"


class RuleError(TypeError):
    """A rule that cannot be compiled. Numba lets it pass, so it is told only once."""

    def __init__(self, message: str, rule: Any = None, line: int | None = None) -> None:
        if rule is not None:
            file, line = rule.__code__.co_filename, line or rule.__code__.co_firstlineno
            message = (
                f"Rule {rule.__qualname__} does not compile: {message}\n"
                f'  File "{file}", line {line}\n    {linecache.getline(file, line).strip()}'
            )
        super().__init__(message)


def refuse_containers(function: Callable[..., Any]) -> None:
    """Raise if the function makes a list, a set or a dict."""
    for instruction in dis.get_instructions(function):
        if re.fullmatch("BUILD_(LIST|SET|MAP|CONST_KEY_MAP)", instruction.opname):
            kind = instruction.opname.rpartition("_")[2].lower().replace("map", "dict")
            message = f"it makes a {kind}, and {_NO_ALLOCATING}."
            raise RuleError(message, function, _line(instruction))


def refuse_silent_faults(state: Any) -> None:
    """Raise at what would compile, and then differ from what the author meant."""
    rule, kinds = state.func_id.func, state.typemap
    stored: list[Any] = []  # the variables whose records were written over others, in order
    stored_before: dict[str, int] = {}  # by variable, the length of that list when it was set
    for _, block in sorted(state.func_ir.blocks.items()):
        for node in block.body:
            if isinstance(node, ir.Assign):
                stored_before[node.target.name] = len(stored)
                if _is_identity_test(node.value, kinds):
                    message = "`is` cannot compare numbers or enums. Use == or !=."
                    raise RuleError(message, rule, node.loc.line)
            elif isinstance(node, ir.SetItem | ir.StaticSetItem | ir.SetAttr):
                name, kind = node.value.name, kinds[node.value.name]
                if isinstance(kind, types.Record | types.NestedArray):
                    since = stored[stored_before.get(name, 0) :]
                    if any(other != name and kinds[other] == kind for other in since):
                        raise RuleError(
                            "a record or array is a view, so a swap would write the same one "
                            "twice. Swap their numbers, or go through a spare field with assign().",
                            rule,
                            node.loc.line,
                        )
                    stored.append(name)


def _is_identity_test(value: Any, kinds: Any) -> bool:
    if getattr(value, "op", None) != "binop" or value.fn not in (operator.is_, operator.is_not):
        return False
    sides = kinds[value.lhs.name], kinds[value.rhs.name]
    return types.none not in sides and any(
        isinstance(side, types.Integer | types.EnumMember) for side in sides
    )


def explained(error: Exception, function: Any, arguments: Iterable[Any]) -> RuleError:
    """Numba's complaint about a rule, in the author's terms where its cause is known."""
    text, records = str(error), list(_records_in(arguments))
    fields = {name for record in records for name in record.fields}
    for instruction in dis.get_instructions(function):
        name = instruction.argval
        if instruction.opname in ("LOAD_ATTR", "STORE_ATTR") and (
            text == repr(name) or re.search(rf"setattr: \(Record.*\)\.{name} =", text)
        ):
            near = difflib.get_close_matches(name, fields - {name}, n=1)
            advice = f" Did you mean {near[0]!r}?" if near else ""
            message = f"the record has no field {name!r}.{advice}"
            return RuleError(message, function, _line(instruction))
    place = re.search(rf"{re.escape(function.__code__.co_filename)} \((\d+)\)", text)
    line = int(place[1]) if place else getattr(getattr(error, "loc", None), "line", None)
    if "NRT" in text or "returning of array" in text:
        return RuleError(f"it makes or returns an array, and {_NO_ALLOCATING}.", function, line)
    for record in records:  # each would be spelt out, with all its fields
        text = text.replace(str(record), "record").replace(repr(record), "record")
    # Numba colours its message, and ends it with all that it tried.
    gist = re.split(r"There are \d+ candidate|During: ", re.sub(r"\x1b\[\d+m", "", text))[0]
    return RuleError(gist.split("nopython frontend)")[-1].strip(), function, line)


def _records_in(kinds: Iterable[Any]) -> Iterator[Any]:
    """The record types among these, each before those within it."""
    for kind in kinds:
        if isinstance(kind, types.Record):
            yield kind
            yield from _records_in(field.type for field in kind.fields.values())
        elif isinstance(kind, types.Array | types.BaseTuple):
            yield from _records_in([kind.dtype] if isinstance(kind, types.Array) else kind)


def _line(instruction: dis.Instruction) -> int | None:
    return instruction.positions and instruction.positions.lineno
