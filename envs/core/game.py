"""What a game provides. Everything else in astrozoo is written once, against this."""

import difflib
import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import IntEnum
from types import ModuleType
from typing import Any, Protocol, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..utils.errors import AstrozooError
from ..utils.text import find
from .actions import ActionBlocks, Mask
from .entities import Entity
from .log import EventKinds, Words
from .options import GameOptions
from .records import INT64_MAX, INT64_MIN, Record, ViewRecord, cells_of, field
from .rng import Stream
from .task import Task, task_id, with_full_game

MAX_SEATS, MAX_ACTIONS = 8, 4096


class Outcome(IntEnum):
    """How a game stands."""

    PLAYING = 0
    ENDED = 1
    CUT_OFF = 2


class GameState(Record):
    """The fields that core fills in. A game's `State` adds its own, and always these two:

    - `options`, a record with a field for each option but `players`;
    - `luck`, a record of nothing but `Stream`s, which core seeds.
    """

    seed: int = field("the seed given to reset", INT64_MIN, INT64_MAX)
    episode: int = field("restarts since then", 0, 2**62)
    seats: int = field("the number of players", 1, MAX_SEATS)


class Game(Protocol):
    """A game is a module with these members. The functions down to `check` are `@rule`s.

    It may also have the [optional members](../adding_a_game.md#optional-members).

    In every function, `state` is a `State` and `seat` is an absolute seat. A `viewer` is a seat, or
    None for a spectator.
    """

    NAME: str
    TITLE: str
    VERSION: int
    # Whether seats plan at the same time. Such a game has an action named "wait", never legal.
    SIMULTANEOUS: bool
    WORDS: Words
    Options: type[GameOptions]
    State: type[GameState]
    View: type[ViewRecord]
    Actions: type[ActionBlocks]
    Phase: type[IntEnum]

    # The optional members. A registered game has them all, with these values if it gave none.
    Events: type[EventKinds] = EventKinds
    stats: Callable[..., Any] | None = None
    FullView: type[ViewRecord] = ViewRecord  # becomes `View`
    observe_full: Callable[..., None] | None = None
    progress: Callable[..., float] | None = None
    TASKS: Mapping[str, Task] = {}  # gains the task "full"
    check_playable: Callable[..., None] | None = None
    Beliefs: type[Record] | None = None
    witness: Callable[..., None] | None = None
    recall: Callable[..., None] | None = None
    COMPONENTS: Mapping[str, Any] = {}
    ENTITIES: Mapping[str, Entity] = {}
    GUIDE: Any = None
    rulebook: Callable[..., str] | None = None
    SHORT_GAME: Mapping[str, Any] = {}
    read_compound: Callable[..., list[int]] | None = None
    COMPOUND_HELP: str = ""
    BOT: Any = None
    SEARCH: Mapping[str, Any] = {}
    EXPERT: Mapping[str, Any] = {}

    def __hash__(self) -> int: ...

    def reset(self, state: Any) -> None:
        """Set up a game and run on to its first decision. Only core's fields are not yet zero."""

    def legal(self, state: Any, seat: int, mask: Mask) -> None:
        """Set the legal actions of a seat that may act to 1, in a `mask` that arrives zeroed."""

    def step(self, state: Any, seat: int, action: int) -> None:
        """Play a legal `action`, then chance and publicly forced moves up to the next decision."""

    def to_act(self, state: Any) -> int:
        """The seat to ask next; any seat of the table once the game is over."""

    def outcome(self, state: Any) -> int:
        """An `Outcome`."""

    def wins(self, state: Any, seat: int) -> bool:
        """Whether a seat is among the winners of a game that has ended."""

    def score(self, state: Any, seat: int) -> int:
        """A seat's public running score, in the game's own unit."""

    def observe(self, state: Any, seat: int, view: Any) -> None:
        """Write what a seat knows into a zeroed `view`, within the declared bounds.

        Every view has a one-hot field `phase`, indexed by `Phase`.
        """

    def resample(self, state: Any, seat: int, stream: Stream) -> None:
        """Redraw, with `stream`, all that a seat does not know. Core redraws `seed` and `luck`.

        Two states that the seat cannot tell apart must become the same bytes.
        """

    def check(self, state: Any) -> None:
        """`require` each invariant."""

    def draw(self, state: Any, viewer: int | None) -> str:
        """An SVG picture of what a seat knows, or of the public facts for None."""

    def describe(self, state: Any, viewer: int | None) -> str:
        """The same knowledge as text."""

    def explain(self, state: Any, seat: int, action: int) -> str:
        """A legal `action` in words that fit the position, from what the seat knows."""


_DEFAULTS = {name: vars(Game)[name] for name in Game.__annotations__ if name in vars(Game)}
_MEMBERS = [*Game.__annotations__, *(name for name in vars(Game) if not name.startswith("_"))]


