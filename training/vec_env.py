"""Stable-Baselines3's vector interface, natively batched: against opponents, or in self-play."""

import copy
import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..agents.single_seat import make_single_seat_games
from ..agents.single_seat.games import SingleSeatGames, training_opponents
from ..envs.adapters.base import RENDER_MODES, render_position
from ..envs.core.records import States
from ..envs.core.rng import derive_seed
from ..envs.engine import LEARNER
from ..envs.utils.errors import AstrozooError, IllegalActionError
from ..envs.utils.pickling import Picklable, Saved
from ..envs.utils.text import find, plain
from ..envs.utils.validation import Ints, action_array, passed_on, seed_bits, selected, whole_number

Infos = list[dict[str, Any]]
Floats = NDArray[np.float32]
Shaping = Callable[[States, States], ArrayLike]
SELF = "self"
_RENDER_FPS = 2


class GameVecEnv(Picklable, VecEnv):
    """Each env is one seat of one game, whose other seats are played inside `step`.

    Made by `make_vec_env`. When a game ends, its `info` holds Stable-Baselines3's
    `terminal_observation`, `TimeLimit.truncated` and `episode`, and:

    - `seat`: the learner's seat;
    - `opponents`: the names of the other players, leftwards from the learner;
    - `scores`: each seat's score;
    - `winners`: the seats that won.

    Args:
        game_sets: The games. Their envs follow one another, so that they can differ in options.
        seed, shaping, render_mode: As for `make_vec_env`.
    """

    _restored = ("tables", "_lengths", "_next_seed", "_actions")
    _games_class: ClassVar[type[SingleSeatGames]] = SingleSeatGames

    def __init__(
        self,
        game_sets: Sequence[SingleSeatGames],
        seed: int | None = None,
        shaping: Shaping | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not (shaping is None or callable(shaping)):
            raise AstrozooError(
                f"shaping must be a function (views_before, views_after), not {shaping!r}."
            )
        config = game_sets[0].pool.config
        self.game, self.shaping = config.compiled.game.NAME, shaping
        self.render_mode = render_mode and find(render_mode, RENDER_MODES, "render_mode")
        sizes = [games.pool.count * self._envs_per_game(games) for games in game_sets]
        ends = [0, *itertools.accumulate(sizes)]
        self.tables = list(zip(game_sets, map(slice, ends, ends[1:]), strict=True))
        self.num_envs = ends[-1]
        action_space: spaces.Discrete[np.int64] = spaces.Discrete(config.compiled.action_count)
        super().__init__(self.num_envs, config.observation_space(), action_space)
        self.metadata["render_fps"] = _RENDER_FPS  # type: ignore[assignment]
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._next_seed: int | None = None
        self._actions: Ints = np.empty(0, np.int64)
        self.seed(seed)

    def _save(self) -> Saved:
        games = [games.save() for games, _ in self.tables]
        progress = {"lengths": self._lengths, "seed": self._next_seed, "actions": self._actions}
        return {"games": games, **progress}

    def _restore(self, saved: Saved) -> None:
        GameVecEnv.__init__(self, [self._games_class.restore(games) for games in saved["games"]])
        self._lengths[:], self._next_seed = saved["lengths"], saved["seed"]
        if saved["actions"] is not None:
            self._actions = np.array(saved["actions"])

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Seed the next `reset`. The `seed` is hashed, so that nearby ones share no deals."""
        self._next_seed = derive_seed(seed_bits(seed), "training deals")
        return [seed] * self.num_envs

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Give `options` to the next `reset`. All envs draw from one set of `game_state`s."""
        if isinstance(options, list | tuple):
            starts = [(each or {}).get("game_state") for each in options]
            distinct = {None if each is None else np.asarray(each).tobytes() for each in starts}
            if len(options) != self.num_envs or len(distinct) > 1:
                raise AstrozooError(
                    f"The {self.num_envs} envs share their starting positions. Give set_options "
                    "one dict, whose game_state holds them all."
                )
            options = options[0]
        self._options = [copy.deepcopy(options or {})] * self.num_envs

    def set_opponents(
        self, opponents: Any, shares: Sequence[float] | None = None, indices: VecEnvIndices = None
    ) -> None:
        """Change the opponents at once, even in games that are in progress.

        Args:
            opponents: An agent, or a list that sits leftwards from the learner.
            shares: With these the list is a league, from which each seat of each game is drawn.
            indices: The envs to change, by default all.
        """
        if _is_self(opponents):
            raise AstrozooError(
                'Self-play needs an env of its own: make_vec_env(..., opponents="self"). To face '
                "the model in this one, give the model itself."
            )
        agents, chosen = training_opponents(opponents, self.game), self._env_indices(indices)
        for games, envs in self.tables:
            own = chosen[(chosen >= envs.start) & (chosen < envs.stop)] - envs.start
            games.set_opponents(agents, shares, None if indices is None else own)

    @property
    def assist(self) -> float:
        """The share of the learner's decisions that the autopilot makes."""
        return self.tables[0][0].assist

    def set_assist(self, assist: float) -> None:
        """Change `assist` for all envs, from each game's next decision on."""
        for games, _ in self.tables:
            games.set_assist(assist)

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions, as int8[num_envs, A]."""
        for games, _ in self.tables:
            games.pool.ready()
        return np.concatenate([games.masks() for games, _ in self.tables])

    def reset(self) -> Floats:
        """Start all games. Each of `reset_infos` holds the learner's `seat`."""
        if self.tables[0][0].pool.config.narrow:
            _refuse_normalizer()
        for games, envs in self.tables:
            seed = None if self._next_seed is None else (self._next_seed + envs.start) % 2**64
            games.reset(seed, self._options[0] or None)
            seats = self._learners(games, games.pool.all)[1]
            self.reset_infos[envs] = [{"seat": seat} for seat in seats.tolist()]
        self._next_seed = None
        self._reset_options()
        self._lengths[:] = 0
        return self._observe()

    def step_async(self, actions: Any) -> None:
        """Note the `actions`, one for each env, for `step_wait` to play."""
        self._actions = action_array(actions)
        if len(self._actions) != self.num_envs:
            raise IllegalActionError(f"Expected {self.num_envs} actions, not {len(self._actions)}.")

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions and the opponents. Returns observations, rewards, dones and infos."""
        rewards, dones = np.zeros(self.num_envs, np.float32), np.zeros(self.num_envs, np.bool_)
        infos: Infos = [{} for _ in range(self.num_envs)]
        before, after = [], []
        for games, envs in self.tables:
            games.pool.ready()
            before += [self._views(games)] if self.shaping else []
            rewards[envs] = self._play(games, self._actions[envs])
            after += [self._views(games)] if self.shaping else []
            self._lengths[envs] += 1
            if games.pool.config.substitutes:
                illegal = games.illegal[self._learners(games, games.pool.all)].tolist()
                infos[envs] = [{"substituted": each} for each in illegal]
            if (over := games.pool.over()).size:
                self._restart(games, over, envs.start, dones, infos)
        self._lengths[dones] = 0
        if self.shaping:
            rewards += _shaped_rewards(self.shaping, before, after)
        return self._observe(), rewards, dones, infos

    def _envs_per_game(self, games: SingleSeatGames) -> int:
        return 1

    def _learners(self, games: SingleSeatGames, indices: Ints) -> tuple[Ints, Ints]:
        """The game and the seat of each env in some games."""
        return indices, games.seats[indices]

    def _play(self, games: SingleSeatGames, actions: Ints) -> Floats:
        return games.step(games.pool.all, actions)

    def _observe(self) -> Floats:
        parts = [games.observe() for games, _ in self.tables]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _views(self, games: SingleSeatGames) -> States:
        rows, seats = self._learners(games, games.pool.all)
        return games.pool.snapshot(rows).views(seats, games.pool.config.full)

    def _restart(
        self, games: SingleSeatGames, over: Ints, first: int, dones: NDArray[np.bool_], infos: Infos
    ) -> None:
        """Report the endings of some games, whose envs begin at `first`, and deal new ones."""
        pool, width = games.pool, self._envs_per_game(games)
        rows, seats = self._learners(games, over)
        envs = first + (over[:, None] * width + np.arange(width)).reshape(-1)
        dones[envs] = True
        endings = zip(
            envs.tolist(),
            seats.tolist(),
            games.observe(rows, seats),
            games.flags()[1][rows].tolist(),
            games.returns[rows, seats].tolist(),
            self._lengths[envs].tolist(),
            games.holders(rows),
            pool.scores[rows].tolist(),
            pool.infos["winners"][rows].tolist(),
            strict=True,
        )
        for env, seat, observation, truncated, total, length, names, scores, won in endings:
            infos[env] |= {
                "terminal_observation": observation,
                "TimeLimit.truncated": truncated,
                "episode": {"r": total, "l": length},
                "seat": seat,
                "opponents": names[seat + 1 :] + names[:seat],
                "scores": scores,
                "winners": [each for each in range(len(scores)) if won >> each & 1],
            }
        games.restart(over)
        for env, seat in zip(envs.tolist(), self._learners(games, over)[1].tolist(), strict=True):
            self.reset_infos[env] = {"seat": seat}

    def get_images(self) -> list[Any]:
        """A picture of each env's game as its seat sees it, for `render` and `VecVideoRecorder`."""
        if self.render_mode != "rgb_array":
            raise AstrozooError('Pictures need make_vec_env(..., render_mode="rgb_array").')
        return list(self._render(self._env_indices(None)))

    def _render(self, indices: Ints) -> Iterator[Any]:
        if self.render_mode is None:
            raise AstrozooError("render needs a render_mode, given to make_vec_env.")
        for index in indices.tolist():
            games, envs = next(table for table in self.tables if index < table[1].stop)
            pool, own = games.pool, index - envs.start
            pool.ready()
            row, seat = (int(each[own]) for each in self._learners(games, pool.all))
            yield render_position(pool.compiled.game, pool.position(row), seat, self.render_mode)

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **settings: Any
    ) -> list[Any]:
        """Call a method of the envs.

        Args:
            method_name, *arguments, **settings: The method, and what to give it.
            indices: Some of the envs. Only `action_masks`, `set_opponents` and `render` take them.
        """
        chosen, method = self._env_indices(indices), getattr(self, method_name)
        if method_name == "action_masks":
            return method(*arguments, **settings)[chosen]  # type: ignore[no-any-return]
        if method_name == "render":
            return list(self._render(chosen, *arguments, **settings))
        if method_name == "set_opponents" and indices is not None:
            settings["indices"] = chosen
        else:
            self._require_all(chosen, method_name)
        return [method(*arguments, **settings)] * len(chosen)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The attribute `attr_name`, which all envs share, once for each of `indices`."""
        return [getattr(self, attr_name)] * len(self._env_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute, such as `shaping`, for all envs.

        Args:
            attr_name, value: The attribute and its new value.
            indices: Refused, unless they name all envs.
        """
        self._require_all(self._env_indices(indices), "set_attr")
        if attr_name == "opponents":
            raise AstrozooError('To change the opponents, call env_method("set_opponents", ...).')
        if attr_name == "assist":
            self.set_assist(value)
            return
        fixed = inspect.signature(make_vec_env).parameters.keys() - {"shaping", "render_mode"}
        if plain(attr_name) in {*fixed, *self.tables[0][0].pool.config.settings()}:
            raise AstrozooError(
                f"{attr_name} is fixed once an env is made. Give it to make_vec_env."
            )
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        """True only for `Monitor`: endings carry `episode`, which is all that is wanted of one.

        Args:
            wrapper_class, indices: The wrapper, and the envs to answer for.
        """
        return [wrapper_class.__name__ == "Monitor"] * len(self._env_indices(indices))

    def close(self) -> None:
        """Tell opponents with memory that the games in progress are given up."""
        for games, _ in self.tables:
            games.end(games.pool.all)

    def _env_indices(self, indices: VecEnvIndices) -> Ints:
        given: Any = list(indices) if isinstance(indices, Iterable) else indices
        try:
            return selected(slice(None) if given is None else given, self.num_envs)
        except IndexError:
            raise AstrozooError(
                f"indices must be integers from 0 to {self.num_envs - 1}, not {indices!r}."
            ) from None

    def _require_all(self, indices: Ints, what: str) -> None:
        if len(np.unique(indices)) != self.num_envs:
            raise AstrozooError(f"All the envs are one object here, so {what} takes no indices.")


