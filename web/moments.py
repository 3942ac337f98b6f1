"""The pictures between two decisions.

One step of a game may throw dice, score a round and deal the next. To show those positions, the
step is also played by the uncompiled rules, on a copy that is looked at whenever they announce an
event.
"""

import copy
from typing import Any, NamedTuple

from .. import envs
from ..envs.core import Game
from ..envs.core.log import line_of, overhearing
from ..envs.drawing.guide import Moment, Past, Weight, guide_of
from ..envs.utils.validation import whole_number
from . import payloads
from .payloads import Json


class _Kept(NamedTuple):
    moment: Moment
    state: Any
    events: int  # of the viewer's history, up to the moment's own
    lines: int


class Moments:
    """Moments of one game, as a seat or a spectator saw them. A picture is drawn on request."""

    def __init__(self, rules: Game, viewer: int | None) -> None:
        self._rules, self._guide, self._viewer = rules, guide_of(rules), viewer
        self._past: Past = ()
        self._kept: list[_Kept] = []

    def step(self, env: envs.AECGame, action: int) -> None:
        """Play a legal action in the environment, and keep the moments that come of it."""
        state, done = payloads.position(self._rules, env), len(env.history(self._viewer))
        env.step(action)
        self.follow(state, self._rules.to_act(state), action, env.history(self._viewer), done)

    def follow(self, state: Any, seat: int, action: int, past: Past, done: int) -> None:
        """Play a move on `state`, and keep its moments. Its events are those of `past[done:]`."""
        self._past = past
        unmatched = [number for number in range(done, len(past)) if past[number].kind != "move"]
        for said, then in self._overhear(state, seat, action):
            # What the viewer did not witness is not in its history, and is passed over.
            if unmatched and said == (past[unmatched[0]].seat, past[unmatched[0]].text):
                so_far = past[: unmatched.pop(0) + 1]
                moment = self._guide.moment(then, self._viewer, so_far)
                # The position that the step ends in has a picture anyway.
                if moment and (bytes(then) != bytes(state) or moment.weight == Weight.WAITS):
                    self._kept.append(_Kept(moment, then, len(so_far), len(payloads.told(so_far))))

    def _overhear(
        self, state: Any, seat: int, action: int
    ) -> list[tuple[tuple[int | None, str], Any]]:
        """Play an action, and give each declared event's seat and text with the state just then."""
        announced = []

        def listen(event: Any, facts: tuple[Any, ...]) -> None:
            if not isinstance(event, str):
                actor = None if facts[0] < 0 else facts[0]
                text = line_of(self._rules.WORDS, event, facts)
                announced.append(((actor, text), copy.copy(state)))

        with overhearing(listen):
            self._rules.step(state, seat, action)
        return announced

    def outline(self) -> list[Json]:
        """For each moment, its weight and the number of the history's lines up to it."""
        return [{"weight": int(kept.moment.weight), "lines": kept.lines} for kept in self._kept]

    def show(self, number: int) -> Json:
        """One moment's picture and words."""
        kept = self._kept[whole_number(number, "number", 0, len(self._kept) - 1)]
        caption, _, detail = kept.moment
        recap = self._guide.recap(kept.state, self._viewer, self._past[: kept.events], caption)
        picture = recap or self._rules.draw(kept.state, self._viewer)
        return {"picture": picture, "caption": caption, "detail": detail}
