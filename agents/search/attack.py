"""An attack on one known agent: look-ahead in which that agent itself plays the rivals.

The target is asked about the first few decisions after a move, where its reaction matters most.
From there the scripted bot plays every seat, since it is hundreds of times faster.
"""

import dataclasses
import functools
from typing import Any

import numpy as np

from ...envs.core.game import Outcome
from ...envs.engine import Decisions, GamePool, Runner
from ...envs.utils.validation import MAX_SEED, Doubles, Ints
from ..base import Agent
from ..scripted import default_agent, random_agent
from ..user.wrappers import runs_user_code
from .candidates import advisers_of
from .settings import settings_of
from .simulate import NO_MOVE, imagined_games, simulate, winners

_CANDIDATES, _ADVISERS = 4, 8
_TARGET_DECISIONS, _SCRIPTED_DECISIONS = 16, 300
_MIN_EFFORT = 0.2  # by the measure of `search`, below which a decision is not worth the cost
_MARGIN = 1.0  # standard errors by which a move must beat the scripted one
_SIMULATIONS_AT_ONCE = 4096


class LookaheadAgent(Agent):
    """Plays the scripted move, unless another does better against the target.

    Args:
        target: The model of every rival. It is asked about imagined games, whose ids are negative.
        seed: Fixes the sampled worlds and the moves that are tried.
        worlds: The sampled worlds in which each move is tried.
    """

    def __init__(self, target: Agent, seed: int = 0, worlds: int = 16) -> None:
        super().__init__("lookahead", target.game)
        self.target, self.worlds, self._imagined = target, worlds, 0
        self.user_code = runs_user_code(target)
        self._settings = settings_of(self.game, {})
        self._own = default_agent(self.game, seed)
        bot, shaken = self._own.bot, advisers_of(self._own.bot, _ADVISERS)
        self._advisers = [dataclasses.replace(bot, weights=row) for row in shaken[:, None]]
        self._advisers += [random_agent(self.game, seed + n).bot for n in range(_ADVISERS)]

    def _act(self, decisions: Decisions) -> Ints:
        actions = self._own.act(decisions)
        worth_it = np.asarray(self._settings.effort(decisions.view)) >= _MIN_EFFORT
        rows = np.flatnonzero(worth_it & (np.count_nonzero(decisions.action_mask, axis=1) > 1))
        at_once = max(_SIMULATIONS_AT_ONCE // (_CANDIDATES * self.worlds), 1)
        for first in range(0, len(rows), at_once):
            part = rows[first : first + at_once]
            actions[part] = self._best_moves(decisions[part], actions[part])
        return actions

    def _best_moves(self, decisions: Decisions, defaults: Ints) -> Ints:
        advice = np.column_stack([defaults, *(bot.act(decisions) for bot in self._advisers)])
        moves = np.full((len(decisions), _CANDIDATES), NO_MOVE)
        for row, advised in zip(moves, advice.tolist(), strict=True):
            distinct = list(dict.fromkeys(advised))[:_CANDIDATES]
            row[: len(distinct)] = distinct
        judge, seed = functools.partial(self._judge, decisions), self._own.bot.seed % MAX_SEED
        limits: dict[str, Any] = {"max_steps": 1 + _TARGET_DECISIONS, "on_illegal": "forfeit"}
        values = simulate(decisions, moves, judge, self.worlds, seed, recall=None, **limits)
        gains = values - values[:, :1]
        merits = gains.sum(axis=2) - _MARGIN * np.sqrt((gains**2).sum(axis=2))
        best: Ints = moves[np.arange(len(moves)), np.nanargmax(merits, axis=1)]
        return best

    def _judge(self, decisions: Decisions, near: GamePool, seats: Ints) -> Doubles:
        """Let the target and then the bot play on, and judge the chances as `search` does."""
        self._imagined += near.count
        runner = Runner(
            near,
            [self._own, self.target],
            (np.arange(near.players) != seats[:, None]).astype(np.int64),
            on_failure=lambda failure: None,
            game_ids=near.all - self._imagined,
        )
        runner.play(near.all)
        runner.tell_results(near.all, near.rewards)
        far = imagined_games(
            decisions, near.states, max_steps=_SCRIPTED_DECISIONS, on_illegal="forfeit"
        )
        Runner(far, [self._own], np.zeros((far.count, far.players), np.int64)).play(far.all)
        won = winners(far) * (far.outcomes == Outcome.ENDED)[:, None]
        standings = (far.scores + won * self._settings.prize) / self._settings.spread
        leads = standings - standings[far.all, seats, None]
        chances: Doubles = 1 / np.exp(np.minimum(leads, 100)).sum(axis=1)
        return chances
