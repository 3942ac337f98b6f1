"""Settings that hold other settings, as the tables of a config file do."""

import typing
from collections.abc import Mapping
from typing import Any, Self

from ...envs.core.errors import AstrozooError
from ...envs.core.names import find
from ...envs.core.options import Settings


class Section(Settings):
    """Reads the sections inside it first, so that a message names the innermost key."""

    @classmethod
    def parse(cls, given: Mapping[str, Any], kind: str) -> Self:
        if not isinstance(given, Mapping):
            raise AstrozooError(f"Expected a table of {kind}s, not {type(given).__name__}.")
        names = {key: find(key, cls.model_fields, kind) for key in given}
        return super().parse({key: cls._inner(names[key], given[key]) for key in given}, kind)

    @classmethod
    def _inner(cls, name: str, value: Any) -> Any:
        annotation = cls.model_fields[name].annotation
        several = typing.get_origin(annotation) is tuple
        inner = typing.get_args(annotation)[0] if several else annotation
        if not (isinstance(inner, type) and issubclass(inner, Section)):
            return value
        if not several:
            return inner.parse(value, f"{name} key")
        if not isinstance(value, list | tuple):
            raise AstrozooError(f"{name} must be a list of tables, each headed [[{name}]].")
        return tuple(inner.parse(each, f"{name} key") for each in value)
