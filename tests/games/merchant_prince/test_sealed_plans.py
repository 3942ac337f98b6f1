"""No seat can learn anything of another's plan, and the order of planning changes nothing."""

import copy

import numpy as np
import pytest

import support
from astrozoo import agents, envs
from astrozoo.envs import merchant_prince as game
from astrozoo.envs.core import Stream
from astrozoo.envs.core.records import as_array
from games.merchant_prince.positions import NAME, A, B, C, act, legal, table

RICH = {"pile": [3, 3], "hand": ["laser", "navigator"]}
PLANS = [
    ["swap"],
    ["swap", "discard sand"],
    ["buy laser", "buy navigator"],
    ["stay"],
    ["swap", "discard laser", "buy sand", "raid 3"],
    ["trade 2"],
]


def shown(state, seat):
    view = game.View()
    game.observe(state, seat, view)
    moves = [game.Actions.names().index(name) for name in legal(state, seat)]
    return (
        bytes(view),
        [game.explain(state, seat, move) for move in moves],
        [game.score(state, each) for each in range(state.seats)],
        [(game.describe(state, viewer), game.draw(state, viewer)) for viewer in (seat, None)],
    )


def resampled(state, seat):
    """Without the generators, which core redraws."""
    world = copy.copy(state)
    world.luck = type(world.luck)()
    game.resample(world, seat, Stream())
    game.check(world)
    return world


@pytest.mark.parametrize("own", [[], ["swap"], ["buy laser", "raid 1"]])
@pytest.mark.parametrize("plan", PLANS)
def test_a_plan_shows_nowhere(own, plan):
    state = table(RICH, RICH, RICH)
    act(state, B, *own)
    before, world = shown(state, B), resampled(state, B)
    with support.listening(game.WORDS) as log:
        act(state, A, *plan)
    assert (shown(state, B), log) == (before, [])
    assert bytes(resampled(state, B)) == bytes(world)
    assert shown(world, B) == before


def test_resampling_unseals_the_others_and_keeps_the_seats_turn():
    state = table(RICH, RICH, RICH)
    act(state, A, "buy laser", "raid 3")
    world = resampled(state, B)
    assert game.to_act(world) == B
    act(world, B, "stay")
    assert game.to_act(world) == C
    act(world, C, "stay")
    assert (game.to_act(world), "swap" in legal(world, A)) == (A, True)
    assert game.to_act(resampled(state, A)) == B


def test_resampling_redraws_hands_and_charters():
    env = envs.make(NAME)
    env.reset(seed=0)
    worlds = np.concatenate([env.resample("player_0", seed=n).game_state for n in range(30)])
    for part in ("hand", "charters"):
        assert (worlds["secrets"][part][:, A] == env.game_state["secrets"][part][0, A]).all()
        assert len(np.unique(worlds["secrets"][part][:, B], axis=0)) > 2


def test_plans_are_announced_once_all_are_sealed():
    state = table(RICH, {"zone": 1, "hold": [2]})
    with support.listening(game.WORDS) as log:
        act(state, A, "swap", "discard sand", "buy laser", "raid 1")
        act(state, B, "stay")
    assert log[:-1] == [
        "player_0 swaps a card",
        "player_0 buys 1 laser",
        "player_0 raids zone 1",
        "player_0 pays 1 point",
        "player_1 stays in zone 1",
        "player_1 earns 1 point by local trade",
        "player_0 attacks player_1: hits 1 to 0",
        "player_0 plunders cargo worth 2",
        "player_0 is billed 1 point for repairs",
        "player_0 pays 1 point and owes 0",
        "player_1 is billed 1 point for repairs",
        "player_1 pays 1 point and owes 0",
    ]


@pytest.mark.parametrize("options", [{}, {"shared_profit_deck": True, "recycle_discards": True}])
def test_any_interleaving_gives_the_same_game(options):
    env, player = envs.make(NAME, players=4, **options), support.Mixed(NAME)
    env.reset(seed=5)
    state, rng = game.State.over(env.game_state.copy()), np.random.default_rng(0)
    while not state.ended:
        plans = {}
        while not support.is_over(env) and env.view("player_0").turn == state.turn:
            action = player.choose(env)
            plans.setdefault(env.possible_agents.index(env.agent_selection), []).append(action)
            env.step(action)
        for seat in rng.permutation([each for each in plans for _ in plans[each]]).tolist():
            game.step(state, seat, plans[seat].pop(0))
        assert bytes(state) == env.game_state.tobytes()


def test_in_parallel_the_sealed_and_the_ruined_wait():
    state = table({"debt": 9}, RICH, RICH)
    env = envs.make_parallel(NAME, players=3)
    env.reset(seed=0, options={"game_state": as_array(state)})

    def step(*names):
        seen, *_ = env.step(dict(zip(env.agents, map(env.action_id, names), strict=True)))
        return [np.flatnonzero(seen[agent]["action_mask"]).tolist() for agent in env.agents]

    wait = [game.Actions.WAIT]
    masks = step("raid 1", "stay", "buy laser")
    assert masks[A] == masks[B] == wait
    assert game.Actions.WAIT not in masks[C]
    masks = step("wait", "wait", "stay")
    assert masks[A] == wait
    assert game.Actions.STAY in masks[B]


def test_a_seats_number_of_decisions_ignores_the_others_plans():
    def decisions(rival_style):
        env = support.env_at(NAME, table(RICH, RICH))
        bots = [agents.make(name, NAME) for name in (rival_style, "scripted")]
        asked = {"player_0": [], "player_1": []}
        while env.view("player_1").turn == 2:
            agent = env.agent_selection
            seen, reward, *_, info = env.last()
            asked[agent].append((seen["observation"].tobytes(), reward, repr(info)))
            env.step(bots[agent == "player_1"].choose(env))
        return asked

    idle, busy = decisions("scripted:homebody"), decisions("scripted:raider")
    assert len(idle["player_0"]) < len(busy["player_0"])
    assert idle["player_1"] == busy["player_1"]