def exported_members(namespace: Mapping[str, Any]) -> list[str]:
    """List a game package's members for its `__all__`, without those that identify the game."""
    identity = ("NAME", "TITLE", "VERSION", "SIMULTANEOUS")
    return [name for name in _MEMBERS if name in namespace and name not in identity]


def resolve_game(module: object) -> Game:
    """Check a game's module, and return a copy of it that has every optional member.

    Kernels are kept for each copy, so a module that is reloaded and resolved again gets new ones.
    """
    given = {name: getattr(module, name) for name in dir(module) if name != "__class__"}
    if missing := [name for name in _MEMBERS if name not in given and name not in _DEFAULTS]:
        raise AstrozooError(f"This is not yet a game: it lacks {', '.join(missing)}.")
    _check_optional_members(given)
    beside_check = getattr(sys.modules.get(given["check"].__module__), "check_playable", None)
    derived = {"FullView": given["View"], "check_playable": beside_check}
    copy = ModuleType(given["NAME"])
    vars(copy).update(_DEFAULTS | derived | given)
    _check_contract(game := cast(Game, copy))
    game.TASKS = _named_tasks(game)
    return game


def _named_tasks(game: Game) -> dict[str, Task]:
    """Check a game's tasks, name them, and add the full game."""
    tasks = with_full_game(game.TASKS)
    for name, task in tasks.items():
        if not re.fullmatch("[a-z][a-z0-9_]*", name):
            raise AstrozooError(f"A task needs a name of lower-case letters, not {name!r}.")
        game.Options.parse(task.options, f"option of the task {name}")
        for phase in task.phases or ():
            find(phase, game.Phase.__members__, f"phase of the task {name}")
        tasks[name] = replace(task, name=name, id=task_id(game.NAME, name, task.version))
    return tasks


def _check_optional_members(given: dict[str, Any]) -> None:
    """Refuse an optional member that has the wrong type, or is misspelt."""
    functions = filter(inspect.isfunction, given.values())
    # A function or constant that the game's own functions use is no misspelt member.
    helpers = {name for function in functions for name in function.__code__.co_names}
    spare = {
        name: value
        for name, value in given.items()
        if not (name in _MEMBERS or name.startswith("_") or isinstance(value, ModuleType | int))
        and (inspect.isclass(value) or name not in helpers)
    }
    for member in _DEFAULTS:
        if member in given and not _fits(member, given[member]):
            raise AstrozooError(
                f"The {member} of {given['NAME']} must be "
                f"{inspect.formatannotation(Game.__annotations__[member])}, not {given[member]!r}."
            )
        for name, value in () if member in given else spare.items():
            if _is_misspelling(name, value, member):
                raise AstrozooError(
                    f"The game {given['NAME']} has {name}, but no {member}. Rename it to {member}, "
                    f"or to _{name} if it is something else."
                )


def _is_misspelling(name: str, value: Any, member: str) -> bool:
    """Whether a value could be this member, and has nearly its name."""
    one, other = (each.lower().replace("_", "") for each in (name, member))
    if sorted(one) != sorted(other) and difflib.SequenceMatcher(None, one, other).ratio() < 0.86:
        return False
    if member.islower():
        return inspect.isfunction(value)
    return _fits(member, value) and inspect.isclass(value) != member.isupper()


def _fits(member: str, value: Any) -> bool:
    """Whether a value has the type that `Game` declares for a member."""
    config = ConfigDict(arbitrary_types_allowed=True, strict=True)
    try:
        TypeAdapter(Game.__annotations__[member], config=config).validate_python(value)
    except ValidationError:
        return False
    return True


def _check_contract(game: Game) -> None:
    luck, full_view = game.State.fields.get("luck"), game.FullView
    recalling = [game.Beliefs, game.witness, game.recall]
    demands = {
        "a NAME of lower-case letters, digits and underscores": re.fullmatch(
            "[a-z][a-z0-9_]*", game.NAME
        ),
        "a State that extends GameState": issubclass(game.State, GameState),
        "a State with a field `options`": "options" in game.State.fields,
        "a State with a field `luck`, a record of Streams": luck
        and luck.record
        and all(each.record is Stream for each in luck.record.fields.values()),
        "a View of ViewRecords": all(cell.field.element == "int16" for cell in cells_of(game.View)),
        "a View with a field `phase`": "phase" in game.View.fields,
        "a FullView that extends View with ViewRecords": issubclass(full_view, game.View)
        and all(cell.field.element == "int16" for cell in cells_of(full_view)),
        "observe_full for its FullView": game.observe_full or full_view is game.View,
        "Beliefs, witness and recall together": all(recalling) or not any(recalling),
        "Events for its stats or recall": len(game.Events) or not (game.stats or game.recall),
        f"at most {MAX_ACTIONS} actions": len(game.Actions.names()) <= MAX_ACTIONS,
    }
    for demand, met in demands.items():
        if not met:
            raise AstrozooError(f"The game {game.NAME} needs {demand}.")
