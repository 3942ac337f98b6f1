"""What a game provides. Everything else in astrozoo is written once, against this."""

import re
from enum import IntEnum
from typing import Any, Protocol

from ..utils.errors import AstrozooError
from .actions import ActionBlocks, Mask
from .log import EventKinds, Words
from .options import GameOptions
from .records import INT64_MAX, INT64_MIN, Record, ViewRecord, cells_of, field
from .rng import Stream

MAX_SEATS = 8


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

    It may also have these, which docs/adding_a_game.md describes:

    - `Events`, the kinds of event that it announces, and `stats(played)`, which adds them up;
    - `FullView`, which extends `View`, with the rule `observe_full(state, seat, view)`;
    - `GUIDE`, a `drawing.guide.Guide`, with which the browser's table teaches the game;
    - `COMPONENTS`, its constant tables by name;
    - the record `Beliefs`, the rule `witness(beliefs, start, seat, events)`, which adds new events
      to it, and `recall(beliefs, seat, worlds, stream)`, which refines `resample` by it.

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


def events_of(game: Game) -> list[EventKinds]:
    """The kinds of event that a game declares."""
    declared = getattr(game, "Events", None)
    return list(declared) if isinstance(declared, type) and issubclass(declared, EventKinds) else []


def full_view_of(game: Game) -> type[ViewRecord]:
    """The class of a game's full view, which by default is its view."""
    return getattr(game, "FullView", game.View) if hasattr(game, "observe_full") else game.View


def validate_game(game: Game) -> None:
    """Refuse a module that does not keep the contract, naming what is missing."""
    members = [*Game.__annotations__, *(name for name in vars(Game) if not name.startswith("_"))]
    if missing := [name for name in members if not hasattr(game, name)]:
        raise AstrozooError(f"This is not yet a game: it lacks {', '.join(missing)}.")
    luck, full_view = game.State.fields.get("luck"), full_view_of(game)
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
        "Beliefs, witness and recall together": len(
            {hasattr(game, name) for name in ("Beliefs", "witness", "recall")}
        )
        == 1,
        "at most 4096 actions": len(game.Actions.names()) <= 4096,
    }
    for demand, met in demands.items():
        if not met:
            raise AstrozooError(f"The game {game.NAME} needs {demand}.")
