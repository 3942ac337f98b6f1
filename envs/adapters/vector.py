"""Gymnasium's vector interface, natively batched."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..core.errors import AstrozooError, IllegalActionError
from ..core.inputs import action_array, as_integer
from ..core.names import find
from .one_game import RENDER_MODES, render_position
from .seating import Seating
from .spec import unit_box

Array = NDArray[Any]
_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}


class VectorGame(VectorEnv[Array, Array, Array]):
    """Made by `gymnasium.make_vec("astrozoo/GAME-v0", num_envs=...)`."""

    def __init__(
        self,
        seating: Seating,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        self._seating, self._rows = seating, seating.rows
        self.num_envs = self._rows.count
        self.render_mode = render_mode and find(render_mode, RENDER_MODES[1:], "render_mode")
        self.metadata = {
            "autoreset_mode": _autoreset_mode(autoreset_mode),
            "render_modes": RENDER_MODES[1:],
            "render_fps": 2,
        }
        self.single_observation_space = unit_box(self._rows.engine.observation_size)
        self.single_action_space = spaces.Discrete(self._rows.engine.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if isinstance(options, dict) and "reset_mask" in options:
            raise AstrozooError(
                "reset_mask is not supported: finished games restart by themselves."
            )
        self._seating.reset(seed, options)
        super().reset(seed=as_integer(seed))
        return self._seating.observe(), self._infos()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        seating, rows = self._seating, self._rows
        rows.ready()
        chosen = action_array(actions)
        if len(chosen) != self.num_envs:
            raise IllegalActionError(f"Expected {self.num_envs} actions, not {len(chosen)}.")
        # Only in next-step mode can a game be over here, and then its action is ignored.
        finished, playing = rows.over(), np.flatnonzero(rows.outcomes == 0)
        rewards = seating.step(playing, chosen[playing])
        if finished.size:
            seating.restart(finished)
        terminated, truncated = seating.flags()
        final = {}
        if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP and rows.over().size:
            final = self._final_infos(terminated | truncated)
            seating.restart(rows.over())
        return seating.observe(), rewards, terminated, truncated, self._infos() | final

    def action_masks(self) -> NDArray[np.int8]:
        """int8[num_envs, A], as in `info["action_mask"]`."""
        self._rows.ready()
        return self._seating.masks()

    def render(self) -> tuple[Any, ...] | None:
        """Each game as its learner sees it."""
        self._rows.ready()
        if self.render_mode is None:
            return None
        game, states = self._rows.engine.game, self._rows.states
        return tuple(
            render_position(game, game.State.over(states, row), seat, self.render_mode)
            for row, seat in enumerate(self._seating.seats.tolist())
        )

    def _infos(self, present: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        present = np.ones(self.num_envs, np.bool_) if present is None else present
        return {
            "action_mask": self._seating.masks(),
            "_action_mask": present.copy(),
            "seat": self._seating.seats.copy(),
            "_seat": present.copy(),
        }

    def _final_infos(self, over: NDArray[np.bool_]) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        observations[over] = np.fromiter(self._seating.observe()[over], object)
        return {
            "final_obs": observations,
            "_final_obs": over,
            "final_info": self._infos(over),
            "_final_info": over.copy(),
        }


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    if isinstance(mode, AutoresetMode):
        mode = mode.name
    spelt = {known.value.lower(): name for name, known in _MODES.items()}
    return _MODES[find(spelt.get(str(mode).lower(), mode), _MODES, "autoreset_mode")]
