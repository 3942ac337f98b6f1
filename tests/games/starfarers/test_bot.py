"""Whole games: the scripted bot, and the invariants across the options."""

import itertools

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.starfarers.actions import BLOCK, Actions
from support import Mixed, play_out

GAME = "starfarers"
TABLES = [
    {"players": players, "setup": setup, **others}
    for players, setup, others in itertools.product(
        (3, 4),
        ("beginner", "experienced"),
        (
            {},
            {"fast": True, "max_offers": 0},
            {"beads": 5, "max_trade_cards": 1},
            {"max_trade_cards": 2, "max_offers": 1},
            {"target_points": 9, "max_offers": 10},
        ),
    )
]


def sized(sample, full):
    return pytest.mark.parametrize("games", [sample, pytest.param(full, marks=pytest.mark.slow)])


def started(games, seed=0, **options):
    batch = envs.make_batch(GAME, games, autoreset=False, keep_log=False, **options)
    batch.reset(seed=seed)
    return batch


@sized(100, 2000)
def test_scripted_beats_three_random_players(games):
    batch, seats = started(games), np.arange(games) % 4
    bot, rng = agents.make("scripted", GAME), np.random.default_rng(0)
    step = batch.observe()
    while step.action_mask.any():
        random = envs.sample_actions(step.action_mask, rng)
        step = batch.step(np.where(step.seat == seats, bot.act(batch.decisions()), random))
    assert np.mean(batch.game_state["winner"] == seats) >= 0.97


def test_four_scripted_finish_and_use_every_kind_of_action():
    bot, used, finished = agents.make("scripted", GAME), set(), 0
    for setup in ("beginner", "experienced"):
        batch = started(500, setup=setup)
        step = batch.observe()
        while (live := step.action_mask.any(axis=1)).any():
            actions = bot.act(batch.decisions())
            used.update(np.asarray(BLOCK)[actions[live]].tolist())
            step = batch.step(actions, out=step)
        finished += step.terminated.sum()
    assert finished >= 995
    assert {Actions(block) for block in used} == set(Actions)


def play_checked(player, games, turn_limits):
    """A checked batch tests all bounds and invariants after each step."""
    for index, options in enumerate(TABLES):
        count = games // len(TABLES)
        limit = turn_limits[index % len(turn_limits)]
        batch = started(count, index * count, checked=True, max_turns=limit, **options)
        for step in play_out(batch, player):
            assert np.array_equal(step.action_mask.any(axis=1), ~(step.terminated | step.truncated))


@sized(40, 10_000)
def test_invariants_in_random_games(games):
    play_checked(agents.make("random", GAME), games, turn_limits=(20, 20, 20, 20, 20, 20, 200))


@sized(80, 10_000)
def test_invariants_in_scripted_games_with_random_moves_mixed_in(games):
    play_checked(Mixed(GAME), games, turn_limits=(80,))
