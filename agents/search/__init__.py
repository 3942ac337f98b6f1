"""Determinized Monte Carlo search, for any game that keeps the contract.

The agent asks for one resampled state a game and never looks at anything else. That state's seed
is a hash of the agent's seed and the seat's view, and keys all the luck of the search.
"""

from typing import Any

import numpy as np

from ...envs.core.compiler import Kernel
from ...envs.core.records import States, take
from ...envs.engine import CompiledGame, Decisions, compiled_game_of, find_game, get_compiled_game
from ...envs.utils.pickling import Picklable, Saved
from ...envs.utils.validation import MAX_SEED, Ints
from ..base import Agent
from ..scripted import random_agent, restore_bot, save_bot, script_of, scripted_agent
from .candidates import advisers_of
from .halving import SuccessiveHalving
from .kernel import search_kernel
from .rollouts import new_workspace
from .settings import SearchSettings, settings_of

__all__ = ["SearchAgent", "SearchSettings", "search_agent"]

_SPELL = 20_000  # simulated decisions between two chances for Ctrl-C


class SearchAgent(Picklable, Agent):
    """Plays its rollout bot's move, unless simulations show that another is better."""

    _restored = ("name", "game", "settings", "rollout_bot", "_advisers")

    def __init__(self, name: str, game: str, seed: int, settings: SearchSettings) -> None:
        super().__init__(name, game)
        self.settings = settings
        self.rollout_bot = (scripted_agent if script_of(game) else random_agent)(game, seed).bot
        self._advisers = advisers_of(self.rollout_bot, settings.advisers)

    def _save(self) -> Saved:
        # The game's own clock and effort are left out, since they are inner functions.
        usual = settings_of(self.game, {})
        settings = {n: v for n, v in self.settings if not (callable(v) and v is usual[n])}
        bot = save_bot(self.rollout_bot)
        return {"name": self.name, "game": self.game, "settings": settings, "bot": bot}

    def _restore(self, saved: Saved) -> None:
        game = saved["game"]
        SearchAgent.__init__(self, saved["name"], game, 0, settings_of(game, saved["settings"]))
        self.rollout_bot = restore_bot(saved["bot"], game)

    def warm(self) -> None:
        """Compile the search, or read it from the cache."""
        _ = self._kernel(get_compiled_game(self.game)).run

    def _kernel(self, compiled: CompiledGame) -> Kernel:
        bot = self.rollout_bot
        return search_kernel(compiled, bot.choose, bot.weights.dtype, self.settings.clock)

    def _act(self, decisions: Decisions) -> Ints:
        actions: Ints = decisions.action_mask.argmax(axis=1)
        rows = np.flatnonzero(np.count_nonzero(decisions.action_mask, axis=1) > 1)
        if rows.size:
            compiled, seats = compiled_game_of(decisions), decisions.seat
            roots = take(decisions.resample(seed=self.rollout_bot.seed % MAX_SEED), rows)
            effort = np.broadcast_to(self.settings.effort(decisions.view), len(decisions))
            budgets = (np.clip(effort[rows], 0, 1) * self.settings.budget).astype(np.int64)
            budgets[budgets < self.settings.least] = 0
            actions[rows] = self._search(compiled, roots, seats[rows], budgets)
        return actions

    def _search(self, compiled: CompiledGame, roots: States, seats: Ints, budgets: Ints) -> Ints:
        """A move in each of some resampled states."""
        actions, mask = np.zeros_like(seats), np.zeros(compiled.action_count, np.int8)
        workspace = new_workspace(compiled.game, self.rollout_bot, self.settings)
        tools = self._advisers, np.zeros(1, SuccessiveHalving.dtype), workspace, mask
        row, search = 0, self._kernel(compiled).run
        while row < len(roots):
            row = search(row, _SPELL, roots, seats, budgets, actions, *tools)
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
