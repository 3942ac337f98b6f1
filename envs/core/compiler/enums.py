"""Lets an `IntEnum` serve as an integer in the older releases of Numba, as it does in the newer."""

import operator
from typing import Any

from numba import types
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global


def retyped(index: Any, old: Any, new: Any) -> Any:
    """The type of an index, or of a tuple of them, with `new` in place of each `old`."""
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([retyped(each, old, new) for each in index])
    return new if isinstance(index, old) else index


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _EnumIndices(AbstractTemplate):  # type: ignore[misc]
    """Types an `IntEnum` index as an integer."""

    def generic(self, args: Any, kwargs: Any) -> Any:
        array, index, *value = args
        plain = retyped(index, types.IntEnumMember, types.intp)
        if not isinstance(array, types.Array) or plain == index:
            return None
        access = operator.setitem if value else operator.getitem
        return self.context.resolve_function_type(access, (array, plain, *value), kwargs)


def _can_convert(member: Any, context: Any, other: Any) -> Any:
    """Numba 0.61 raises a `TypeError` where there is no conversion, as to another enum."""
    found = context.can_convert(member.dtype, other)
    return found and max(found, Conversion.safe)


types.IntEnumMember.can_convert_to = _can_convert
