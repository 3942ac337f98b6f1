"""Determinized Monte Carlo search, for any game that keeps the contract.

The agent asks for one resampled state a game and never looks at anything else. That state's seed
is a hash of the agent's seed and the seat's view, and keys all the luck of the search.
"""

import math
from typing import Any

import numpy as np

from ...envs.core.compiler import Kernel
from ...envs.core.decisions import Decisions
from ...envs.core.engine import Engine, engine_of
from ...envs.core.inputs import MAX_SEED, Ints
from ...envs.core.names import find
from ...envs.core.records import take
from ...envs.core.registry import find_game
from ..base import Agent
from ..scripted import random_agent, script_of, scripted_agent
from .kernel import search_kernel
from .race import MOST_CHALLENGERS, Race
from .rollouts import new_desk
from .settings import SearchSettings, settings_of

__all__ = ["SearchAgent", "SearchSettings", "search_agent"]

_SPELL = 20_000  # simulated decisions between two chances for Ctrl-C


class SearchAgent(Agent):
    """Plays its rollout bot's move, unless simulations show that another is better."""

    def __init__(self, name: str, game: str, seed: int, settings: SearchSettings) -> None:
        super().__init__(name, game)
        self.settings = settings
        self.rollout_bot = (scripted_agent if script_of(game) else random_agent)(game, seed).bot
        phases = find_game(game).Phase.__members__
        skipped = {phases[find(phase, phases, f"{game} phase")] for phase in settings.skipped}
        self._skip = sum(1 << phase for phase in skipped)

    def warm(self) -> None:
        """Compile the search, or read it from the cache."""
        _ = self._kernel(engine_of(self.game)).run

    def _kernel(self, engine: Engine) -> Kernel:
        bot = self.rollout_bot
        return search_kernel(engine, bot.choose, bot.weights.dtype, self.settings.clock)

    def _act(self, decisions: Decisions) -> Ints:
        engine, bot, settings = decisions._rows.engine, self.rollout_bot, self.settings
        actions: Ints = decisions.action_mask.argmax(axis=1)
        open_rows = np.flatnonzero(np.count_nonzero(decisions.action_mask, axis=1) > 1)
        if not open_rows.size:
            return actions
        roots = take(decisions.resample(seed=bot.seed % MAX_SEED), open_rows)
        seats, found = decisions._rows.seats[open_rows].astype(np.int64), actions[open_rows]
        race, mask = np.zeros(1, Race.dtype), np.zeros(engine.action_count, np.int8)
        width = min(math.ceil(settings.breadth * math.sqrt(settings.budget)), MOST_CHALLENGERS)
        tools = race, new_desk(engine.game, bot, settings), mask
        terms = settings.budget, width, self._skip, settings.margin
        row, search = 0, self._kernel(engine).run
        while row < len(roots):
            row = search(row, _SPELL, roots, seats, found, *tools, *terms)
        actions[open_rows] = found
        return actions


def search_agent(
    game: str, seed: int = 0, budget: str | int | None = None, **changes: Any
) -> SearchAgent:
    """Search with the game's `SearchSettings`, but for the budget and any other `changes`."""
    game = find_game(game).NAME
    if budget is None:
        return SearchAgent("search", game, seed, settings_of(game, changes))
    settings = settings_of(game, changes | {"budget": budget})
    return SearchAgent(f"search:{settings.budget}", game, seed, settings)
