"""Events: what rules announce, who witnesses it, and its words in the log."""

import contextlib
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn, Self

from ..utils.text import seat_name
from .compiler import TAPE_MARGIN, TAPE_WIDTH, compiled_as_row

Words = Mapping[str, Sequence[str] | Callable[[Any], str]]
Listener = Callable[[Any, tuple[Any, ...]], None]

# The columns of an event's row of numbers. Its facts follow each other from `FACTS` on.
GAME, STEP = range(TAPE_MARGIN)
KIND, ACTOR, FACTS = range(TAPE_MARGIN, TAPE_MARGIN + 3)


@dataclass(frozen=True)
class Fact:
    """A type of fact: what it is in words, how many numbers it takes, and how they are read."""

    doc: str
    read: Callable[[Any], Any]
    length: int | None = None


SEAT = Fact("a seat", int)
SET = Fact("a set", lambda bits: tuple(n for n in range(bits.bit_length()) if bits >> n & 1))


def numbers(length: int) -> Any:
    """The type of a fact that is an array of `length` integers."""
    return Fact(f"{length} numbers", tuple, length)


def event(text: str, /, **facts: Any) -> Any:
    """Declare a kind of event that every seat sees, and that makes one line of the log.

    Args:
        text: The line, as in "{seat} pays {cost:points}". A field is `seat`, the actor, or a fact.
            Its format is one of Python's or a key of the game's `WORDS`, which is given the
            fact's number or numbers. A field without a name, `{:deal}`, gives it all the facts.
        **facts: The type of each fact, in the order in which `announce` takes them: `int`,
            `bool`, `SEAT`, `SET` for a bit set, `numbers(n)`, or a name for each value.
    """
    return text, facts, False


def private_event(text: str, /, **facts: Any) -> Any:
    """Like `event`, but only the actor and the seats among its facts witness it.

    Args:
        text, **facts: As for `event`.
    """
    return text, facts, True


def _fact_type(declared: Any) -> Fact:
    if isinstance(declared, Fact):
        return declared
    if declared in (int, bool):
        return Fact("a number" if declared is int else "true or false", declared)
    return Fact("a name", declared.__getitem__)


class EventKinds(IntEnum):
    """The base of a game's `Events`. A member's name, in lower case, is its events' `kind`."""

    text: str
    private: bool
    facts: dict[str, Fact]
    columns: dict[str, int | slice]

    def __new__(cls, text: str, facts: dict[str, Any], private: bool) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.text, member.private = int(member), text, private
        member.facts = {name: _fact_type(declared) for name, declared in facts.items()}
        member.columns, at = {}, FACTS
        for name, fact in member.facts.items():
            member.columns[name] = at if fact.length is None else slice(at, at + fact.length)
            at += fact.length or 1
        if at > TAPE_WIDTH:
            raise TypeError(f"The facts of {text!r} are more than {TAPE_WIDTH - FACTS} numbers.")
        return member

    def words(self, words: Words, seat: int, values: Iterable[Any]) -> str:
        """The text of one event.

        Args:
            words: The game's `WORDS`.
            seat: The actor.
            values: The number or numbers of each fact.
        """
        given = dict(zip(self.facts, values, strict=True))
        types, everything = {"seat": SEAT, **self.facts}, SimpleNamespace(seat=seat, **given)
        scribe, parts = _Scribe(words), []
        for literal, name, form, _ in scribe.parse(self.text):
            parts.append(literal)
            if form:
                parts.append(
                    scribe.format_field(vars(everything).get(name or "", everything), form)
                )
            elif name:
                shown = seat_name if types[name] is SEAT else types[name].read
                parts.append(str(shown(getattr(everything, name))))
        return "".join(parts)


class Facts(dict[str, Any]):
    """An event's facts by name. Equal events share them, so they cannot be changed."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("An event's facts cannot be changed. Make a copy with dict(facts).")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Facts, (dict(self),)


class Event(NamedTuple):
    """Something that happened in a game.

    Attributes:
        step: 0 for the deal, and n for the nth decision and all that it set off.
        seat: Whom it is about, or None.
        kind: A stable name, from `spec.events`.
        facts: Its numbers and names.
        text: A sentence. Those of the public events are the log.
    """

    step: int
    seat: int | None
    kind: str
    facts: Facts
    text: str


class _Scribe(string.Formatter):
    def __init__(self, words: Words) -> None:
        self.words = words

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec not in self.words:
            return seat_name(value) if format_spec == "seat" else format(value, format_spec)
        wording = self.words[format_spec]
        return wording(value) if callable(wording) else wording[value]


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@compiled_as_row
def announce(event: EventKinds | str, *facts: Any) -> None:
    """Report an event: `announce(Events.KEEP, seat, die)`. It costs an ordinary step nothing.

    After the kind come its actor, or -1 for none, and its facts. A game without `Events` announces
    lines of the log instead: `announce("{:seat} keeps {:die}", seat, die)`.
    """
    if listener := _listener.get():
        listener(event, facts)


def line_of(words: Words, event: EventKinds | str, facts: tuple[Any, ...]) -> str:
    """The text of what was given to `announce`."""
    if isinstance(event, str):
        return _Scribe(words).format(event, *facts)
    return event.words(words, facts[0], facts[1:])


@contextlib.contextmanager
def overhearing(listener: Listener) -> Iterator[None]:
    """Pass on to `listener(event, facts)` all that uncompiled rules announce."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
