"""Answers the requests of the replay page."""

import contextlib
import hashlib
import threading
from collections.abc import Callable
from typing import NamedTuple

from .. import envs
from ..arena import Replay
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import seat_name
from ..envs.utils.validation import seat_number, whole_number
from . import payloads
from .payloads import Json
from .reviewer import Review, Reviewer

GONE = "This server does not have the game that this tab was opened for."

_STEPS_AT_ONCE = 2000
_GAMES_KEPT = 8


def fingerprint(replay: Replay) -> str:
    """A short name for what a replay holds, which is the same on every server."""
    header = replay.game, replay.version, replay.options, replay.agents, replay.result
    moves = replay.seats.tolist(), replay.actions.tolist()
    digest = hashlib.sha256(repr((header, replay.seed, replay.episode, moves)).encode())
    with contextlib.suppress(AstrozooError):  # the later steps may still fit today's rules
        digest.update(replay.state(0).tobytes())
    return digest.hexdigest()[:12]


class _OpenGame(NamedTuple):
    fingerprint: str
    replay: Replay
    review: Review


class ReplayViewer:
    """Shows recorded games. The public methods, but for `close`, are the page's commands.

    A command's `game` is the fingerprint that `outline` gave, and it is never answered from another
    game. Without one, it is answered from the game that the site now shows.

    Args:
        find: Given a fingerprint or None, returns the game to show, or raises if there is none.
        viewer: The seat whose knowledge is shown at first, or None for a spectator.
    """

    def __init__(self, find: Callable[[str | None], Replay], viewer: int | None = None) -> None:
        self._find, self._viewer = find, viewer
        self._reviewer, self._lock = Reviewer(), threading.Lock()
        self._kept: dict[str | None, _OpenGame] = {}  # the last to be used comes last

    def outline(self, game: str | None = None) -> Json:
        """The game's fingerprint, title and seats, and the seat that acted at each step."""
        game, replay, _ = self._open(game)
        spec = envs.spec(replay.game)
        note = f"The seed was {replay.seed}."
        if replay.version != spec.version:
            note += f" Recorded under version {replay.version} of the rules; the log may have gaps."
        return {
            "game": game,
            "title": spec.title,
            "seats": payloads.seats(replay.agents),
            "actors": replay.seats.tolist(),
            "viewer": self._viewer,
            "note": note,
            "forfeit": {"seat": replay.offender, "fault": replay.fault},
        }

    def absence(self, game: str | None = None) -> Json:
        """Why this game cannot be shown, if it cannot. The page asks again and again."""
        try:
            self._open(game)
        except AstrozooError as error:
            return {"reason": str(error) if game is None else GONE}
        return {"reason": None}

    def events(self, first: int, game: str | None = None) -> Json:
        """The public events of some steps, from `first` on."""
        replay = self._open(game).replay
        steps = range(whole_number(first, "first", 0), len(replay))[:_STEPS_AT_ONCE]
        return {"events": [replay.events(step) for step in steps]}

    def frame(self, step: int, viewer: int | None, game: str | None = None) -> Json:
        """A position as the viewer knew it. Only the viewer's own next move is spelt out."""
        replay = self._open(game).replay
        whole_number(step, "step", 0, len(replay) - 1)
        move = replay.move(step + 1) if step + 1 < len(replay) else None
        if move is None:
            caption = replay.result
        elif move.seat == viewer:
            caption = f"Next, {seat_name(move.seat)}: {move.words}"
        else:
            caption = f"{seat_name(move.seat)} is to move"
        return {
            "picture": replay.draw(step, viewer),
            "description": replay.describe(step, viewer),
            "caption": caption,
        }

    def review(self, seat: int | None, game: str | None = None) -> Json:
        """The expert's values so far, and a seat's worst moves. Each call works on them."""
        _, replay, review = self._open(game)
        return review.advance(None if seat is None else seat_number(seat, replay.players))

    def close(self) -> None:
        """Stop reviewing."""
        self._reviewer.close()

    def _open(self, game: str | None) -> _OpenGame:
        if (opened := self._kept.get(game)) is None:
            replay = self._find(game)
            opened = _OpenGame(fingerprint(replay), replay, Review(replay, self._reviewer))
            if game not in (None, opened.fingerprint):
                raise AstrozooError(GONE)
        with self._lock:
            opened = self._kept[opened.fingerprint] = self._kept.pop(opened.fingerprint, opened)
            if len(self._kept) > _GAMES_KEPT:
                del self._kept[next(iter(self._kept))]
        return opened
