"""PettingZoo's AEC interface. It checks its own input, so it needs none of the usual wrappers."""

import copy
import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pettingzoo import AECEnv

from ..core.game import MAX_ACTIONS, Outcome
from ..core.records import States
from ..core.rng import seed_streams
from ..engine import ILLEGAL, OVER, PAID, SEAT, TRY, Trajectory, pack_replay, record_game
from ..utils.errors import AstrozooError, IllegalActionError, ResetNeededError
from ..utils.files import make_folder, new_file, write_whole
from ..utils.pickling import Saved
from ..utils.validation import one_action, seed_bits
from .base import MultiAgentEnv, Observation

_PLAYING, _ENDED, _CUT_OFF = map(int, Outcome)
_INT64 = np.int64


@dataclass(frozen=True)
class _Turns:
    """The agents to act, one after another. A generator costs less than PettingZoo's iterator."""

    env: "AECGame"
    most: int

    def __iter__(self) -> Iterator[str]:
        env = self.env
        for _ in itertools.repeat(None, int(min(self.most, sys.maxsize))):
            if not env.agents:
                return
            if env._pool.unsettled:
                env._ready()
            yield env._selected


class AECGame(MultiAgentEnv, AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    """A PettingZoo AEC environment of one game, whose seats act in turn. Made by `envs.make`.

    An `agent` is a seat's name, such as "player_0", or its number.
    """

    _restored = (*MultiAgentEnv._restored, "_record", "_selected", "_over", "_paid", "_reselected")

    def __init__(self, game: str, record: str | Path | None = None, **settings: Any) -> None:
        super().__init__(game, **settings)
        self._record = None if record is None else make_folder(record, "record")
        self._selected = self._names[0]
        self._over = self._paid = False
        self._reselected = False  # whether `agent_selection` was ever assigned
        self.agents: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the folder of replays, which a search's copies would fill with their games."""
        return super().__getstate__() | {"_record": None}

    def _save(self) -> Saved:
        return super()._save() | {"agent_selection": self._selected}

    def _restore(self, saved: Saved) -> None:
        AECGame.__init__(self, **saved["pool"]["settings"])
        super()._restore(saved)
        self._selected, self._over = saved["agent_selection"], bool(self._pool.over().size)
        self._reselected = True
        self._paid = True  # so that the next step replaces any rewards on show

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game.

        Args:
            seed: An integer from 0 to 2**64. Without one, the last seed's next episode is played.
            options: `{"game_state": states}` starts from one of those positions.
        """
        self._reset_pool(seed, options)
        self._seat_everyone()
        if self.render_mode == "human":
            self.render()

    def _seat_everyone(self) -> None:
        self.agents = list(self._names)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: self._info() for agent in self.agents}
        self._publish_outcome()

    def _publish_outcome(self) -> None:
        outcome = self._pool.outcomes.item(0)
        self._over, self._selected = outcome != _PLAYING, self._names[self._pool.seats.item(0)]
        self.terminations = dict.fromkeys(self.agents, outcome == _ENDED)
        self.truncations = dict.fromkeys(self.agents, outcome == _CUT_OFF)

    def _after_edit(self) -> None:
        if self._over:
            self._seat_everyone()
        else:
            self._publish_outcome()

    @property
    def agent_selection(self) -> str:
        """The name of the seat that is to act."""
        if self._pool.unsettled:
            self._ready()
        return self._selected

    @agent_selection.setter
    def agent_selection(self, agent: str) -> None:
        self._selected, self._reselected = agent, True

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        """Yield the seat to act until all have left the game, at most `max_iter` times."""
        self._ready()
        return _Turns(self, max_iter)

    def observe(self, agent: str) -> Observation:
        """A seat's observation, and its mask, which is all zeros unless it is to act."""
        pool = self._pool
        if pool.unsettled:
            self._ready()
        seat = self._seats.get(agent) if type(agent) is str else None
        if seat is None:
            seat = self._seat(agent)
        observation, is_to_act = self._one.observe(seat)
        mask = self._one.mask.copy() if is_to_act else np.zeros(len(self._one.mask), np.int8)
        return {"observation": observation, "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward, termination, truncation and info.

        The reward is its sum since that agent acted. Without `observe` the observation is None.
        """
        pool = self._pool
        if pool.unsettled:
            self._ready()
        agent = self._selected
        if not observe:
            seen = None
        elif (seat := pool.shown) >= 0 and agent is self._names[seat]:
            seen = {
                "observation": self._one.observation.copy(),
                "action_mask": self._one.mask.copy(),
            }
        else:
            seen = self.observe(agent)
        return (
            seen,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def step(self, action: int | None) -> None:
        """Play the selected agent's `action`. Once the game is over, each agent steps None."""
        pool = self._pool
        if pool.unsettled:
            self._ready()
        if self._over:
            self._retire(action)
            return
        # The kernel checks the range of the usual type, which it can take as it is.
        number: Any = action
        if type(number) is not _INT64 and not (type(number) is int and 0 <= number < MAX_ACTIONS):
            number = one_action(action, self._compiled.action_count)
        if self._reselected and self._selected != self._names[pool.seats.item(0)]:
            raise AstrozooError(
                f"agent_selection was set to {self._selected!r}, but the rules choose who acts. "
                f"Set it back to {self._names[pool.seats.item(0)]!r}."
            )
        news = self._one.act(TRY, number)
        if self._substitutes:
            self.infos[self._selected] = self._info(news == ILLEGAL)
        if news == ILLEGAL:
            number = one_action(action, self._compiled.action_count)
            pool.report_illegal(self._selected, self._one.mask, [0], [number])
            news = self._one.move(pool.seats.item(0), number)
        self._cumulative_rewards[self._selected] = 0.0
        if self._paid or news & PAID:
            self._pay()
        self._selected = self._names[news & SEAT]
        if news & OVER:
            self._publish_outcome()
            if self._record:
                record_game(pool, self._record)
        if self.render_mode == "human":
            self.render()

    def _pay(self) -> None:
        self.rewards = dict(zip(self._names, self._pool.take_rewards(0).tolist(), strict=True))
        self._paid = any(self.rewards.values())
        for agent, reward in self.rewards.items():
            self._cumulative_rewards[agent] += reward

    def _retire(self, action: int | None) -> None:
        if not self.agents:
            raise ResetNeededError("The game is over and every agent has left. Call reset().")
        if action is not None:
            raise IllegalActionError(
                f"The game is over, so {self._selected} must step None, not {action!r}."
            )
        leaving = self._selected
        self.agents = self.agents.copy()
        self.agents.remove(leaving)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        del self.terminations[leaving], self.truncations[leaving], self.infos[leaving]
        del self._cumulative_rewards[leaving]
        self._selected = self.agents[0] if self.agents else leaving

    def save_replay(
        self, path: str | Path, agents: Sequence[str] | None = None, *, overwrite: bool = False
    ) -> None:
        """Write the game so far, for `arena.load_replay`.

        Args:
            path: The file to write.
            agents: A name for the player of each seat.
            overwrite: Whether to replace a file that is there.
        """
        self._ready()
        replay = pack_replay(self._pool, 0, agents)
        write_whole(new_file(path, overwrite), replay)

    def resample(self, agent: str, seed: int | None = None) -> Self:
        """A new env that this seat cannot tell from the real one. A plain copy knows the dice.

        It fits the seat's whole history. Of the other seats' histories it keeps the public part.

        Args:
            agent: The seat whose knowledge is kept.
            seed: The same seed and the same knowledge give the same env.
        """
        history, seat = self._history(), self._seat(agent)
        world = self._pool.resample(np.array([seat]), seed_bits(seed), 1)
        history.recall(seat, world)
        twin = copy.deepcopy(self)
        twin._go_on_from(world, [each.witnessed_by(seat) for each in history.trajectories])
        return twin

    def _go_on_from(self, state: States, earlier: Sequence[Trajectory]) -> None:
        self._earlier = tuple(earlier)
        self._pool.load(state, self._pool.all, keep_endings=True)
        if not self._over:
            self._publish_outcome()


def redraw_luck(env: AECGame, key: int) -> None:
    """Give an env the dice that `key` decides. It keeps its past and its secrets."""
    trajectories, state = env._history().trajectories, env._pool.states.copy()
    position: Any = env._compiled.game.State.over(state)
    seed_streams(position.luck, key)
    env._go_on_from(state, trajectories)