class _AllSeatsGames(SingleSeatGames):
    """Games in which the learner holds every seat."""

    def _assign(self, indices: Ints) -> None:
        self._lineups[indices] = LEARNER


class SelfPlayVecEnv(GameVecEnv):
    """Each game has an env for every seat: env `i` is seat `i % players` of game `i // players`.

    Stable-Baselines3 takes an env's steps for one player's trajectory, and steps all envs together.
    So a seat that is not to act waits: its mask allows only action 0, which does nothing and gives
    the policy no gradient. Every seat gets its own rewards, and all end together.
    """

    _games_class = _AllSeatsGames

    def set_opponents(
        self, opponents: Any, shares: Sequence[float] | None = None, indices: VecEnvIndices = None
    ) -> None:
        """Refused, since the learner holds every seat."""
        raise AstrozooError("In self-play the learner holds every seat, so there are no opponents.")

    def action_masks(self) -> NDArray[np.int8]:
        pool = self.tables[0][0].pool
        pool.ready()
        masks = np.zeros((pool.count, pool.players, pool.compiled.action_count), np.int8)
        masks[:, :, 0] = 1
        masks[pool.all, pool.seats] = pool.masks
        return masks.reshape(self.num_envs, -1)

    def _envs_per_game(self, games: SingleSeatGames) -> int:
        return games.pool.players

    def _learners(self, games: SingleSeatGames, indices: Ints) -> tuple[Ints, Ints]:
        players = games.pool.players
        return indices.repeat(players), np.tile(np.arange(players), len(indices))

    def _play(self, games: SingleSeatGames, actions: Ints) -> Floats:
        pool, before = games.pool, games.returns.copy()
        games.step(pool.all, actions.reshape(pool.count, -1)[pool.all, pool.seats])
        rewards: Floats = games.returns - before
        return rewards.reshape(-1)

    def _observe(self) -> Floats:
        games = self.tables[0][0]
        return games.observe(*self._learners(games, games.pool.all))


