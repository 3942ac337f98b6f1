"""Gymnasium's interfaces: one seat against opponents, in one game or in a batch of them."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ..utils.pickling import Picklable, Saved
from ..utils.text import find
from ..utils.validation import action_array, as_integer, one_action
from .base import RENDER_MODES, SingleGameEnv, render_position
from .single_seat import SingleSeatGames, make_opponents
from .spec import unit_box

Observation = NDArray[np.float32]


class SingleSeatEnv(SingleGameEnv, gymnasium.Env[Observation, Any]):
    """Made by `gymnasium.make("astrozoo/GAME-v0", opponents=...)`."""

    _restored = (*SingleGameEnv._restored, "_games")

    def __init__(self, games: SingleSeatGames, render_mode: str | None = None) -> None:
        SingleGameEnv.__init__(self, games.pool, render_mode)
        self._games = games
        self.observation_space = unit_box(games.pool.config.observation_size)
        self.action_space = gymnasium.spaces.Discrete(self._compiled.action_count)

    def _save(self) -> Saved:
        return self._games.save()

    def _restore(self, saved: Saved) -> None:
        SingleSeatEnv.__init__(self, SingleSeatGames.restore(saved))

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._games.seats[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._games.reset(seed, options)
        gymnasium.Env.reset(self, seed=as_integer(seed))
        return self._shown()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._ready()
        if self._pool.over().size:
            raise ResetNeededError("The game is over. Call reset().")
        chosen = [one_action(action, self._compiled.action_count)]
        reward = float(self._games.step(self._pool.all, chosen)[0])
        terminated, truncated = self._games.flags()
        observation, info = self._shown()
        return observation, reward, bool(terminated[0]), bool(truncated[0]), info

    def set_opponents(self, opponents: Any, shares: list[float] | None = None) -> None:
        """Change the opponents at once. With `shares`, each seat of each game draws one of them."""
        self._games.set_opponents(make_opponents(opponents, self._game), shares)

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions, under the name that MaskablePPO looks for."""
        self._ready()
        mask: NDArray[np.int8] = self._games.masks()[0]
        return mask

    def _shown(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._games.observe()[0], {"action_mask": self.action_masks(), "seat": self.seat}

    def _after_edit(self) -> None:
        self._games.catch_up()

    def _render_viewer(self) -> int:
        return self.seat


Array = NDArray[Any]
_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}


class VectorGame(Picklable, VectorEnv[Array, Array, Array]):
    """Made by `gymnasium.make_vec("astrozoo/GAME-v0", num_envs=...)`."""

    _restored = ("_games", "_pool")

    def __init__(
        self,
        games: SingleSeatGames,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        self._games, self._pool = games, games.pool
        self.num_envs = self._pool.count
        self.render_mode = render_mode and find(render_mode, RENDER_MODES[1:], "render_mode")
        self.metadata = {
            "autoreset_mode": _autoreset_mode(autoreset_mode),
            "render_modes": RENDER_MODES[1:],
            "render_fps": 2,
        }
        self.single_observation_space = unit_box(self._pool.config.observation_size)
        self.single_action_space = spaces.Discrete(self._pool.compiled.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _save(self) -> Saved:
        return self._games.save()

    def _restore(self, saved: Saved) -> None:
        VectorGame.__init__(self, SingleSeatGames.restore(saved))

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if isinstance(options, dict) and "reset_mask" in options:
            raise AstrozooError(
                "reset_mask is not supported: finished games restart by themselves."
            )
        self._games.reset(seed, options)
        super().reset(seed=as_integer(seed))
        return self._games.observe(), self._infos()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games, pool = self._games, self._pool
        pool.ready()
        chosen = action_array(actions)
        if len(chosen) != self.num_envs:
            raise IllegalActionError(f"Expected {self.num_envs} actions, not {len(chosen)}.")
        # Only in next-step mode can a game be over here, and then its action is ignored.
        finished, playing = pool.over(), np.flatnonzero(pool.outcomes == 0)
        rewards = games.step(playing, chosen[playing])
        if finished.size:
            games.restart(finished)
        terminated, truncated = games.flags()
        final = {}
        if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP and pool.over().size:
            final = self._final_infos(terminated | truncated)
            games.restart(pool.over())
        return games.observe(), rewards, terminated, truncated, self._infos() | final

    def action_masks(self) -> NDArray[np.int8]:
        """int8[num_envs, A], as in `info["action_mask"]`."""
        self._pool.ready()
        return self._games.masks()

    def set_opponents(self, opponents: Any, shares: list[float] | None = None) -> None:
        """Change the opponents at once. With `shares`, each seat of each game draws one of them."""
        self._games.set_opponents(make_opponents(opponents, self._pool.compiled.game.NAME), shares)

    def render(self) -> tuple[Any, ...] | None:
        """Each game as its learner sees it."""
        self._pool.ready()
        if self.render_mode is None:
            return None
        game = self._pool.compiled.game
        return tuple(
            render_position(game, self._pool.position(index), seat, self.render_mode)
            for index, seat in enumerate(self._games.seats.tolist())
        )

    def _infos(self, present: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        present = np.ones(self.num_envs, np.bool_) if present is None else present
        return {
            "action_mask": self._games.masks(),
            "_action_mask": present.copy(),
            "seat": self._games.seats.copy(),
            "_seat": present.copy(),
        }

    def _final_infos(self, over: NDArray[np.bool_]) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        observations[over] = np.fromiter(self._games.observe()[over], object)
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
