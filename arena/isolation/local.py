"""A player in this process: it makes an agent, asks it, and holds it to `move_seconds`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ... import agents
from ...agents.neural.agent import NeuralAgent
from ...agents.registry import warm_agent, warm_up_pool
from ...agents.search.kernel import Analysis
from ...agents.text import TextAgent
from ...agents.user.calls import MoveTimeoutError, call_in_thread
from ...agents.user.wrappers import FunctionAgent, ObjectAgent, runs_user_code
from ...envs.engine import Decisions, EnvConfig, compiled_bot
from ...envs.utils.answers import Answer, answers, attempt, checked_act
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Doubles, Ints
from ..config import Entrant
from ..fingerprint import Fingerprint, fingerprint_of


class PlayerConfig(NamedTuple):
    """What it takes to make a player.

    Attributes:
        seed: The agent's, as `agents.make` takes it.
        number: Its position among the players, which keeps apart the luck of their processes.
        move_seconds: The limit for one decision, or None.
        is_pinned: Whether to take the agent's fingerprint, and so refuse any later version.
    """

    entrant: Entrant
    env_config: EnvConfig
    seed: int = 0
    number: int = 0
    move_seconds: float | None = None
    is_pinned: bool = False

    @property
    def game(self) -> str:
        return self.env_config.compiled.game.NAME


class Traits(NamedTuple):
    """What is known of an agent once it is made.

    Attributes:
        fingerprint: None unless the player is pinned.
        one_at_a_time: Whether each call is about one decision.
        is_network: Whether it is a trained policy, which is the faster the larger its batches are.
        concurrency: How many games a text agent asks about at once, or 0 for another agent.
    """

    name: str
    fingerprint: Fingerprint | None
    remembers: bool
    runs_user_code: bool
    is_compiled: bool
    one_at_a_time: bool
    is_network: bool
    concurrency: int
    has_probabilities: bool


class LocalPlayer:
    """A `Player` whose agent is in this process. A compiled bot takes microseconds, and is untimed.

    `limit(seconds, function, *arguments)` makes a call, and stops one that overruns.
    """

    def __init__(self, config: PlayerConfig, limit: Callable[..., Any] = call_in_thread) -> None:
        self._config, self._seconds, self._limit = config, config.move_seconds, limit
        self.agent: Any = (agent := agents.make(config.entrant.source, config.game, config.seed))
        agent.vet(config.env_config.options)
        self.bot, self.remembers = compiled_bot(agent), agent.remembers
        # The agent has counts of its own, but it may also play for another entrant.
        self.usage: Counter[str] = Counter()
        self._is_slow = False
        self._policy: Any = agent.player if isinstance(agent, ObjectAgent) else agent
        is_users = runs_user_code(agent)
        is_timed = is_users and self._seconds is not None and not isinstance(agent, TextAgent)
        self.traits = Traits(
            name=agent.name,
            fingerprint=_fingerprint(config.entrant, agent) if config.is_pinned else None,
            remembers=agent.remembers,
            runs_user_code=is_users,
            is_compiled=self.bot is not None,
            one_at_a_time=is_timed or isinstance(agent, FunctionAgent),
            is_network=isinstance(agent, NeuralAgent),
            concurrency=agent.concurrency if isinstance(agent, TextAgent) else 0,
            has_probabilities=callable(getattr(self._policy, "probabilities", None)),
        )

    def warm(self) -> None:
        warm_agent(self.agent, self._config.env_config)

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        agent, seconds = self.agent, self._seconds
        if isinstance(agent, TextAgent):
            yield from self._ask_text(agent, decisions)
        elif seconds is None:
            yield from answers(agent, decisions)
        elif not self.traits.runs_user_code:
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

    def probabilities(self, decisions: Decisions, actions: Ints) -> Doubles | None:
        masks = decisions.action_mask.astype(np.float32)
        if self.bot and self.bot.name == "random":
            chances = masks / masks.sum(axis=1, keepdims=True)
        elif not self.traits.has_probabilities:
            return None
        elif getattr(self._policy, "temperature", 1) == 0:  # it plays the likeliest action
            chances = np.arange(masks.shape[1]) == actions[:, None]
        elif np.shape(chances := self._policy.probabilities(decisions)) != masks.shape:
            raise AstrozooError(
                f"{self.agent.name}.probabilities gave the shape {tuple(np.shape(chances))}, "
                f"not {masks.shape}."
            )
        return np.array(chances, np.float32)

    def analyse(self, decisions: Decisions) -> Analysis | None:
        return self.agent.analyse(decisions) if hasattr(self.agent, "analyse") else None

    def close(self) -> None:
        """Do nothing. A call that hangs is left behind in its thread."""

    def _ask_text(self, agent: TextAgent, decisions: Decisions) -> Iterator[Answer]:
        counted = agent.usage.copy()
        for answer in agent.act_each(decisions, self._seconds):
            self.usage += agent.usage - counted
            counted = agent.usage.copy()
            yield answer

    def _ask_built_in(self, decisions: Decisions, seconds: float) -> Iterator[Answer]:
        """Ask about the whole batch, or about each decision once a batch has overrun.

        A built-in agent always ends and has no memory, so it can be asked again.
        """
        if not self._is_slow:
            answer = attempt(_measured, seconds, self.agent, decisions)
            self._is_slow = isinstance(answer, MoveTimeoutError)
            if not self._is_slow:
                yield slice(0, len(decisions)), answer
                return
        for row in range(len(decisions)):
            yield slice(row, row + 1), attempt(_measured, seconds, self.agent, decisions[row])


def _fingerprint(entrant: Entrant, agent: agents.Agent) -> Fingerprint:
    if entrant.fingerprint and runs_user_code(agent) and not isinstance(entrant.source, str):
        return entrant.fingerprint  # an edit to its file does not change an object in memory
    return fingerprint_of(entrant.source, agent)


def _measured(seconds: float, agent: agents.Agent, decisions: Decisions) -> Any:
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
