"""Stable-Baselines3's vector interface, natively batched."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..agents.single_seat import make_opponents, make_single_seat_games
from ..envs.adapters.single_seat import SingleSeatGames
from ..envs.adapters.spec import unit_box
from ..envs.core.rng import derive_seed
from ..envs.utils.errors import AstrozooError, IllegalActionError
from ..envs.utils.pickling import Picklable, Saved
from ..envs.utils.validation import Ints, action_array, seed_bits

Infos = list[dict[str, Any]]


class GameVecEnv(Picklable, VecEnv):
    """Each column is one seat of one game, whose other seats are played inside `step`.

    The columns are those of one seating after another, so that they can differ in options.
    """

    _restored = ("tables", "_lengths", "_next_seed", "_actions")

    def __init__(self, game_sets: Sequence[SingleSeatGames], seed: int | None = None) -> None:
        compiled = game_sets[0].pool.compiled
        self.game, self.render_mode = compiled.game.NAME, None
        ends = [0, *itertools.accumulate(games.pool.count for games in game_sets)]
        self.tables = list(zip(game_sets, map(slice, ends, ends[1:]), strict=True))
        self.num_envs = ends[-1]
        super().__init__(
            ends[-1],
            unit_box(game_sets[0].pool.config.observation_size),
            spaces.Discrete(compiled.action_count),
        )
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._next_seed: int | None = None
        self._actions: Ints = np.empty(0, np.int64)
        self.seed(seed)

    def _save(self) -> Saved:
        games = [games.save() for games, _ in self.tables]
        progress = {"lengths": self._lengths, "seed": self._next_seed, "actions": self._actions}
        return {"games": games, **progress}

    def _restore(self, saved: Saved) -> None:
        GameVecEnv.__init__(self, [SingleSeatGames.restore(games) for games in saved["games"]])
        self._lengths[:], self._next_seed = saved["lengths"], saved["seed"]
        if saved["actions"] is not None:
            self._actions = np.array(saved["actions"])

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Seed the next `reset`. The seed is hashed, so that nearby ones share no deals."""
        self._next_seed = derive_seed(seed_bits(seed), "training deals")
        return [seed] * self.num_envs

    def set_opponents(self, opponents: Any, shares: Sequence[float] | None = None) -> None:
        """Change the opponents at once. With `shares`, each seat of each game draws one of them."""
        agents = make_opponents(opponents, self.game)
        for games, _ in self.tables:
            games.set_opponents(agents, shares)

    def action_masks(self) -> NDArray[np.int8]:
        """int8[num_envs, A]."""
        for games, _ in self.tables:
            games.pool.ready()
        return np.concatenate([games.masks() for games, _ in self.tables])

    def reset(self) -> NDArray[np.float32]:
        for games, envs in self.tables:
            seed = None if self._next_seed is None else (self._next_seed + envs.start) % 2**64
            games.reset(seed, self._options[0] or None)
        self._next_seed = None
        self._reset_options()
        self._lengths[:] = 0
        return self._observe()

    def step_async(self, actions: Any) -> None:
        self._actions = action_array(actions)
        if len(self._actions) != self.num_envs:
            raise IllegalActionError(f"Expected {self.num_envs} actions, not {len(self._actions)}.")

    def step_wait(self) -> VecEnvStepReturn:
        rewards, dones = np.zeros(self.num_envs, np.float32), np.zeros(self.num_envs, np.bool_)
        infos: Infos = [{} for _ in range(self.num_envs)]
        for games, envs in self.tables:
            games.pool.ready()
            rewards[envs] = self._play(games, envs, self._actions[envs])
            self._lengths[envs] += 1
            if (over := games.pool.over()).size:
                dones[envs][over] = True
                self._report_endings(games, over, envs.start, infos)
                games.restart(over)
        self._lengths[dones] = 0
        return self._observe(), rewards, dones, infos

    def _play(self, games: SingleSeatGames, envs: slice, actions: Ints) -> NDArray[np.float32]:
        return games.step(games.pool.all, actions)

    def _observe(self) -> NDArray[np.float32]:
        parts = [games.observe() for games, _ in self.tables]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _report_endings(self, games: SingleSeatGames, over: Ints, first: int, infos: Infos) -> None:
        endings = zip(
            (over + first).tolist(),
            games.observe(over),
            games.flags()[1][over].tolist(),
            games.returns[over, games.seats[over]].tolist(),
            self._lengths[over + first].tolist(),
            strict=True,
        )
        for index, observation, truncated, total, length in endings:
            infos[index] = {
                "terminal_observation": observation,
                "TimeLimit.truncated": truncated,
                "episode": {"r": total, "l": length},
            }

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **settings: Any
    ) -> list[Any]:
        result, envs = (
            getattr(self, method_name)(*arguments, **settings),
            self._env_indices(indices),
        )
        if method_name == "action_masks":
            return result[envs]  # type: ignore[no-any-return]
        return [result] * len(envs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(self._env_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(self._env_indices(indices)) != self.num_envs:
            raise AstrozooError("The columns share one environment: set_attr takes no indices.")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        # Endings carry `episode`, which is all that Stable-Baselines3 wants of a Monitor.
        return [wrapper_class.__name__ == "Monitor"] * len(self._env_indices(indices))

    def close(self) -> None:
        """There is nothing to release."""

    def _env_indices(self, indices: VecEnvIndices) -> list[int]:
        return list(self._get_indices(indices))


def make_vec_env(
    game: str, num_envs: int = 256, opponents: Any = None, seed: int | None = 0, **settings: Any
) -> GameVecEnv:
    """Games for MaskablePPO, by default against the scripted bot.

    Settings are those of the Gymnasium environment: the game's options, `seat`, `phases`,
    `autopilot`, `skip_forced`, `reward`, `on_illegal`, `max_steps` and `observation`.
    """
    return GameVecEnv(
        [make_single_seat_games(game, num_envs, opponents=opponents, **settings)], seed
    )
