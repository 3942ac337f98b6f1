"""`expert`: compiled look-ahead over resampled worlds, valued by a small network."""

from pathlib import Path

from ...envs.engine import find_game
from ...envs.utils.files import as_path
from ...envs.utils.validation import read_number, whole_number
from ..search.halving import MAX_BUDGET
from .agent import ExpertAgent
from .profile import profile_of
from .weights import ExpertWeights, holds_expert, shipped

__all__ = ["ExpertAgent", "expert_agent", "holds_expert"]


def expert_agent(
    game: str, seed: int = 0, budget: str | int | None = None, weights: str | Path | None = None
) -> ExpertAgent:
    """The expert of a game.

    Args:
        game: The game's name.
        seed: The same seed gives the same moves.
        budget: The most simulations for one decision, by default the game's own number. Every move
            that is worth trying is tried at least once.
        weights: The folder of an expert's training run, or its weights file. By default, the
            weights that come with the package; a game that has none is played without a network.

    Returns:
        An agent that also has `analyse(decisions)` and `win_chances(decisions)`.
    """
    game = find_game(game).NAME
    name = "expert" if weights is None else str(weights)
    if budget is None:
        budget = profile_of(game).budget
    else:
        given = read_number(budget) if isinstance(budget, str) else budget
        budget = whole_number(given, "The expert's budget", 1, MAX_BUDGET)
        name = f"{name}:{budget}"
    path = shipped(game) if weights is None else as_path(weights, "weights")
    arrays = None if path is None else ExpertWeights.read(path, game).arrays
    return ExpertAgent(name, game, seed, budget, arrays)
