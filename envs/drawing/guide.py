"""What a game tells a person at the browser's table, beyond its picture and its moves' words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from ..core.log import Event

Past = Sequence[Event]
Menu = dict[str, Sequence[int]]


class Weight(IntEnum):
    """How long a moment stays in view."""

    MINOR = 0
    MAJOR = 1
    WAITS = 2  # until the person goes on


class Moment(NamedTuple):
    """An event that is worth a picture of its own, although nobody has a decision to make.

    The caption has to fit one line of the picture. The page shows the detail under it.
    """

    caption: str
    weight: Weight = Weight.MINOR
    detail: str = ""


class DraftPart(NamedTuple):
    """An action that a draft can hold several times."""

    action: int
    name: str
    most: int


class Draft(NamedTuple):
    """A move of several actions, which is put together on the page and then played at once.

    Attributes:
        title: The words of the button that opens it.
        rows: What it can hold, under headings.
        words: The move as it stands, or what it still lacks.
        actions: The actions that play it, in order; none until it can be sent.
        send: The words of the button that plays it.
        others: Single actions that serve the same end. The page offers those that are legal.
    """

    title: str
    rows: dict[str, list[DraftPart]]
    words: str
    actions: list[int]
    send: str = "Send"
    others: Sequence[int] = ()


@dataclass(frozen=True)
class Guide:
    """A game's optional member `GUIDE`. Each function may use only what the seat knows.

    In a replay, `moment` and `recap` also serve a spectator, whose seat is None.

    Attributes:
        lesson: `(state, seat)` gives a sentence or two on the pending decision.
        menu: `(state, seat)` gives the order of the buttons, as actions under headings. The
            heading "" holds the usual answers. An illegal action keeps its place if it has an
            obstacle, and legal ones that are left out come last.
        obstacles: `(state, seat)` gives words such as "found: the site is taken" for the illegal
            actions that a player would look for. Those for legal actions are ignored.
        warning: `(state, seat, action)` says what harm a legal action does, so that the page asks
            first, or gives "".
        draft: `(state, seat, picks)` gives the `Draft` that holds these actions, or None if there
            is none to be made now.
        moment: `(state, seat, past)` says whether the last event of a history is a `Moment`. The
            state is a copy, made as the event was announced. Where the rules announce an event
            before they carry it out, this function carries it out on the copy.
        recap: `(state, seat, past, caption)` draws the picture with the marks of recent events.
            The caption is a moment's, and takes the place of the pending decision. If it is empty
            and there is nothing to mark, the result may be None.
        words: `(state, seat, action, usual)` gives a legal move's words, where those of `explain`
            leave out what it decides. A review lists them without the position.
    """

    lesson: Callable[[Any, int], str] = lambda state, seat: ""
    menu: Callable[[Any, int], Menu] = lambda state, seat: {}
    obstacles: Callable[[Any, int], dict[int, str]] = lambda state, seat: {}
    warning: Callable[[Any, int, int], str] = lambda state, seat, action: ""
    draft: Callable[[Any, int, Sequence[int]], Draft | None] = lambda state, seat, picks: None
    moment: Callable[[Any, int | None, Past], Moment | None] = lambda state, seat, past: None
    recap: Callable[[Any, int | None, Past, str], str | None] = lambda state, seat, past, caption: (
        None
    )
    words: Callable[[Any, int, int, str], str] = lambda state, seat, action, usual: usual


def guide_of(game: Any) -> Guide:
    """A game's guide, or one that adds nothing."""
    return game.GUIDE or Guide()


def since(past: Past, *kinds: str) -> Past:
    """A history from its last event of these kinds on; nothing if it has none."""
    for start in reversed(range(len(past))):
        if past[start].kind in kinds:
            return past[start:]
    return ()
