"""What the environments of a single game share: views, text, pictures, the log and spaces."""

import copy
import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from html import escape
from typing import Any, ClassVar, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.game import Game
from ..core.records import Record, States, converted
from ..drawing import to_pixels
from ..engine import (
    Decisions,
    EnvConfig,
    Event,
    GamePool,
    History,
    OneGame,
    Trajectory,
    restore_pool,
    save_pool,
)
from ..utils.errors import AstrozooError
from ..utils.pickling import Picklable, Saved
from ..utils.text import find, plain, seat_name, suggestion
from ..utils.validation import one_action, seat_number, whole_number


class NamedView(Mapping[str, Any]):
    """A seat's view by field name. Made by `env.view` and `env.full_view`.

    `view.turn` or `view["turn"]` is an int or an array, in the game's own units.
    """

    def __init__(self, declared: type[Record], record: States) -> None:
        self._declared, self._record = declared, record

    def __getitem__(self, name: str) -> Any:
        if name not in self._declared.fields:
            raise KeyError(f"The view has no {name!r}. {suggestion(name, self)}")
        value = self._record[name][0]
        if value.dtype.names:
            return self._record[name].view(np.recarray)[0]
        return value if value.ndim else int(value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared.fields)

    def __len__(self) -> int:
        return len(self._declared.fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NamedView) and self._record.tobytes() == other._record.tobytes()

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {self._shown(name)}" for name in self)

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{escape(name)}</th><td style="text-align:left">{escape(field.doc)}</td>'
            f'<td style="text-align:left"><pre>{escape(self._shown(name))}</pre></td></tr>'
            for name, field in self._declared.fields.items()
        )
        return f"<table>{rows}</table>"

    def _shown(self, name: str) -> str:
        value = np.asarray(self[name])
        width = 1 if value.dtype.names else None  # one record a line, under its field names
        table = np.array2string(value, width, threshold=64, edgeitems=2)
        return f"({', '.join(value.dtype.names)})\n{table}" if value.dtype.names else table


RENDER_MODES = ["human", "ansi", "rgb_array", "svg"]
Viewer = str | int | None


class SingleGameEnv(Picklable):
    """Views, text, pictures, the log and named actions. A viewer of None is a spectator."""

    _restored: ClassVar[tuple[str, ...]] = ("_pool", "_compiled", "_game", "_earlier", "options")

    def __init__(self, pool: GamePool, render_mode: str | None) -> None:
        self._pool, self._compiled, self._game = pool, pool.compiled, pool.compiled.game.NAME
        self._earlier: tuple[Trajectory, ...] = ()
        self.options = pool.config.options
        self.render_mode = render_mode and find(render_mode, RENDER_MODES, "render_mode")
        self.metadata: dict[str, Any] = {
            "name": f"{self._game}_v{self._compiled.game.VERSION}",
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }

    def __getstate__(self) -> dict[str, Any]:
        if self._pool.started:
            self._ready()
        return vars(self)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._game}: {self.options}>"

    def _repr_svg_(self) -> str | None:
        return self.draw() if self._pool.started else None

    def _ready(self) -> None:
        if self._pool.ready():
            self._earlier = ()
            self._after_edit()

    def _after_edit(self) -> None:
        """Catch up with a state that was written through `game_state`."""

    def _position(self) -> Any:
        self._ready()
        return self._pool.position(0)

    def _viewer(self, viewer: Viewer) -> int | None:
        return None if viewer is None else seat_number(viewer, self._pool.players)

    def view(self, agent: str | int) -> NamedView:
        """What the seat `agent` knows, by field name."""
        self._ready()
        views = self._pool.views(np.array([seat_number(agent, self._pool.players)]))
        return NamedView(self._compiled.game.View, views)

    def full_view(self, agent: str | int) -> NamedView:
        """All that the seat `agent` can see now: the fields of `view`, and then the others."""
        self._ready()
        views = self._pool.views(np.array([seat_number(agent, self._pool.players)]), full=True)
        return NamedView(self._compiled.game.FullView, views)

    def describe(self, agent: Viewer = None) -> str:
        """The position as text, as the seat `agent` sees it, or a spectator for None."""
        return self._compiled.game.describe(self._position(), self._viewer(agent))

    def draw(self, agent: Viewer = None) -> str:
        """The position as an SVG picture, as the seat `agent` sees it, or a spectator for None."""
        return self._compiled.game.draw(self._position(), self._viewer(agent))

    def log(self) -> list[str]:
        """The text of the public events: since the last edit, if `game_state` was written to."""
        return self._history().log()

    def history(self, agent: Viewer = None) -> list[Event]:
        """The events of the game so far.

        Args:
            agent: A seat, whose own moves and private events are then included. None gives the
                public events alone.

        Returns:
            An `Event` for each, in order: `(step, seat, kind, facts, text)`.
        """
        return self._history().events(self._viewer(agent))

    def information_state(self, agent: str | int) -> str:
        """A key for all that the seat `agent` has seen and done, with perfect recall."""
        return self._history().information_state(seat_number(agent, self._pool.players))

    def _history(self) -> History:
        self._ready()
        return self._pool.history(0, earlier=self._earlier)

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's running score, in the game's own unit."""
        self._ready()
        return {seat_name(seat): score for seat, score in enumerate(self._pool.scores[0].tolist())}

    def action_name(self, action: int) -> str:
        """The fixed name of the action with the number `action`."""
        return self._compiled.action_names[one_action(action, self._compiled.action_count)]

    def action_id(self, name: str) -> int:
        """The action that has this `name`, or that `legal_moves` gives these words for now."""
        try:
            names = self._compiled.action_names
            return names.index(find(name, names, "action"))
        except AstrozooError:
            moves = self._all_legal_moves() if self._pool.started else {}
            if isinstance(name, str) and plain(name) in moves:
                return moves[plain(name)]
            raise

    def _all_legal_moves(self) -> dict[str, int]:
        return {plain(words): action for action, words in self.legal_moves().items()}

    def legal_moves(self) -> dict[int, str]:
        """The legal actions of the seat to act, each in words that fit the position."""
        return self.decisions().legal_moves(0)

    def decisions(self) -> Decisions:
        """The pending decision, as an agent's `act` takes it."""
        self._ready()
        return Decisions(self._pool, self._pool.all, earlier=self._earlier)

    @property
    def game_state(self) -> States:
        """The true state, a structured array of length 1. Write to it to set up a position."""
        return self._pool.lend()

    @game_state.setter
    def game_state(self, state: Any) -> None:
        self.game_state[:] = self._pool.config.admit(state)

    def state(self) -> NDArray[np.float32]:
        """The whole truth but the generators, scaled into [0, 1], for a central critic."""
        self._ready()
        features: NDArray[np.float32] = self._pool.state_features()[0]
        return features

    @cached_property
    def state_space(self) -> spaces.Box:
        """The space of `state()`."""
        return spaces.Box(0.0, 1.0, (self._compiled.layout.feature_count,), np.float32)

    def render(self) -> Any:
        """The game in `render_mode`, as text, pixels or SVG. It shows no secret of another seat."""
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode, given to make().", stacklevel=2)
            return None
        viewer = self._render_viewer()
        return render_position(self._compiled.game, self._position(), viewer, self.render_mode)

    def _render_viewer(self) -> int | None:
        return None

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""


