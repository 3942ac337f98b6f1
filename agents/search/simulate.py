"""Tries moves in resampled worlds, through a pool of games, so that any agent can play on."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core.game import Outcome
from ...envs.core.records import States, take
from ...envs.engine import Decisions, EnvConfig, GamePool
from ...envs.utils.validation import Doubles, Ints

Judge = Callable[[GamePool, Ints], Doubles]
NO_MOVE = -1


def simulate(
    decisions: Decisions,
    moves: Ints,
    judge: Judge,
    worlds: int = 1,
    seed: int = 0,
    recall: bool | None = False,
    **settings: Any,
) -> Doubles:
    """Resample each decision's game, play each of its moves there, and judge the results.

    All moves of a decision meet the same worlds, and bots have the same luck after each of them.

    Args:
        decisions: N pending decisions.
        moves: int[N, M], legal actions. A row with fewer is filled up with `NO_MOVE`.
        judge: `judge(pool, seats)` gets the games just after the moves, with the seat that moved in
            each, and returns each game's value to that seat. It may play on with a `Runner`.
        worlds, seed, recall: As for `Decisions.resample`.
        **settings: As for `imagined_games`. The move itself counts towards `max_steps`.

    Returns:
        float64[N, M, worlds], which is NaN where there is no move.
    """
    rows, columns = np.nonzero(moves != NO_MOVE)
    states = decisions.resample(worlds, seed, recall)
    chosen = (rows[:, None] * worlds + np.arange(worlds)).ravel()
    pool = imagined_games(decisions, take(states, chosen), **settings)
    seats = decisions.seat[rows].repeat(worlds)
    pool.select_seats(pool.all, seats)
    pool.move(pool.all, moves[rows, columns].repeat(worlds))
    values = np.full((*moves.shape, worlds), np.nan)
    values[rows, columns] = judge(pool, seats).reshape(-1, worlds)
    return values


def imagined_games(
    decisions: Decisions, states: States, keep_log: bool = True, **settings: Any
) -> GamePool:
    """A pool of `states`, under the options of `decisions` and `settings` such as `max_steps`."""
    config = EnvConfig.parse(decisions.game, **settings, **decisions.options)
    pool = GamePool(config, len(states), keep_log=keep_log)
    # The deal keys the bots' luck, so seeding it by the world gives one world's moves the same.
    pool.reset(states["seed"].astype(np.uint64).tolist())
    pool.load(states, pool.all)
    return pool


def winners(pool: GamePool) -> Ints:
    """int[games, players]: 1 for each seat that has won or shares the win."""
    return pool.infos["winners"][:, None] >> np.arange(pool.players) & 1  # type: ignore[no-any-return]


def final_values(pool: GamePool, seats: Ints) -> Doubles:
    """Judge finished games: a seat's share of the win, or in solitaire its score."""
    if pool.players == 1:
        return pool.scores[:, 0].astype(np.float64)
    won = winners(pool)
    shares = won[pool.all, seats] / np.maximum(won.sum(axis=1), 1)
    return np.where(pool.outcomes == Outcome.CUT_OFF, 1 / pool.players, shares)
