"""Answers the requests of the replay page."""

import contextlib
import hashlib
import itertools
import operator
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import envs
from ..arena import Replay
from ..envs.drawing.guide import Past, guide_of
from ..envs.engine import find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import seat_name
from ..envs.utils.validation import seat_number, whole_number
from . import payloads
from .moments import Moments
from .payloads import Json
from .reviewer import Review, Reviewer

GONE = "This server does not have the game that this tab was opened for."

_GAMES_KEPT = 8


class StillLookingError(AstrozooError):
    """A game has not been found yet, and asking again will look further."""


def fingerprint(replay: Replay) -> str:
    """A short name for what a replay holds, which is the same on every server."""
    header = replay.game, replay.version, replay.options, replay.agents, replay.result
    moves = replay.seats.tolist(), replay.actions.tolist()
    digest = hashlib.sha256(repr((header, replay.seed, replay.episode, moves)).encode())
    with contextlib.suppress(AstrozooError):  # the later steps may still fit today's rules
        digest.update(replay.state(0).tobytes())
    return digest.hexdigest()[:12]


def _caption(replay: Replay, step: int, viewer: int | None) -> str:
    if step + 1 == len(replay) or (move := replay.move(step + 1)) is None:
        return replay.result
    if move.seat != viewer:
        return f"{seat_name(move.seat)} is to move"
    rules, words = find_game(replay.game), move.words
    if replay.version == envs.spec(replay.game).version:
        state = rules.State.over(replay.state(step))
        words = guide_of(rules).words(state, move.seat, move.action, words)
    return f"Next, {seat_name(move.seat)}: {words}"


class _OpenGame(NamedTuple):
    fingerprint: str
    replay: Replay
    review: Review

    def history(self, viewer: int | None) -> tuple[Past, list[int]]:
        """The viewer's events, and the step of each.

        A simultaneous game counts a seat's own moves as if nobody else had planned.
        """
        past = self.replay.history(viewer)
        own = iter((np.flatnonzero(self.replay.seats == viewer) + 1).tolist())
        steps = (max(each.step, next(own)) if each.kind == "move" else each.step for each in past)
        return past, list(itertools.accumulate(steps, max))


class ReplayViewer:
    """Shows recorded games. The public methods, but for `close`, are the page's commands.

    A command's `game` is the fingerprint that `outline` gave, and it is never answered from another
    game. Without one, it is answered from the game that the site now shows.

    Args:
        find: Given a fingerprint and a clue to its file, each of which may be None, returns the
            game to show, or raises if there is none.
        viewer: The seat whose knowledge is shown at first, or None for a spectator.
    """

    def __init__(
        self, find: Callable[[str | None, str | None], Replay], viewer: int | None = None
    ) -> None:
        self._find, self._viewer = find, viewer
        self._reviewer, self._lock = Reviewer(operator.call, 1), threading.Lock()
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

    def absence(self, game: str | None = None, file: str | None = None) -> Json:
        """Why this game cannot be shown, if it cannot. The page asks again and again."""
        try:
            self._open(game, file)
        except StillLookingError as error:
            return {"reason": str(error), "looking": True}
        except AstrozooError as error:
            return {"reason": str(error) if game is None else GONE}
        return {"reason": None}

    def events(self, viewer: int | None, game: str | None = None) -> Json:
        """The viewer's log, as the table has it, and the step of each line."""
        opened = self._open(game)
        past, steps = opened.history(viewer)
        told = [step for step, event in zip(steps, past, strict=True) if event.kind != "move"]
        lines = payloads.history(envs.spec(opened.replay.game), past)["history"]
        return {"history": lines, "steps": told}

    def frame(
        self, step: int, viewer: int | None, game: str | None = None, line: int | None = None
    ) -> Json:
        """A position as the table showed it to the viewer, or one of the moments that led to it.

        Args:
            step: The number of moves that have been played.
            viewer: A seat, whose next move alone is spelt out, or None for a spectator.
            game: The fingerprint.
            line: Asks for the step's first moment that has at least so many lines of the log.

        Returns:
            The picture and its words, the step's `moments`, and the number of the `moment` shown.
        """
        opened = self._open(game)
        replay, rules = opened.replay, find_game(opened.replay.game)
        whole_number(step, "step", 0, len(replay) - 1)
        history, steps = opened.history(viewer)
        past, moments, recap = history[: bisect_right(steps, step)], Moments(rules, viewer), None
        # A game of other rules, or a guide that knows no spectator, still has its plain pictures.
        with contextlib.suppress(Exception):
            if (done := bisect_left(steps, step)) < len(past) and step:
                name = replay.move(step).name  # type: ignore[union-attr]
                before, action = replay.state(step - 1), rules.Actions.names().index(name)
                moments.follow(
                    rules.State.over(before), int(replay.seats[step - 1]), action, past, done
                )
            recap = guide_of(rules).recap(rules.State.over(replay.state(step)), viewer, past, "")
        outline = moments.outline()
        for number, moment in enumerate(outline):
            if line is not None and moment["lines"] >= line:
                return moments.show(number) | {"moments": outline, "moment": number}
        return {
            "picture": recap or replay.draw(step, viewer),
            "description": replay.describe(step, viewer),
            "caption": _caption(replay, step, viewer),
            "moments": outline,
            "moment": None,
        }

    def review(self, seat: int | None, game: str | None = None) -> Json:
        """The expert's values so far, and a seat's worst moves. Each call works on them."""
        _, replay, review = self._open(game)
        return review.advance(None if seat is None else seat_number(seat, replay.players))

    def close(self) -> None:
        """Stop reviewing."""
        self._reviewer.close()

    def _open(self, game: str | None, file: str | None = None) -> _OpenGame:
        if (opened := self._kept.get(game)) is None:
            replay = self._find(game, file)
            opened = _OpenGame(fingerprint(replay), replay, Review(replay, self._reviewer))
            if game not in (None, opened.fingerprint):
                raise AstrozooError(GONE)
        with self._lock:
            opened = self._kept[opened.fingerprint] = self._kept.pop(opened.fingerprint, opened)
            if len(self._kept) > _GAMES_KEPT:
                del self._kept[next(iter(self._kept))]
        return opened
