"""The base class of all agents."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..envs.adapters.parallel import ParallelGame
from ..envs.engine import Decisions, narrowed_mask, within_mask
from ..envs.utils.errors import AstrozooError
from ..envs.utils.validation import Ints
from .sources import source_of


class Agent(ABC):
    """A player of one game, for any seat and any number of games at once.

    Args:
        name: Its name in reports.
        game: The name of the game that it plays.
    """

    # Whether `end` has to be called.
    remembers = False
    # Whether it is one of astrozoo's wrappers around a user's function or object.
    user_code = False

    def __init__(self, name: str, game: str) -> None:
        self.name, self.game = name, game

    def __repr__(self) -> str:
        return f"<agent {self.name} for {self.game}>"

    def act(self, decisions: Decisions) -> Ints:
        """An action for each of `decisions`: `batch.step(bot.act(batch.decisions()))`."""
        self._check(decisions)
        mask, actions = narrowed_mask(decisions), self._act(decisions)
        return actions if mask is None else within_mask(decisions, mask, actions)

    def _check(self, decisions: Decisions) -> None:
        """Refuse anything but decisions of this agent's game, under options that it can play."""
        if not isinstance(decisions, Decisions):
            raise AstrozooError(
                f"act takes batch.decisions(), not {type(decisions).__name__}. "
                "For an AEC environment, call choose(env)."
            )
        if decisions.game != self.game:
            raise AstrozooError(f"This agent was made for {self.game}, not for {decisions.game}.")
        self.vet(decisions.options)

    def vet(self, options: Any) -> None:  # noqa: B027
        """Raise `AstrozooError` if this agent cannot play with these game `options`."""

    def choose(self, env: Any, agent: str | int | None = None) -> int | None:
        """One action for a single environment, which may be wrapped.

        Args:
            env: An AEC, Parallel or Gymnasium environment.
            agent: The seat to decide for in a Parallel one. `parallel_to_aec` selects it itself.

        Returns:
            The action, or None, as an AEC `step` wants, once the game is over.
        """
        game = env.unwrapped
        if not isinstance(game, ParallelGame):
            if agent is not None:
                raise AstrozooError("Only a Parallel environment lets you name the seat to act.")
            decisions = game.decisions()
            return int(self.act(decisions)[0]) if decisions.action_mask.any() else None
        selected = getattr(env, "agent_selection", None)
        decisions = game.decisions(selected if agent is None else agent)
        if decisions.action_mask.any():
            return int(self.act(decisions)[0])
        return game.action_id("wait") if game.agents else None

    def end(self, game_id: int, seat: int, reward: float) -> None:  # noqa: B027
        """Hear that a game is over, once for each seat that it held. Most agents ignore it.

        Args:
            game_id, seat: As in the `Decisions` of that game.
            reward: The seat's reward over the whole game.
        """

    def _contents(self) -> Iterator[object]:
        """All that decides its moves, but for its `seed`: bytes, arrays, and values with a `repr`.

        Of a user's code only the source can be known.
        """
        yield from source_of(self)

    @abstractmethod
    def _act(self, decisions: Decisions) -> Ints:
        """Actions for decisions of this agent's game. An empty mask may get any action."""


def fingerprint(agent: Agent, *more: object) -> str:
    """Hash an agent's code, weights and settings, and anything `more`, to 16 hexadecimal digits.

    Journals store these, so no kind of agent may change what it gives.
    """
    digest = hashlib.sha256()
    for part in (*agent._contents(), *more):
        is_raw = isinstance(part, bytes | np.ndarray)
        digest.update(np.asarray(part).tobytes() if is_raw else repr(part).encode())
    return digest.hexdigest()[:16]
