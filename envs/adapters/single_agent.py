"""Gymnasium's interface: one seat against opponents."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..core.errors import ResetNeededError
from ..core.inputs import as_integer, one_action
from .one_game import OneGame
from .seating import Seating
from .spec import unit_box

Observation = NDArray[np.float32]


class SingleSeatEnv(OneGame, gymnasium.Env[Observation, Any]):
    """Made by `gymnasium.make("astrozoo/GAME-v0", opponents=...)`."""

    def __init__(self, seating: Seating, render_mode: str | None = None) -> None:
        OneGame.__init__(self, seating.rows, render_mode)
        self._seating = seating
        self.observation_space = unit_box(self._engine.observation_size)
        self.action_space = gymnasium.spaces.Discrete(self._engine.action_count)

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._seating.seats[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._seating.reset(seed, options)
        gymnasium.Env.reset(self, seed=as_integer(seed))
        return self._shown()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._ready()
        if self._rows.over().size:
            raise ResetNeededError("The game is over. Call reset().")
        chosen = [one_action(action, self._engine.action_count)]
        reward = float(self._seating.step(self._rows.all, chosen)[0])
        terminated, truncated = self._seating.flags()
        observation, info = self._shown()
        return observation, reward, bool(terminated[0]), bool(truncated[0]), info

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions, under the name that MaskablePPO looks for."""
        self._ready()
        mask: NDArray[np.int8] = self._seating.masks()[0]
        return mask

    def _shown(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._seating.observe()[0], {"action_mask": self.action_masks(), "seat": self.seat}

    def _after_edit(self) -> None:
        self._seating.catch_up()

    def _render_viewer(self) -> int:
        return self.seat
