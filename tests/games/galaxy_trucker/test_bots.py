"""The scripted bot's strength and habits, and the invariants under each way of playing."""

import itertools

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.envs.galaxy_trucker import Actions, Phase
from astrozoo.envs.galaxy_trucker.actions import BLOCK
from games.galaxy_trucker.dock import GAME
from support import Mixed, play_out

WEIGHTED = "scripted:random_builder"
SQUARES = np.array([18, 27, 36])
TABLES = [
    {"players": players, **options}
    for players, options in itertools.product(
        (2, 3, 4),
        (
            {},
            {"board_iiia": True},
            {"rounds": 1, "timer_ticks": 5},
            {"first_round": 3, "timer_ticks": 60},
        ),
    )
]


def watch(name, games):
    """The share of its squares that each ship filled, the actions used, and the final scores."""
    batch, bot = envs.make_batch(GAME, games, autoreset=False), agents.make(name, GAME)
    step, used, fill = batch.reset(seed=0), set(), np.zeros((3, games))
    while (decisions := batch.decisions()).action_mask.any():
        view, actions = decisions.view, bot.act(decisions)
        rounds = view["round_number"] - 1
        rows = np.flatnonzero(
            (view["phase"][:, Phase.FLY_ON] > 0) & (fill[rounds, range(games)] == 0)
        )
        fill[rounds[rows], rows] = view["seats"]["tiles"][rows].mean(axis=1) / SQUARES[rounds[rows]]
        used |= {BLOCK[action] for action in actions[decisions.action_mask.any(axis=1)]}
        step = batch.step(actions)
    return fill, used, step.scores


def test_four_bots_fill_their_boards_and_make_a_profit():
    fill, used, scores = watch("scripted", 64)
    assert fill.mean(axis=1).min() > 0.75
    assert scores.mean() > 30
    assert used | {Actions.GIVE_UP} == set(Actions)


def test_the_weighted_random_player_builds_and_flies():
    fill, used, _ = watch(WEIGHTED, 32)
    assert fill.mean() > 0.4
    assert used == set(Actions)


@pytest.mark.parametrize(("rival", "share"), [("random", 0.97), (WEIGHTED, 0.8)])
def test_the_bot_beats_random_play(rival, share):
    results = arena.match(GAME, ["scripted", rival], games=200, seed=0, workers=1).to_pandas()
    assert results[results["agent"] == "scripted"]["win"].mean() >= share


@pytest.mark.parametrize("games", [4, pytest.param(840, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["random", WEIGHTED, "scripted"])
def test_invariants_hold_across_the_options(name, games):
    """At full size, over 10,000 games for each player."""
    for seed, options in enumerate(TABLES):
        batch = envs.make_batch(
            GAME, games, autoreset=False, checked=True, keep_log=False, **options
        )
        batch.reset(seed=1000 * seed)
        for step in play_out(batch, agents.make(name, GAME, seed)):
            assert not step.truncated.any()


def test_what_may_change_in_one_step():
    """Invariants 5, 8 and 9, which compare a state with the one before."""
    batch, player = envs.make_batch(GAME, 16, autoreset=False, timer_ticks=12), Mixed(GAME)
    batch.reset(seed=0)
    before, flight_steps = batch.game_state.copy(), 0
    for _ in play_out(batch, player):
        after = batch.game_state.copy()
        same = (after["round_number"] == before["round_number"]) & (after["phase"] != Phase.OVER)
        old, new = before["players"][same], after["players"][same]
        assert (after["deadline"] <= before["deadline"])[same].all()
        assert (new["clock"] >= old["clock"]).all()
        assert (new["credits"] >= old["credits"]).all()
        flying = before["phase"][same] > Phase.WELD
        old, new = old[flying], new[flying]
        assert not (new["ship"]["filled"] & ~old["ship"]["filled"]).any()
        assert (new["ship"]["crew"] <= old["ship"]["crew"]).all()
        assert (new["ship"]["charges"] <= old["ship"]["charges"]).all()
        gone = np.bitwise_count(old["ship"]["filled"] ^ new["ship"]["filled"])
        assert np.array_equal(new["lost"] - old["lost"], gone)
        before, flight_steps = after, flight_steps + len(old)
    assert flight_steps > 1000
