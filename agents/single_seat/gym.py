"""Gymnasium's interfaces: one seat against opponents, in one game or in a batch of them."""

import secrets
import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ...envs.adapters.base import RENDER_MODES, SingleGameEnv, render_position
from ...envs.utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ...envs.utils.pickling import Picklable, Saved
from ...envs.utils.text import find, plain
from ...envs.utils.validation import action_array, as_integer, one_action, whole_number
from .games import SingleSeatGames, training_opponents

Observation = NDArray[np.float32]
# The render modes that return a frame. "human" prints it instead.
_FRAME_MODES = RENDER_MODES[1:]


class _AgainstAgents:
    """What can be changed in both environments while they are played."""

    _games: SingleSeatGames

    def set_opponents(self, opponents: Any, shares: list[float] | None = None) -> None:
        """Change the opponents at once, even in a game that is in progress.

        Args:
            opponents: An agent, or a list that sits leftwards from the learner.
            shares: With these the list is a league, from which each seat of each game is drawn.
        """
        game = self._games.pool.compiled.game.NAME
        self._games.set_opponents(training_opponents(opponents, game), shares)

    @property
    def assist(self) -> float:
        """The share of the learner's decisions that the autopilot makes."""
        return self._games.assist

    def set_assist(self, assist: float) -> None:
        """Change `assist`, from the next decision on."""
        self._games.set_assist(assist)


class SingleSeatEnv(_AgainstAgents, SingleGameEnv, gymnasium.Env[Observation, Any]):
    """A Gymnasium environment of one seat. Made by `gymnasium.make("astrozoo/GAME-v0")`."""

    _restored = (*SingleGameEnv._restored, "_games")

    def __init__(self, games: SingleSeatGames, render_mode: str | None = None) -> None:
        SingleGameEnv.__init__(self, games.pool, render_mode)
        self._games = games
        self.observation_space = games.pool.config.observation_space()
        self.action_space = spaces.Discrete(self._compiled.action_count)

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
        """Start a game, and play the opponents up to the learner's first decision.

        Args:
            seed, options: As for `AECGame.reset`.

        Returns:
            The observation, and an info with `action_mask` and `seat`.
        """
        gymnasium.Env.reset(self, seed=_reset(self, self._games, seed, options))
        return self._shown()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play the learner's `action`, and then the opponents up to its next decision."""
        self._ready()
        if self._pool.over().size:
            raise ResetNeededError("The game is over. Call reset().")
        chosen = [one_action(action, self._compiled.action_count)]
        reward = float(self._games.step(self._pool.all, chosen)[0])
        terminated, truncated = self._games.flags()
        observation, info = self._shown()
        return observation, reward, bool(terminated[0]), bool(truncated[0]), info

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions, under the name that MaskablePPO looks for."""
        self._ready()
        mask: NDArray[np.int8] = self._games.masks()[0]
        return mask

    def close(self) -> None:
        """Tell opponents with memory that the game in progress is given up."""
        self._games.end(self._pool.all)

    def _shown(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "seat": self.seat}
        if self._pool.config.substitutes:
            info["substituted"] = bool(self._games.illegal.any())
        return self._games.observe()[0], info

    def _after_edit(self) -> None:
        self._games.catch_up()

    def _render_viewer(self) -> int:
        return self.seat


def _reset(env: Any, games: SingleSeatGames, seed: Any, options: Any) -> int | None:
    """Reset all games, in step with the env's `np_random`. Returns the seed that it should take."""
    started = games.pool.started
    if seed is None and env._np_random_seed == -1:  # the user has assigned a generator
        drawn = int(env.np_random.integers(2**63))
        if started and not options:
            games.reset_some(games.pool.all, drawn)
        else:
            games.reset(drawn, options)
        return None
    if seed is None and not started:
        seed = secrets.randbits(63)  # so that `np_random_seed` can repeat the game
    games.reset(seed, options)
    return as_integer(seed)


def split_render_mode(mode: Any) -> tuple[Any, bool]:
    """The mode without Gymnasium's suffix "_list", and whether it had that."""
    if isinstance(mode, str) and plain(mode).endswith("_list"):
        return find(plain(mode).removesuffix("_list"), _FRAME_MODES, "render_mode"), True
    return mode, False


