"""Simulations: a bot plays every seat of a sampled world, and the result is valued for one."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Mask, Outcome, Stream, pick_legal, rule, scratch
from ...envs.core.game import MAX_SEATS
from ...envs.core.records import States
from ...envs.core.rng import count_legal, mix, nth_legal
from ...envs.engine import Bot, Choose, entries_of
from .settings import Clock, SearchSettings

# Random play can stall, so every rollout is cut after this many decisions.
MAX_ROLLOUT = 5000
_IN_WORKSPACE = ("breadth", "margin", "advice_margin", "horizon", "spread", "prize")


def workspace_dtype(game: Game, weights: np.dtype[Any]) -> np.dtype[Any]:
    """All that rollouts read and scribble on, as one record."""
    numbers = [("seed", int), *((name, float) for name in _IN_WORKSPACE)]
    records = [("luck", Stream.dtype), ("weights", weights), ("sight", game.View.dtype)]
    worlds = [("world", game.State.dtype), ("trial", game.State.dtype)]
    return np.dtype([*numbers, *records, *worlds])


def new_workspace(game: Game, bot: Bot, settings: SearchSettings) -> States:
    """Allocate the scratch memory for this bot's rollouts."""
    workspace = np.zeros(1, workspace_dtype(game, bot.weights.dtype))
    workspace["seed"], workspace["weights"] = bot.seed, bot.weights
    for name in _IN_WORKSPACE:
        workspace[name] = getattr(settings, name)
    return workspace


@functools.cache
def bot_rules(game: Game, choose: Choose) -> tuple[Callable[..., int], Callable[..., int]]:
    """Rules to list a seat's moves, and to ask a bot with a workspace's `sight` and `luck`.

    `choose` is the bot's entry point.
    """
    entries, size = entries_of(game), len(game.Actions.names())
    legal, observe = entries.legal, entries.observe

    @rule
    def list_moves(state: Any, seat: int, mask: Mask) -> int:
        """Write a seat's mask, and count its moves."""
        legal(state, seat, mask)
        return count_legal(mask[:size])

    @rule
    def ask_bot(
        state: Any, seat: int, mask: Mask, workspace: Any, weights: Any, habits: int, luck: int
    ) -> int:
        """The bot's move, or a random one if it names none of those in the mask."""
        observe(state, seat, workspace.sight)
        workspace.luck.key, workspace.luck.count = mix(habits, seat), luck
        action = choose(workspace.sight, mask, weights, workspace.luck)
        return action if 0 <= action < size and mask[action] else pick_legal(workspace.luck, mask)

    return list_moves, ask_bot


def roll_out_rule(game: Game, choose: Choose, clock: Clock) -> Callable[..., int]:
    """A rule in which the bot with the entry point `choose` plays every seat."""
    list_moves, ask_bot = bot_rules(game, choose)
    step, to_act, outcome = entries_of(game).step, game.to_act, game.outcome

    @rule
    def roll_out(state: Any, searcher: int, mask: Mask, workspace: Any, start: int) -> int:
        """Play on to the horizon, counted from the time `start`. Returns the decisions made.

        The bots' luck goes by the world and its clock, so that after two different moves they
        are soon in step again. The searcher keeps its own habits; its rivals' are unknown.
        """
        moves, time = scratch(MAX_SEATS), start
        for decisions in range(MAX_ROLLOUT):
            if clock(state) != time:
                moves[:], time = 0, clock(state)
            if time - start >= workspace.horizon or outcome(state) != Outcome.PLAYING:
                return decisions
            seat = to_act(state)
            if list_moves(state, seat, mask) == 1:
                action = nth_legal(mask, 0)
            else:
                habits = workspace.seed if seat == searcher else state.seed
                luck = mix(mix(state.seed, time), moves[seat])
                action = ask_bot(state, seat, mask, workspace, workspace.weights, habits, luck)
                moves[seat] += 1
            step(state, seat, action)
        return MAX_ROLLOUT

    return roll_out


def value_rule(game: Game) -> Callable[[Any, int, Any], float]:
    """A rule that values the end of a rollout for one seat."""
    outcome, wins, score = game.outcome, game.wins, game.score

    @rule
    def standing(state: Any, seat: int, workspace: Any) -> float:
        won = outcome(state) == Outcome.ENDED and wins(state, seat)
        return float(score(state, seat) + won * workspace.prize)

    @rule
    def value(state: Any, seat: int, workspace: Any) -> float:
        """A seat's chance of winning, judged by its lead over each rival; alone, its score."""
        if state.seats == 1:
            return float(score(state, seat))
        own, odds = standing(state, seat, workspace), 0.0
        for other in range(state.seats):
            odds += math.exp(
                min((standing(state, other, workspace) - own) / workspace.spread, 100.0)
            )
        return 1 / odds

    return value
