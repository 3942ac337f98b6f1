"""What PettingZoo's two interfaces share: agents, their spaces and their observations."""

from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.errors import AstrozooError
from ..core.inputs import seat_number, whole_number
from ..core.names import seat_name
from ..core.rows import Rows
from ..core.terms import Terms
from .one_game import OneGame
from .spec import unit_box

Observation = dict[str, NDArray[Any]]


class MultiAgent(OneGame):
    def __init__(
        self, game: str, render_mode: str | None = None, max_cycles: int | None = None, **terms: Any
    ) -> None:
        """`max_cycles`, which `pettingzoo.make` may pass, allows that many decisions a seat."""
        if max_cycles is not None:
            if terms.get("max_steps") is not None:
                raise AstrozooError("Give max_steps or max_cycles, not both.")
            players = Terms.parse(game, **terms).options.players
            terms["max_steps"] = whole_number(max_cycles, "max_cycles", 1) * players
        OneGame.__init__(self, Rows(Terms.parse(game, **terms), 1), render_mode)
        self.possible_agents = [seat_name(seat) for seat in range(self._rows.players)]
        self._names = tuple(self.possible_agents)
        self._seats = {name: seat for seat, name in enumerate(self._names)}

    @cached_property
    def observation_spaces(self) -> dict[str, spaces.Space[Any]]:
        return {
            agent: spaces.Dict(
                observation=unit_box(self._engine.observation_size),
                action_mask=spaces.Box(0, 1, (self._engine.action_count,), np.int8),
            )
            for agent in self._names
        }

    @cached_property
    def action_spaces(self) -> dict[str, spaces.Space[Any]]:
        return {agent: spaces.Discrete(self._engine.action_count) for agent in self._names}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._names[self._seat(agent)]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._names[self._seat(agent)]]

    def _seat(self, agent: str | int) -> int:
        if isinstance(agent, str) and agent in self._seats:
            return self._seats[agent]
        return seat_number(agent, len(self._names))

    def _reset_rows(self, seed: Any, options: dict[str, Any] | None) -> None:
        self._rows.reset(seed, options)
        self._earlier = ()
