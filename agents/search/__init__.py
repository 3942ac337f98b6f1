"""Determinized Monte Carlo search, for any game that keeps the contract."""

from typing import Any

from ...envs.engine import find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import find
from ..base import Agent
from ..scripted import default_agent
from ..user.wrappers import ObjectAgent
from .agent import SearchAgent
from .guided import GuidedSearchAgent, Value
from .kernel import Analysis
from .settings import SearchSettings, settings_of

__all__ = ["Analysis", "SearchAgent", "SearchSettings", "search_agent"]

_GUIDED_SETTINGS = {"budget": 64, "breadth": 1.0, "margin": 0.0}


def search_agent(
    game: str,
    seed: int = 0,
    budget: str | int | None = None,
    *,
    value: Value | None = None,
    policy: Any = None,
    **changes: Any,
) -> SearchAgent | GuidedSearchAgent:
    """A searching agent.

    Args:
        game: The game's name.
        seed: The same seed gives the same moves.
        budget: The most simulations for one decision.
        value: Your own `value(decisions)`, which gives each deciding seat's chance of winning (in
            solitaire, its final score), as [N] or as [N, players] with that seat first. It is
            called on batches of the searcher's next decisions.
        policy: An agent, or an object with `act(decisions)`, in place of the scripted bot. It
            plays the rivals, and if it has `probabilities` its likeliest moves are those tried.
        **changes: Other `SearchSettings`. With `value` or `policy`, only `breadth` and `margin`.

    Returns:
        An agent that also has `analyse(decisions)`.
    """
    game = find_game(game).NAME
    changes |= {} if budget is None else {"budget": budget}
    if value is None and policy is None:
        settings = settings_of(game, changes)
        name = "search" if budget is None else f"search:{settings.budget}"
        return SearchAgent(name, game, seed, settings)
    if value is not None and not callable(value):
        raise AstrozooError(f"value must be a function of decisions, not {value!r}.")
    given = {
        find(key, _GUIDED_SETTINGS, "setting of a guided search"): changes[key] for key in changes
    }
    settings = SearchSettings.parse(_GUIDED_SETTINGS | given, "search setting")
    return GuidedSearchAgent("guided search", seed, settings, _as_agent(policy, game, seed), value)


def _as_agent(policy: Any, game: str, seed: int) -> Agent:
    if policy is None:
        return default_agent(game, seed)
    if not isinstance(policy, Agent):
        if not callable(getattr(policy, "act", None)):
            raise AstrozooError(f"policy must be an agent, as agents.make gives, not {policy!r}.")
        return ObjectAgent(type(policy).__name__, game, policy)
    if policy.game != game:
        raise AstrozooError(f"The policy {policy.name} is for {policy.game}, not for {game}.")
    return policy