def render_position(game: Game, state: Any, viewer: int | None, mode: str) -> Any:
    """A position in one of the `RENDER_MODES`."""
    if mode == "human":
        print(game.describe(state, viewer), end="\n\n")
        return None
    if mode == "ansi":
        return game.describe(state, viewer)
    return game.draw(state, viewer) if mode == "svg" else to_pixels(game.draw(state, viewer))


Observation = dict[str, NDArray[Any]]


class MultiAgentEnv(SingleGameEnv):
    """What PettingZoo's two interfaces share: agents and their spaces."""

    _restored: ClassVar[tuple[str, ...]] = (
        *SingleGameEnv._restored,
        "_names",
        "_seats",
        "_substitutes",
        "_one",
    )

    def __init__(
        self,
        game: str,
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **config: Any,
    ) -> None:
        """Set up a game. PettingZoo's `max_cycles` allows that many decisions a seat."""
        if max_cycles is not None:
            if config.get("max_steps") is not None:
                raise AstrozooError("Give max_steps or max_cycles, not both.")
            players = EnvConfig.parse(game, **config).options.players
            config["max_steps"] = whole_number(max_cycles, "max_cycles", 1) * players
        SingleGameEnv.__init__(self, GamePool(EnvConfig.parse(game, **config), 1), render_mode)
        self._one = OneGame(self._pool)
        self.possible_agents = [seat_name(seat) for seat in range(self._pool.players)]
        self._names, self._substitutes = tuple(self.possible_agents), self._pool.config.substitutes
        self._seats = {name: seat for seat, name in enumerate(self._names)}

    def _save(self) -> Saved:
        return {"pool": save_pool(self._pool), "earlier": [vars(each) for each in self._earlier]}

    def _restore(self, saved: Saved) -> None:
        restore_pool(self._pool, saved["pool"])
        dtype = self._compiled.game.State.dtype
        self._earlier = tuple(
            Trajectory(
                converted(each["origin"], dtype),
                each["dealt"],
                each["moves"],
                each.get("witnesses", 0),
            )
            for each in saved["earlier"]
        )

    @cached_property
    def observation_spaces(self) -> dict[str, spaces.Space[Any]]:
        """Each seat's observation space, by name."""
        return {
            agent: spaces.Dict(
                observation=self._pool.config.observation_space(),
                action_mask=spaces.Box(0, 1, (self._compiled.action_count,), np.int8),
            )
            for agent in self._names
        }

    @cached_property
    def action_spaces(self) -> dict[str, spaces.Space[Any]]:
        """Each seat's action space, by name."""
        return {agent: spaces.Discrete(self._compiled.action_count) for agent in self._names}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """A `Dict` of `observation` and `action_mask`. It is the same for every `agent`."""
        return self.observation_spaces[self._names[self._seat(agent)]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """A `Discrete` space. It is the same for every `agent`."""
        return self.action_spaces[self._names[self._seat(agent)]]

    def _seat(self, agent: str | int) -> int:
        if isinstance(agent, str) and agent in self._seats:
            return self._seats[agent]
        return seat_number(agent, len(self._names))

    def _info(self, substituted: bool = False) -> dict[str, Any]:
        return {"substituted": substituted} if self._substitutes else {}

    def _reset_pool(self, seed: Any, options: dict[str, Any] | None) -> None:
        self._one.reset(seed, options)
        self._earlier = ()
