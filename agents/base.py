"""The base class of all agents."""

from abc import ABC, abstractmethod
from typing import Any

from ..envs.engine import Decisions
from ..envs.utils.errors import AstrozooError
from ..envs.utils.validation import Ints


class Agent(ABC):
    """A player of one game, for any seat and any number of games at once."""

    # Whether `end` has to be called.
    remembers = False
    # Whether it is one of astrozoo's wrappers around a user's function or object.
    user_code = False

    def __init__(self, name: str, game: str) -> None:
        self.name, self.game = name, game

    def __repr__(self) -> str:
        return f"<agent {self.name} for {self.game}>"

    def act(self, decisions: Decisions) -> Ints:
        """An action for each decision: `batch.step(bot.act(batch.decisions()))`."""
        self._check(decisions)
        return self._act(decisions)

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
        """Raise `AstrozooError` if this agent cannot play with these game options."""

    def choose(self, env: Any) -> int | None:
        """The action for the seat to act in an AEC env; None, as `step` wants, once it is over."""
        decisions = env.unwrapped.decisions()
        return int(self.act(decisions)[0]) if decisions.action_mask.any() else None

    def end(self, game_id: int, seat: int, reward: float) -> None:  # noqa: B027
        """Told once for each seat that it held, when a game is over. Most agents ignore it."""

    @abstractmethod
    def _act(self, decisions: Decisions) -> Ints:
        """Actions for decisions of this agent's game. An empty mask may get any action."""