def make_vec_env(
    game: str,
    num_envs: int = 256,
    opponents: Any = None,
    seed: int | None = 0,
    *,
    task: str | None = None,
    assist: float = 0.0,
    shaping: Shaping | None = None,
    render_mode: str | None = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    skip_forced: bool = False,
    narrow: bool = False,
    observation: str = "default",
    reward: str | None = None,
    on_illegal: str = "raise",
    max_steps: int | None = None,
    checked: bool = False,
    **options: Any,
) -> GameVecEnv:
    """Make a vector env for MaskablePPO, whose games all step in one compiled call.

    Args:
        game: The game's name.
        num_envs: The number of envs. Each is one seat of one game.
        opponents: An agent, or a list that sits leftwards from the learner, by default the
            scripted bot. "self" gives every seat an env, so that all train the one policy.
        seed: Seeds the deals, unless the model has a `seed` of its own.
        task: One of `envs.spec(game).tasks`.
        assist: The share of the learner's decisions, picked at random, that the autopilot makes.
            `AssistSchedule` lowers it during a run.
        shaping: A function `(views_before, views_after) -> float[num_envs]`, whose result is added
            to each step's rewards. It gets each learner's view by field name. Where a game ends,
            `views_after` shows its last position.
        render_mode: "rgb_array" (which `VecVideoRecorder` needs), "human", "ansi" or "svg".
        seat: The learner's seat. By default it is drawn for each game.
        phases: The phases in which the learner decides. By default it decides in all.
        autopilot: The agent that plays the learner's other phases, by default the scripted bot.
        skip_forced: Whether to play for the learner where only one action is legal.
        narrow: As for `envs.make_batch`. The policy should then apply `spec.observation_scale`.
            A `VecNormalize` of these observations is refused.
        reward: As for `envs.make`. The default is "progress" in a task, and otherwise "win".
        observation, on_illegal, max_steps, checked, **options: As for `envs.make`.
    """
    settings = options | passed_on(
        locals(), "game", "num_envs", "opponents", "seed", "shaping", "render_mode", "options"
    )
    if not _is_self(opponents):
        games = make_single_seat_games(game, num_envs, opponents=opponents, **settings)
        return GameVecEnv([games], seed, shaping, render_mode)
    players = make_single_seat_games(game, 1, **settings).pool.players
    count, spare = divmod(whole_number(num_envs, "num_envs", 1), players)
    if spare:
        raise AstrozooError(
            f"In self-play each game has an env for each of its {players} seats, so num_envs must "
            f"be a multiple of {players}, such as {(count + 1) * players}, not {num_envs}."
        )
    if seat is not None:
        raise AstrozooError("In self-play the learner holds every seat. Leave out seat.")
    # The random bot is never seated, but its compiled loop makes the forced moves.
    games = make_single_seat_games(game, count, _AllSeatsGames, opponents="random", **settings)
    return SelfPlayVecEnv([games], seed, shaping, render_mode)


