"""One seat in each of many games, with the other seats played inside `step`."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core.game import Outcome
from ...envs.engine import (
    LEARNER,
    Autopilot,
    EnvConfig,
    GamePool,
    Policy,
    Runner,
    require_memory,
    restore_pool,
    save_pool,
    saved_config,
)
from ...envs.utils.errors import AstrozooError
from ...envs.utils.pickling import Saved
from ...envs.utils.text import find
from ...envs.utils.validation import Ints, action_array, seat_number, whole_number
from ..base import Agent
from ..kit import default_bot
from ..registry import make
from ..scripted import refuse_held_out

_MAX_REDEALS = 1000


class SingleSeatGames:
    """The games behind the Gymnasium, vector and Stable-Baselines3 environments.

    The learner's seat is drawn for each game unless `seat` is given. With `phases`, the learner
    decides in those phases only. `autopilot` makes its seat's other decisions, and the share
    `assist` of the learner's own. With `skip_forced`, it is not asked where only one action is
    legal.
    """

    def __init__(
        self,
        config: EnvConfig,
        count: int,
        opponents: Sequence[Policy],
        seat: int | str | None = None,
        phases: Iterable[Any] | None = None,
        autopilot: Policy | None = None,
        skip_forced: bool = False,
        assist: float = 0.0,
    ) -> None:
        count = whole_number(count, "The number of environments", 1)
        require_memory(config, count)
        self.pool = pool = GamePool(config, count)
        self._fixed_seat = None if seat is None else seat_number(seat, pool.players)
        self._phases = None if phases is None else phase_numbers(config, phases)
        self._pilot, self.assist = autopilot, _share(assist)
        self._skip_forced = bool(skip_forced)
        self.seats: Ints = np.zeros(count, np.int64)
        # Each seat's rewards over its whole game, and the opponent that plays it.
        self.returns = np.zeros((count, pool.players), np.float32)
        self._lineups = np.zeros((count, pool.players), np.int64)
        # The games whose opponents are still to be told how they ended.
        self._untold = np.zeros(count, np.bool_)
        # By game and seat, whether the learner's last action was illegal.
        self.illegal = np.zeros((count, pool.players), np.bool_)
        self.set_opponents(opponents)

    def save(self) -> Saved:
        """The settings, the opponents and the games, for a pickle."""
        return {
            "pool": save_pool(self.pool),
            "seat": self._fixed_seat,
            "phases": self._phases,
            "autopilot": self._pilot,
            "assist": self.assist,
            "skip_forced": self._skip_forced,
            "opponents": self._runner.agents,
            "bounds": self._bounds,
            "seats": self.seats,
            "returns": self.returns,
            "lineups": self._lineups,
            "untold": self._untold,
        }

    @classmethod
    def restore(cls, saved: Saved) -> "SingleSeatGames":
        """The reverse of `save`."""
        pool, opponents = saved["pool"], saved["opponents"]
        config = saved_config(pool)
        settings = {name: saved[name] for name in ("seat", "phases", "autopilot", "skip_forced")}
        games = cls(
            config, len(saved["seats"]), opponents[:1], assist=saved.get("assist", 0), **settings
        )
        restore_pool(games.pool, pool)
        if saved["bounds"] is None:  # as release 0.1.0 kept a list that sits in order
            games.set_opponents(opponents)
        else:
            games._seat(opponents, saved["bounds"])
        games.seats[:], games.returns[:] = saved["seats"], saved["returns"]
        games._lineups[:] = saved["lineups"]
        games._untold[:] = saved.get("untold", games.pool.started & (games.pool.outcomes == 0))
        return games

    def set_opponents(
        self,
        opponents: Sequence[Policy],
        shares: Sequence[float] | None = None,
        indices: Ints | None = None,
    ) -> None:
        """Change the opponents at once, in all games or at some env indices.

        They sit to the learner's left in order, the last filling the table. With `shares` they are
        a league instead, from which each seat of each game is drawn.
        """
        bounds = _cumulative_chances(len(opponents), shares, self.pool.players)
        if indices is None:
            self._seat(opponents, bounds)
            return
        agents, kept = [*self._runner.agents, *opponents], len(self._runner.agents)
        merged = np.pad(self._bounds, ((0, 0), (0, 0), (0, len(opponents))), mode="edge")
        merged[indices, :, :kept], merged[indices, :, kept:] = 0, bounds
        seated = np.flatnonzero(np.diff(merged, prepend=0).any(axis=(0, 1)))
        self._seat([agents[number] for number in seated], merged[..., seated])

    def _seat(self, opponents: Sequence[Policy], bounds: NDArray[np.float64]) -> None:
        # By env index and by places left of the learner, the opponents' cumulative chances.
        self._bounds = np.broadcast_to(bounds, (*self._lineups.shape, len(opponents)))
        self._runner = self._new_runner(opponents)
        self._assign(self.pool.all)

    def set_assist(self, assist: float) -> None:
        """Change the share of the learner's decisions that the autopilot makes."""
        self.assist = _share(assist)
        self._runner = self._new_runner(self._runner.agents)

    def _new_runner(self, opponents: Sequence[Policy]) -> Runner:
        autopilot = None
        if self._phases or self.assist or self._pilot:
            self._pilot = self._pilot or training_opponents(None, self.pool.compiled.game.NAME)[0]
            autopilot = Autopilot(self._pilot, self._phases, self.assist)
        return Runner(
            self.pool, opponents, self._lineups, autopilot=autopilot, skip_forced=self._skip_forced
        )

    def holders(self, indices: Ints) -> list[list[str]]:
        """The name of each seat's player in some games. The learner's is "self"."""
        names = [getattr(each, "name", type(each).__name__) for each in self._runner.agents]
        names.append("self")  # at the index `LEARNER`
        return [[names[holder] for holder in row] for row in self._lineups[indices].tolist()]

    def reset(self, seed: Any = None, options: Mapping[str, Any] | None = None) -> None:
        """Start all games, and play up to the learner's first decision in each."""
        self.end(self.pool.all)
        self.illegal.fill(False)
        self.pool.reset(seed, options)
        self._open(self.pool.all)

    def reset_some(self, indices: Ints, seed: Any = None) -> None:
        """Start the next episode in some games, or the first of their seeds. Positions are kept."""
        self.pool.ready()
        self.end(indices)
        self.illegal[indices] = False
        with self.pool.lock:
            if seed is not None:
                self.pool.reseed(indices, seed)
            self.pool.restart(indices)
        self._open(indices)

    def restart(self, indices: Ints) -> None:
        """Start the next episode in some games."""
        self.pool.restart(indices)
        self._open(indices)

    def end(self, indices: Ints) -> None:
        """Tell agents with memory that some games are over or given up, unless they know."""
        untold = indices[self._untold[indices]]
        self._untold[untold] = False
        self._runner.tell_results(untold, self.returns)

    def step(self, indices: Ints, actions: Any) -> NDArray[np.float32]:
        """Play the learner's action in some games, then the replies. Returns all games' rewards."""
        pool, chosen = self.pool, action_array(actions)
        illegal = pool.validate(indices, chosen)
        self.illegal.fill(False)
        self.illegal[illegal, pool.seats[illegal]] = True
        pool.move(indices, chosen)
        self._runner.play(indices)
        rewards = np.zeros(pool.count, np.float32)
        rewards[indices] = self._add_up(indices)[np.arange(len(indices)), self.seats[indices]]
        return rewards

    def observe(self, indices: Ints | None = None, seats: Ints | None = None) -> NDArray[Any]:
        """The learner's observation in every game, or that of the `seats` in some games."""
        pool, config = self.pool, self.pool.config
        games = pool if indices is None else pool.snapshot(indices)
        return games.observe(self.seats if seats is None else seats, config.full, config.narrow)

    def masks(self) -> NDArray[np.int8]:
        """The learner's masks. A finished game allows action 0, so that sampling is safe."""
        masks = self.pool.masks.copy()
        masks[self.pool.over(), 0] = 1
        return masks

    def flags(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which games are terminated, and which truncated."""
        return self.pool.outcomes == int(Outcome.ENDED), self.pool.outcomes == int(Outcome.CUT_OFF)

    def catch_up(self) -> None:
        """Play the other seats' moves in states that were changed from outside."""
        self._runner.play(self.pool.all)

    def _open(self, indices: Ints) -> None:
        """A game that ends before the learner's first decision is dealt again."""
        pool = self.pool
        for _ in range(_MAX_REDEALS):
            pool.take_rewards(indices)
            self.returns[indices], self._untold[indices] = 0, True
            drawn = (pool.infos["deal"][indices] >> 8) % pool.players
            self.seats[indices] = drawn if self._fixed_seat is None else self._fixed_seat
            self._assign(indices)
            self._runner.play(indices)
            indices = indices[pool.outcomes[indices] != 0]
            if not indices.size:
                return
            self._add_up(indices)
            pool.restart(indices)
        raise AstrozooError(
            f"{_MAX_REDEALS} games in a row ended before the learner's first decision. "
            "Check max_steps, phases, assist and the opponents."
        )

    def _assign(self, indices: Ints) -> None:
        players = np.arange(self.pool.players)
        offsets = (players - self.seats[indices, None]) % len(players)
        lineups = 0
        if len(self._runner.agents) > 1:
            draws = (self.pool.infos["deal"][indices, None] * (2 * players + 1) >> 40) % 2**24
            bounds = self._bounds[indices[:, None], offsets, :-1]
            lineups = (bounds < (draws[..., None] + 0.5) / 2**24).sum(axis=2)
        self._lineups[indices] = np.where(offsets == 0, LEARNER, lineups)

    def _add_up(self, indices: Ints) -> NDArray[np.float32]:
        """Take the rewards, add them to the returns, and tell agents with memory their results."""
        rewards = self.pool.take_rewards(indices)
        self.returns[indices] += rewards
        if (over := indices[self.pool.outcomes[indices] != 0]).size:
            # Where a game is over nobody is to act, so `decisions` shows it as the learner sees it.
            self.pool.select_seats(over, self.seats[over])
            self.end(over)
        return rewards


def _share(assist: Any) -> float:
    if isinstance(assist, bool) or not (isinstance(assist, Real) and 0 <= float(assist) < 1):
        raise AstrozooError(
            f"assist is the share of the learner's decisions that the autopilot makes, so it must "
            f"be at least 0 and less than 1, not {assist!r}."
        )
    return float(assist)


def _cumulative_chances(
    opponents: int, shares: Sequence[float] | None, players: int
) -> NDArray[np.float64]:
    """[players, opponents]: how the player is drawn that sits so many places to the left."""
    if shares is None:
        if not 1 <= opponents <= (rivals := max(players - 1, 1)):
            raise AstrozooError(f"Give 1 to {rivals} opponents, not {opponents}.")
        holders = np.minimum(np.arange(players), opponents) - 1
        return (np.arange(opponents) >= holders[:, None]).astype(np.float64)
    if not (len(shares) == opponents and min(shares, default=-1) >= 0 and 0 < sum(shares) < np.inf):
        raise AstrozooError(f"Give each opponent a share of at least 0, not {shares}.")
    return np.tile(np.cumsum(shares) / sum(shares), (players, 1))


def training_opponents(opponents: Any, game: str) -> list[Agent]:
    """Make one agent, a list of them, or for None the default bot. Held-out rivals are refused."""
    given = opponents if isinstance(opponents, list | tuple) else [opponents]
    made = [make(default_bot(game) if opponents is None else each, game) for each in given]
    for agent in made:
        refuse_held_out(agent)
    return made


def phase_numbers(config: EnvConfig, phases: Iterable[Any]) -> list[int]:
    """The numbers of some phases, given by name or number."""
    known = config.compiled.game.Phase.__members__
    given = [phases] if isinstance(phases, str | int) else list(phases)
    if not given:
        raise AstrozooError("phases is empty, so the learner would never decide.")
    return [
        int(known[find(phase, known, "phase")])
        if isinstance(phase, str)
        else whole_number(phase, "A phase", 0, len(known) - 1)
        for phase in given
    ]
