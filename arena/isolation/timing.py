"""Holds an agent to `move_seconds`, in the process where it runs."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...agents import Agent
from ...agents.registry import warm_up_pool
from ...agents.text import TextAgent
from ...agents.user.calls import MoveTimeoutError, call_in_thread
from ...agents.user.wrappers import FunctionAgent, ObjectAgent, runs_user_code
from ...envs.engine import Decisions, EnvConfig
from ...envs.utils.answers import Answer, answers, attempt, checked_act
from ...envs.utils.errors import AstrozooError


class TimedAgent:
    """An agent with a clock, as a `Runner` takes it.

    Args:
        agent: Who plays.
        seconds: The limit for one decision, or None.
        limit: `limit(seconds, function, *arguments)` makes a call, and stops one that overruns.
    """

    def __init__(
        self, agent: Agent, seconds: float | None, limit: Callable[..., Any] = call_in_thread
    ) -> None:
        self.agent, self.remembers = agent, agent.remembers
        # What a text agent has used here. The agent itself may also play for another entrant.
        self.usage: Counter[str] = Counter()
        self._seconds, self._limit = seconds, limit
        self._is_slow = False
        self._policy: Any = agent.player if isinstance(agent, ObjectAgent) else agent
        self.has_probabilities = callable(getattr(self._policy, "probabilities", None))
        # At temperature 0 it plays the likeliest action of them, and draws nothing.
        self.is_greedy = self.has_probabilities and getattr(self._policy, "temperature", 1) == 0

    @property
    def one_at_a_time(self) -> bool:
        """Whether each call is about one decision."""
        if isinstance(self.agent, TextAgent):
            return False
        is_timed = self._seconds is not None and runs_user_code(self.agent)
        return is_timed or isinstance(self.agent, FunctionAgent)

    @property
    def concurrency(self) -> int:
        """How many games a text agent asks about at once, or 0 for another agent."""
        return self.agent.concurrency if isinstance(self.agent, TextAgent) else 0

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        agent, seconds = self.agent, self._seconds
        if isinstance(agent, TextAgent):
            yield from self._ask_text(agent, decisions)
        elif seconds is None:
            yield from answers(agent, decisions)
        elif not runs_user_code(agent):
            yield from self._ask_built_in(decisions, seconds)
        else:
            for row in range(len(decisions)):
                if isinstance(agent, FunctionAgent):
                    answer = attempt(self._limit, seconds, agent.act_in, decisions, row)
                else:
                    answer = attempt(self._limit, seconds, checked_act, agent, decisions[row])
                yield slice(row, row + 1), answer

    def end(self, game_id: int, seat: int, reward: float) -> None:
        if self._seconds is None:
            self.agent.end(game_id, seat, reward)
        else:
            self._limit(self._seconds, self.agent.end, game_id, seat, reward)

    def probabilities(self, decisions: Decisions) -> NDArray[np.float32] | None:
        """The distribution from which the agent draws each action, or None if it does not say."""
        if not self.has_probabilities:
            return None
        shape = decisions.action_mask.shape
        chances = np.array(self._policy.probabilities(decisions), np.float32)
        if chances.shape != shape:
            raise AstrozooError(
                f"{self.agent.name}.probabilities gave the shape {chances.shape}, not {shape}."
            )
        return chances

    def _ask_text(self, agent: TextAgent, decisions: Decisions) -> Iterator[Answer]:
        counted = agent.usage.copy()
        for answer in agent.act_each(decisions, self._seconds):
            self.usage += agent.usage - counted
            counted = agent.usage.copy()
            yield answer

    def _ask_built_in(self, decisions: Decisions, seconds: float) -> Iterator[Answer]:
        """These always end and have no memory, so a batch that overruns can be asked again."""
        if not self._is_slow:
            answer = attempt(_measured, seconds, self.agent, decisions)
            self._is_slow = isinstance(answer, MoveTimeoutError)
            if not self._is_slow:
                yield slice(0, len(decisions)), answer
                return
        for row in range(len(decisions)):
            yield slice(row, row + 1), attempt(_measured, seconds, self.agent, decisions[row])


def _measured(seconds: float, agent: Agent, decisions: Decisions) -> Any:
    started, actions = time.monotonic(), checked_act(agent, decisions)
    if time.monotonic() - started > seconds:
        raise MoveTimeoutError(seconds)
    return actions


def warm_decisions(config: EnvConfig, timed: bool) -> None:
    """Load the kernels behind `Decisions`: all of them, if a bot's clock would run meanwhile."""
    pool = warm_up_pool(config)
    decisions = Decisions(pool, pool.all)
    _ = decisions.observation
    if timed:
        _ = decisions.history(0), decisions.resample(seed=0), decisions.full_observation
