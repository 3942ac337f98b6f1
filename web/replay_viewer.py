"""Answers the requests of the replay page."""

from collections.abc import Callable

from .. import envs
from ..arena import Replay
from ..envs.utils.text import seat_name
from ..envs.utils.validation import whole_number
from . import payloads
from .payloads import Json

# The log comes from uncompiled rules, so a long game's is sent in parts, after its first picture.
_STEPS_AT_ONCE = 100


class ReplayViewer:
    """Shows a recorded game. The public methods are the page's commands.

    Args:
        replay: Returns the game to show, or raises if there is none that may be shown yet.
        viewer: The seat whose knowledge is shown at first, or None for a spectator.
    """

    def __init__(self, replay: Callable[[], Replay], viewer: int | None = None) -> None:
        self._replay, self._viewer = replay, viewer

    def outline(self) -> Json:
        """The game's title and seats, and the seat that acted at each step."""
        replay = self._replay()
        spec = envs.spec(replay.game)
        note = f"The seed was {replay.seed}."
        if replay.version != spec.version:
            note += f" Recorded under version {replay.version} of the rules; the log may have gaps."
        return {
            "title": spec.title,
            "seats": payloads.seats(replay.agents),
            "actors": replay.seats.tolist(),
            "viewer": self._viewer,
            "note": note,
        }

    def events(self, first: int) -> Json:
        """The public events of some steps, from `first` on."""
        replay = self._replay()
        steps = range(whole_number(first, "first", 0), len(replay))[:_STEPS_AT_ONCE]
        return {"events": [replay.events(step) for step in steps]}

    def frame(self, step: int, viewer: int | None) -> Json:
        """A position as the viewer knew it. Only the viewer's own next move is spelt out."""
        replay = self._replay()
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
