"""The public log. Rules announce events, and only an uncompiled replay listens."""

import contextlib
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

from ..utils.text import seat_name
from .compiler import compiled_as_nothing

Words = Mapping[str, Sequence[str] | Callable[[Any], str]]


class _Scribe(string.Formatter):
    def __init__(self, words: Words) -> None:
        self.words: Words = {"seat": seat_name, **words}
        self.lines: list[str] = []

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec not in self.words:
            return format(value, format_spec)
        wording = self.words[format_spec]
        return wording(value) if callable(wording) else wording[value]


_scribe: ContextVar[_Scribe | None] = ContextVar("scribe", default=None)


@compiled_as_nothing
def announce(event: str, *facts: Any) -> None:
    """Report what every seat sees: `announce("{:seat} keeps {:die}", seat, die)`.

    A format is `seat`, a key of the game's `WORDS`, or one of Python's own.
    """
    if scribe := _scribe.get():
        scribe.lines.append(scribe.format(event, *facts))


@contextlib.contextmanager
def listening(words: Words) -> Iterator[list[str]]:
    """Collect what uncompiled rules announce."""
    scribe = _Scribe(words)
    token = _scribe.set(scribe)
    try:
        yield scribe.lines
    finally:
        _scribe.reset(token)
