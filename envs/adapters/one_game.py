"""What every environment of a single game offers besides stepping."""

import copy
import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.contract import Game
from ..core.decisions import Decisions
from ..core.history import Story
from ..core.inputs import one_action, seat_number
from ..core.names import find, seat_name
from ..core.records import States
from ..core.rows import Rows
from ..drawing import to_pixels
from .named_view import NamedView
from .spec import unit_box

RENDER_MODES = ["human", "ansi", "rgb_array", "svg"]
Viewer = str | int | None


class OneGame:
    """Views, text, pictures, the log and named actions. A viewer of None is a spectator."""

    def __init__(self, rows: Rows, render_mode: str | None) -> None:
        self._rows, self._engine, self._game = rows, rows.engine, rows.engine.game.NAME
        self._earlier: tuple[Story, ...] = ()
        self.options = rows.terms.options
        self.render_mode = render_mode and find(render_mode, RENDER_MODES, "render_mode")
        self.metadata: dict[str, Any] = {
            "name": f"{self._game}_v{self._engine.game.VERSION}",
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }

    def __getstate__(self) -> dict[str, Any]:
        if self._rows.started:
            self._ready()
        return vars(self)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._game}: {self.options}>"

    def _repr_svg_(self) -> str | None:
        return self.draw() if self._rows.started else None

    def _ready(self) -> None:
        if self._rows.ready():
            self._earlier = ()
            self._after_edit()

    def _after_edit(self) -> None:
        """Catch up with a state that was written through `game_state`."""

    def _position(self) -> Any:
        self._ready()
        return self._engine.game.State.over(self._rows.states)

    def _viewer(self, viewer: Viewer) -> int | None:
        return None if viewer is None else seat_number(viewer, self._rows.players)

    def view(self, agent: str | int) -> NamedView:
        """What a seat knows, by name."""
        self._ready()
        views = self._rows.views(seat_number(agent, self._rows.players))
        return NamedView(self._engine.game.View, views)

    def describe(self, agent: Viewer = None) -> str:
        """The position as text."""
        return self._engine.game.describe(self._position(), self._viewer(agent))

    def draw(self, agent: Viewer = None) -> str:
        """The position as an SVG picture."""
        return self._engine.game.draw(self._position(), self._viewer(agent))

    def log(self) -> list[str]:
        """The public events so far: since the last edit, if `game_state` was written to."""
        self._ready()
        game = self._engine.game
        earlier = [line for story in self._earlier for line in story.log(game)]
        return earlier + self._rows.narrators[0].log(game, self._rows.story(0))

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's running score, in the game's own unit."""
        self._ready()
        return {seat_name(seat): score for seat, score in enumerate(self._rows.scores[0].tolist())}

    def action_name(self, action: int) -> str:
        """The fixed name of an action."""
        return self._engine.action_names[one_action(action, self._engine.action_count)]

    def action_id(self, name: str) -> int:
        """The action that has this name."""
        return self._engine.action_id(name)

    def legal_moves(self) -> dict[int, str]:
        """The legal actions of the seat to act, each in words that fit the position."""
        return self.decisions().legal_moves(0)

    def decisions(self) -> Decisions:
        """The pending decision, as an agent's `act` takes it."""
        self._ready()
        return Decisions(self._rows, self._rows.all)

    @property
    def game_state(self) -> States:
        """The true state, a structured array of length 1. Write to it to set up a position."""
        return self._rows.lend()

    @game_state.setter
    def game_state(self, state: Any) -> None:
        self.game_state[:] = self._rows.terms.admit(state)

    def state(self) -> NDArray[np.float32]:
        """The whole truth but the generators, scaled into [0, 1], for a central critic."""
        self._ready()
        features: NDArray[np.float32] = self._engine.cells.features(self._rows.states)[0]
        return features

    @cached_property
    def state_space(self) -> spaces.Box:
        return unit_box(self._engine.cells.feature_count)

    def render(self) -> Any:
        """The game in `render_mode`, as text, pixels or SVG. It shows no secret of another seat."""
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode, given to make().", stacklevel=2)
            return None
        viewer = self._render_viewer()
        return render_position(self._engine.game, self._position(), viewer, self.render_mode)

    def _render_viewer(self) -> int | None:
        return None

    def close(self) -> None:
        """There is nothing to release."""


def render_position(game: Game, state: Any, viewer: int | None, mode: str) -> Any:
    """A position in one of the `RENDER_MODES`."""
    if mode == "human":
        print(game.describe(state, viewer), end="\n\n")
        return None
    if mode == "ansi":
        return game.describe(state, viewer)
    return game.draw(state, viewer) if mode == "svg" else to_pixels(game.draw(state, viewer))