def _refuse_normalizer() -> None:
    """Refuse to be reset by a `VecNormalize`, whose fractions would go into an integer buffer.

    It keeps its env's observation space, and never tells the env that it is there.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        caller = frame.f_locals.get("self") if frame.f_code.co_name == "reset" else None
        if isinstance(caller, VecNormalize) and caller.norm_obs:
            raise AstrozooError(
                "Under VecNormalize, Stable-Baselines3 would cut narrow observations to whole "
                "numbers once they are normalised. Leave out narrow=True, or give norm_obs=False."
            )


def _is_self(opponents: Any) -> bool:
    return isinstance(opponents, str) and plain(opponents) == SELF


def _shaped_rewards(shaping: Shaping, before: list[States], after: list[States]) -> Floats:
    views = [np.concatenate(parts).view(np.recarray) for parts in (before, after)]
    rewards, count = np.asarray(shaping(*views)), len(views[0])
    if rewards.shape != (count,) or rewards.dtype.kind not in "biuf":
        raise AstrozooError(
            f"shaping must return a number for each of the {count} envs, not {rewards.dtype} "
            f"values of shape {rewards.shape}."
        )
    if not np.isfinite(rewards).all():
        raise AstrozooError("shaping returned a reward that is NaN or infinite.")
    return rewards.astype(np.float32)
