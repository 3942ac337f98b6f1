"""Validated settings, read from arguments and config files as people type them."""

import typing
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from .errors import AstrozooError
from .text import find
from .validation import read_number


class Settings(BaseModel):
    """Frozen, bounded values, read from what people type. A value may be a section of its own."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def keys(self) -> list[str]:
        """The names, so that `dict(settings)` and `**settings` work."""
        return list(type(self).model_fields)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __contains__(self, name: object) -> bool:
        return name in type(self).model_fields

    def table(self) -> list[tuple[str, str, str, str]]:
        """Each setting's name, value, possible values and meaning, as a user would type them."""
        return [
            (name, _typed(self[name]), self.values_of(name), declared.description or "")
            for name, declared in type(self).model_fields.items()
        ]

    @classmethod
    def parse(cls, given: Mapping[str, Any], kind: str) -> Self:
        """Validate the dict `given`. In messages, `kind` names a key: "starfarers option"."""
        if not isinstance(given, Mapping):
            raise AstrozooError(f"Expected a table of {kind}s, not {type(given).__name__}.")
        values: dict[str, Any] = {}
        for key, value in given.items():
            name = find(key, cls.model_fields, kind)
            if name in values:
                raise AstrozooError(f"The {kind} {name} is given twice.")
            values[name] = cls._section(name, value)
        try:
            return cls(**values)
        except ValidationError as error:
            raise AstrozooError(cls._explain(error.errors()[0], kind)) from None

    @classmethod
    def _section(cls, name: str, value: Any) -> Any:
        """Parse a value that is a section or a list of them, so a message names the inner key."""
        annotation = cls.model_fields[name].annotation
        several = typing.get_origin(annotation) is tuple
        inner = typing.get_args(annotation)[0] if several else annotation
        if not (isinstance(inner, type) and issubclass(inner, Settings)):
            return value
        if not several:
            return inner.parse(value, f"{name} key")
        if not isinstance(value, list | tuple):
            raise AstrozooError(f"{name} must be a list of tables, each headed [[{name}]].")
        return tuple(inner.parse(each, f"{name} key") for each in value)

    @classmethod
    def _explain(cls, fault: Mapping[str, Any], kind: str) -> str:
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if not fault["loc"]:
            return f"Bad {kind}s: {reason}."
        name = str(fault["loc"][0])
        if not fault["type"].startswith(("value_error", "missing")) and cls.values_of(name):
            reason = f"it must be {cls.values_of(name)}"
        return f"Bad {kind} {name}={fault['input']!r}: {reason}."

    @classmethod
    def values_of(cls, name: str) -> str:
        """What the field `name` accepts, in words; empty if its description has to say."""
        declared = cls.model_fields[name]
        if choices := cls.choices_of(name):
            return " or ".join(map(str, choices))
        if declared.annotation is bool:
            return "true or false"
        low = [limit.ge for limit in declared.metadata if hasattr(limit, "ge")]
        high = [limit.le for limit in declared.metadata if hasattr(limit, "le")]
        noun = "a number" if declared.annotation is float else "an integer"
        if low and high:
            return f"{noun} from {low[0]} to {high[0]}"
        return f"{noun} of at least {low[0]}" if low else ""

    @classmethod
    def choices_of(cls, name: str) -> tuple[Any, ...]:
        """The values of the `Literal` field `name`."""
        annotation = cls.model_fields[name].annotation
        return typing.get_args(annotation) if typing.get_origin(annotation) is Literal else ()

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        name = info.field_name or ""
        annotation = cls.model_fields[name].annotation
        value = value.item() if isinstance(value, np.generic) else value
        choices = {str(choice): choice for choice in cls.choices_of(name)}
        if choices:
            return choices[find(str(value), choices, "value")]
        if annotation in (int, int | None):
            if isinstance(value, bool):
                raise ValueError(f"it must be {cls.values_of(name) or 'an integer'}")
            if isinstance(value, str):
                return read_number(value)
        return value


def _typed(value: Any) -> str:
    return ", ".join(map(_typed, value)) if isinstance(value, tuple) else str(value).lower()
