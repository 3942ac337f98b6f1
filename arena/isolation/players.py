"""The `Player` protocol, and the choice of where each player runs."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Protocol

from ...agents import Agent
from ...agents.search.kernel import Analysis
from ...envs.engine import Bot, Decisions, is_installed
from ...envs.utils.answers import Answer
from ...envs.utils.validation import Doubles, Ints
from .fork_server import CAN_FORK, ForkServer
from .local import LocalPlayer, PlayerConfig, Traits, warm_decisions
from .remote import RemotePlayer


class Player(Protocol):
    """An agent as a match and the browser's table see it, wherever it runs.

    Attributes:
        traits: What is known of the agent.
        agent: The agent itself, or None if it is in another process.
        bot: The compiled bot that makes all its moves, if any. A `Runner` calls that directly.
        remembers: Whether `end` has to be called.
        usage: What a text agent has used since this was last cleared.
    """

    traits: Traits
    agent: Agent | None
    bot: Bot | None
    remembers: bool
    usage: Counter[str]

    def warm(self) -> None:
        """Compile all that the agent needs, so that its clock does not run meanwhile."""

    def act_each(self, decisions: Decisions) -> Iterator[Answer]:
        """Yield some rows of `decisions` with their actions or their error, until all are done."""

    def end(self, game_id: int, seat: int, reward: float) -> None:
        """Tell the agent its reward for a finished game."""

    def probabilities(self, decisions: Decisions, actions: Ints) -> Doubles | None:
        """Return the distribution, [N, A], that `actions` were drawn from, if the agent says."""

    def analyse(self, decisions: Decisions) -> Analysis | None:
        """Return the agent's value for each move, if it is one that searches."""

    def close(self) -> None:
        """End the player for good. Another thread may call this to give up on a call that hangs."""


class Players:
    """Makes the players of one match or table. Close it, since some may have processes."""

    def __init__(self) -> None:
        self._server: ForkServer | None = None
        self._cleanup = contextlib.ExitStack()

    def make(self, config: PlayerConfig) -> Player:
        """Make a player: in a process of its own if it is a user's bot that can be imported."""
        if CAN_FORK and is_installed(config.game) and config.entrant.can_play_apart:
            if self._server is None:
                is_timed = config.move_seconds is not None
                self._server = ForkServer(partial(warm_decisions, config.env_config, is_timed))
                self._cleanup.callback(self._server.close)
            remote = RemotePlayer(config, self._server)
            self._cleanup.callback(remote.close)
            if not remote.traits.is_compiled:
                return remote
            remote.close()  # a compiled bot makes many moves in one call, which it can only do here
        return LocalPlayer(config)

    def close(self) -> None:
        """End the players' processes."""
        self._cleanup.close()