Array = NDArray[Any]
_METHODS = ("action_masks", "render", "set_assist", "set_opponents")
_AUTORESET_MODES = {mode.name.lower(): mode for mode in AutoresetMode}


class VectorGame(_AgainstAgents, Picklable, VectorEnv[Array, Array, Array]):
    """A batched Gymnasium vector env. Made by `gymnasium.make_vec("astrozoo/GAME-v0", n)`."""

    _restored = ("_games", "_pool", "_elapsed", "_frames")

    def __init__(
        self,
        games: SingleSeatGames,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        self._games, self._pool = games, games.pool
        self.num_envs = self._pool.count
        mode, collects = split_render_mode(render_mode)
        self.render_mode = mode and find(mode, _FRAME_MODES, "render_mode") + "_list" * collects
        self.max_episode_steps = None
        if max_episode_steps is not None and as_integer(max_episode_steps) != -1:
            self.max_episode_steps = whole_number(max_episode_steps, "max_episode_steps", 1)
        # Each game's steps by the learner, and in a "_list" mode its frames since the last render.
        self._elapsed = np.zeros(self.num_envs, np.int64)
        self._frames: list[list[Any]] = [[] for _ in range(self.num_envs)]
        self.metadata = {
            "autoreset_mode": _autoreset_mode(autoreset_mode),
            "render_modes": [each + suffix for suffix in ("", "_list") for each in _FRAME_MODES],
            "render_fps": 2,
        }
        self.single_observation_space = self._pool.config.observation_space()
        self.single_action_space = spaces.Discrete(self._pool.compiled.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _save(self) -> Saved:
        return self._games.save() | {"elapsed": self._elapsed, "frames": self._frames}

    def _restore(self, saved: Saved) -> None:
        VectorGame.__init__(self, SingleSeatGames.restore(saved))
        self._elapsed[:], self._frames = saved.get("elapsed", 0), saved.get("frames", self._frames)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start new games.

        Args:
            seed: Game i gets `seed + i`, or its own seed from a list.
            options: `{"reset_mask": done}` resets only the games that this boolean array marks.
                `{"game_state": states}` starts games from those positions.
        """
        games, marked = self._games, np.ones(self.num_envs, np.bool_)
        if isinstance(options, Mapping) and "reset_mask" in options:
            marked = _reset_mask(options["reset_mask"], self.num_envs)
        if marked.all():
            super().reset(seed=_reset(self, games, seed, options))
        elif "game_state" in (options or {}) or (seed is not None and self._pool.has_positions):
            raise AstrozooError(
                "All games share their starting positions, so a reset of only some cannot give "
                "game_state, or drop the positions by giving a seed."
            )
        else:
            games.reset_some(np.flatnonzero(marked), seed)
        self._elapsed[marked] = 0
        self._collect_frames(marked)
        return games.observe(), self._infos(marked)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play `actions`, one for each game, and the opponents up to the next decisions."""
        games, mode = self._games, self.metadata["autoreset_mode"]
        self._pool.ready()
        chosen = action_array(actions)
        if len(chosen) != self.num_envs:
            raise IllegalActionError(f"Expected {self.num_envs} actions, not {len(chosen)}.")
        # In next-step mode a game that was done starts again now, and its action is ignored.
        done = self._out_of_time(self._pool.outcomes != 0)
        if mode is AutoresetMode.DISABLED and done.any():
            raise ResetNeededError(
                f"Game {done.argmax()} is over, and autoreset is disabled. "
                'Call reset(options={"reset_mask": terminated | truncated}).'
            )
        playing = (~done).nonzero()[0]
        rewards = games.step(playing, chosen[playing])
        self._elapsed += 1
        self._restart(done)
        terminated, truncated = self._flags()
        if self.max_episode_steps:
            games.end(truncated.nonzero()[0])
        final = {}
        if mode is AutoresetMode.SAME_STEP and (done := terminated | truncated).any():
            final = self._final_infos(done.copy())
            self._restart(done)
        self._collect_frames(done, stepped=True)
        return games.observe(), rewards, terminated, truncated, self._infos() | final

    def _flags(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        terminated, truncated = self._games.flags()
        return terminated, self._out_of_time(truncated)

    def _out_of_time(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The flags, with those of the games at `max_episode_steps` set too."""
        if self.max_episode_steps:
            flags |= self._elapsed >= self.max_episode_steps
        return flags

    def _restart(self, done: NDArray[np.bool_]) -> None:
        if (indices := done.nonzero()[0]).size:
            self._games.restart(indices)
            self._elapsed[indices] = 0

    def action_masks(self) -> NDArray[np.int8]:
        """int8[num_envs, A], as in `info["action_mask"]`."""
        self._pool.ready()
        return self._games.masks()

    def call(self, name: str, *arguments: Any, **settings: Any) -> tuple[Any, ...]:
        """Call a method or read an attribute of every game, as Gymnasium's `SyncVectorEnv` does.

        Args:
            name: "action_masks", "render", "seat", "set_assist", "set_opponents", or one of the
                attributes that all games share, such as "options" and "action_space".
            *arguments, **settings: What to give a method.
        """
        shared = {
            "options": self._pool.config.options,
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            **{each: getattr(self, each) for each in ("assist", "metadata", "render_mode", "spec")},
        }
        name = find(name, [*_METHODS, "seat", *shared], "member of a vector env's games")
        if name in _METHODS:
            results = getattr(self, name)(*arguments, **settings)
            return (None,) * self.num_envs if results is None else tuple(results)
        if arguments or settings:
            raise AstrozooError(f"{name} is no method, so it takes no arguments.")
        if name == "seat":
            return tuple(self._games.seats.tolist())
        return (shared[name],) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The attribute `name` of every game. See `call`."""
        return self.call(name)

    def close_extras(self, **settings: Any) -> None:
        """Tell opponents with memory that the games in progress are given up.

        Args:
            **settings: Those of `close`, which Gymnasium passes on.
        """
        self._games.end(self._pool.all)

    def render(self) -> tuple[Any, ...] | None:
        """Each game as its learner sees it; in a "_list" mode, its frames since the last call."""
        self._pool.ready()
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode, given to make_vec().", stacklevel=2)
            return None
        if not self.render_mode.endswith("_list"):
            return tuple(map(self._frame, range(self.num_envs)))
        frames, self._frames = self._frames, [[] for _ in self._frames]
        return tuple(frames)

    def _frame(self, index: int) -> Any:
        game, seat = self._pool.compiled.game, int(self._games.seats[index])
        mode = str(self.render_mode).removesuffix("_list")
        return render_position(game, self._pool.position(index), seat, mode)

    def _collect_frames(self, restarted: NDArray[np.bool_], stepped: bool = False) -> None:
        if self.render_mode and self.render_mode.endswith("_list"):
            for index in np.flatnonzero(restarted | stepped).tolist():
                earlier = [] if restarted[index] else self._frames[index]
                self._frames[index] = [*earlier, self._frame(index)]

    def _infos(self, present: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        present = np.ones(self.num_envs, np.bool_) if present is None else present
        infos: dict[str, Any] = {
            "action_mask": self._games.masks(),
            "seat": self._games.seats.copy(),
        }
        if self._pool.config.substitutes:
            infos["substituted"] = self._games.illegal.any(axis=1)
        return infos | {f"_{key}": present.copy() for key in infos}

    def _final_infos(self, over: NDArray[np.bool_]) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        observations[over] = np.fromiter(self._games.observe()[over], object)
        return {
            "final_obs": observations,
            "_final_obs": over,
            "final_info": self._infos(over),
            "_final_info": over.copy(),
        }


def _reset_mask(given: Any, count: int) -> NDArray[np.bool_]:
    mask = np.asarray(given)
    if mask.dtype != np.bool_ or mask.shape != (count,) or not mask.any():
        raise AstrozooError(
            f"reset_mask must be {count} booleans, of which at least one is true, not {given!r}."
        )
    return mask


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    if isinstance(mode, AutoresetMode):
        mode = mode.name
    spelt = {known.value.lower(): name for name, known in _AUTORESET_MODES.items()}
    name = find(spelt.get(str(mode).lower(), mode), _AUTORESET_MODES, "autoreset_mode")
    return _AUTORESET_MODES[name]
