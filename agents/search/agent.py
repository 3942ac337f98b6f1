"""What all searching agents share, and the one that rolls out with the scripted bot.

An agent asks for one resampled state a game and never looks at anything else. That state's seed is
a hash of the agent's seed and the seat's view, and keys all the luck of the search.
"""

import functools
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import assign, rule
from ...envs.core.compiler import Kernel, array_of
from ...envs.core.records import States
from ...envs.core.rng import mix
from ...envs.engine import (
    Choose,
    CompiledGame,
    Decisions,
    bot_entry,
    compiled_game_of,
    entries_of,
    get_compiled_game,
)
from ...envs.utils.pickling import Picklable, Saved
from ...envs.utils.validation import MAX_SEED, Ints
from ..base import Agent
from ..scripted import default_agent, restore_bot, save_bot
from ..sources import source_of
from .candidates import advisers_of, nominate_rule
from .halving import SuccessiveHalving, begin, credit, end_world
from .kernel import Analysis, itself, run_search, search_kernel
from .rollouts import new_workspace, roll_out_rule, value_rule, workspace_dtype
from .settings import Clock, SearchSettings, settings_of


class AnalysingAgent(Agent):
    """An agent that searches, and can say what it found."""

    seed: int

    def analyse(self, decisions: Decisions) -> Analysis:
        """Search as `act` does.

        Args:
            decisions: N pending decisions, from `batch.decisions()` or `env.decisions()`.

        Returns:
            The moves that `act` gives, with the value and the visits of each move that was tried.
        """
        self._check(decisions)
        return self._analyse(decisions, decisions.action_mask.shape[1])

    def advantages(self, decisions: Decisions) -> Analysis:
        """As `analyse`, with each move's value less that of the move played, which has 0.

        Args:
            decisions: N pending decisions.
        """
        self._check(decisions)
        found = self._analyse(decisions, decisions.action_mask.shape[1])
        played = np.arange(len(decisions)), found.action
        found.values[:] -= found.values[played][:, None]
        found.values[played] = 0
        return found

    def _act(self, decisions: Decisions) -> Ints:
        return self._analyse(decisions, 0).action

    def _analyse(self, decisions: Decisions, width: int) -> Analysis:
        found = Analysis.blank(len(decisions), width, compiled_game_of(decisions).action_names)
        found.action[:] = decisions.action_mask.argmax(axis=1)
        rows = np.flatnonzero(np.count_nonzero(decisions.action_mask, axis=1) > 1)
        if rows.size:
            part = Analysis.blank(len(rows), width)
            self._search(decisions if len(rows) == len(decisions) else decisions[rows], part)
            found.action[rows], found.values[rows] = part.action, part.values
            found.visits[rows] = part.visits
        return found

    def _roots(self, decisions: Decisions) -> States:
        """Resample one state for each decision. A search reads nothing else of the games."""
        return decisions.resample(seed=self.seed % MAX_SEED, recall=False)

    @abstractmethod
    def _search(self, decisions: Decisions, out: Analysis) -> None:
        """Search decisions that each have a choice."""


class SearchAgent(Picklable, AnalysingAgent):
    """Plays its rollout bot's move, unless simulations show that another is better.

    Made by `search_agent`.
    """

    def __init__(self, name: str, game: str, seed: int, settings: SearchSettings) -> None:
        super().__init__(name, game)
        self.settings = settings
        self.rollout_bot = default_agent(game, seed).bot
        self._advisers = advisers_of(self.rollout_bot, settings.advisers)
        usual = settings_of(game, {})
        self.user_code = any(callable(each) and each is not usual[n] for n, each in settings)

    _restored = ("name", "game", "settings", "rollout_bot", "_advisers", "user_code")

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

    @property
    def seed(self) -> int:  # type: ignore[override]
        """The seed of its random choices."""
        return self.rollout_bot.seed

    def _contents(self) -> Iterator[object]:
        yield from ("search", self.rollout_bot.weights)
        for _, value in self.settings:
            yield from source_of(value) if callable(value) else [value]

    def warm(self) -> None:
        """Compile the search, or read it from the cache."""
        _ = self._kernel(get_compiled_game(self.game)).run

    def _kernel(self, compiled: CompiledGame) -> Kernel:
        bot = self.rollout_bot
        return _kernel(compiled, bot.choose, bot.weights.dtype, self.settings.clock)

    def _search(self, decisions: Decisions, out: Analysis) -> None:
        effort = np.broadcast_to(self.settings.effort(decisions.view), len(decisions))
        budgets = (np.clip(effort, 0, 1) * self.settings.budget).astype(np.int64)
        budgets[budgets < self.settings.least] = 0
        compiled, roots = compiled_game_of(decisions), self._roots(decisions)
        workspace = new_workspace(compiled.game, self.rollout_bot, self.settings)
        tools = _Tools(workspace, self._advisers, np.zeros(compiled.action_count, np.int8))
        run_search(self._kernel(compiled), roots, decisions.seat, budgets, tools, out)
        if decisions.options.players > 1:  # a gain from few worlds can overshoot
            np.clip(out.values, 0, 1, out=out.values)


class _Tools(NamedTuple):
    workspace: Any
    advisers: Any
    mask: Any


@functools.cache
def _kernel(compiled: CompiledGame, bot: Choose, weights: np.dtype[Any], clock: Clock) -> Kernel:
    game, entries = compiled.game, entries_of(compiled.game)
    choose, resample, step = bot_entry(game, bot, weights), entries.resample, entries.step
    nominate, value = nominate_rule(game, choose), value_rule(game)
    roll_out = roll_out_rule(game, choose, clock)

    @rule
    def start(halving: SuccessiveHalving, root: Any, seat: int, budget: int, tools: _Tools) -> None:
        nominate(halving, root, seat, tools.mask, tools.workspace[0], tools.advisers, budget)
        begin(halving, budget)

    @rule
    def play_world(halving: SuccessiveHalving, root: Any, seat: int, tools: _Tools) -> int:
        workspace = tools.workspace[0]
        trial, decisions, usual = workspace.trial, 0, 0.0
        assign(workspace.world, root)
        resample(workspace.world, seat, mix(root.seed, halving.worlds), workspace.luck)
        for index in range(-1, halving.count):
            action = halving.default_action if index < 0 else halving.candidates[index].action
            assign(trial, workspace.world)
            step(trial, seat, action)
            decisions += 1 + roll_out(trial, seat, tools.mask, workspace, clock(root))
            if index < 0:
                usual = value(trial, seat, workspace)
            else:
                credit(halving.candidates[index], value(trial, seat, workspace) - usual)
        end_world(halving, usual)
        return decisions

    tools = _Tools(array_of(workspace_dtype(game, weights)), array_of(weights), array_of(np.int8))
    return search_kernel(compiled, start, play_world, itself, tools, "search")
