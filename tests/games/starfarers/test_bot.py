"""Whole games: the scripted bot, and the invariants across the options."""

import itertools

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.starfarers.actions import BLOCK, Actions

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


def play_checked(games, noise, turn_limits):
    """A checked batch tests all bounds and invariants after each step.

    Row by row, `noise` is the share of moves that are random and not scripted.
    """
    tables = TABLES if games >= 1000 else TABLES[1::4]
    bot, rng, count = agents.make("scripted", GAME), np.random.default_rng(0), games // len(tables)
    for index, (options, limit) in enumerate(zip(tables, itertools.cycle(turn_limits))):
        batch = started(count, index * count, checked=True, max_turns=limit, **options)
        step = batch.observe()
        while len(live := np.flatnonzero(step.action_mask.any(axis=1))):
            actions = envs.sample_actions(step.action_mask[live], rng)
            scripted = rng.random(len(live)) >= np.resize(noise, count)[live]
            if scripted.any():
                actions[scripted] = bot.act(batch.decisions(live[scripted]))
            step = batch.step(actions, out=step, where=live)
        assert (step.terminated ^ step.truncated).all()


@sized(40, 10_000)
def test_invariants_in_random_games(games):
    play_checked(games, noise=[1.0], turn_limits=[120] + [12] * 6)


@sized(80, 10_000)
def test_invariants_in_scripted_games_with_random_moves_mixed_in(games):
    play_checked(games, noise=[0.0, 0.01, 0.05, 0.15], turn_limits=[1000])
