"""Search with a user's own value and policy, and the pieces that it is built from."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.agents.search import search_agent
from support import DICE


def decisions_of(count=24, game=DICE, **options):
    batch = envs.make_batch(game, count, **options)
    batch.reset(seed=0)
    return batch.decisions()


def test_a_value_is_asked_about_batches_of_the_searchers_own_decisions():
    asked, decisions = [], decisions_of()

    def value(leaves):
        asked.append(leaves.seat)
        return leaves.view["turn_score"] / 30

    one_seat = decisions[decisions.seat == 1]
    found = search_agent(DICE, budget=40, value=value).analyse(one_seat)
    assert set(np.concatenate(asked)) == {1}
    assert len(asked[0]) > len(one_seat)
    assert (found.visits.sum(axis=1) <= 40).all()
    assert (np.isnan(found.values) == (found.visits == 0)).all()


def test_a_better_value_gives_better_play():
    def score(sign):
        agent = search_agent(DICE, budget=60, value=lambda d: sign * d.view["turn_score"])
        return arena.match(DICE, [agent], games=200, chunk=200, players=1)[0].mean_score

    assert score(+1) > score(-1) + 1


def test_the_policys_likeliest_moves_are_tried_and_the_batch_changes_nothing():
    policy, decisions = agents.make("pretrained", DICE), decisions_of()
    value = agents.make("expert", DICE).win_chances
    agent = search_agent(DICE, budget=9, breadth=0.4, value=value, policy=policy)
    found, chances = agent.analyse(decisions), policy.probabilities(decisions)
    likeliest = np.sort(chances, axis=1)[:, [-2]] <= chances
    assert ((found.visits > 0) <= likeliest).all()
    np.testing.assert_array_equal(agent.analyse(decisions[::-1]).values, found.values[::-1])


def test_a_policy_alone_plays_the_rollouts():
    agent = search_agent(DICE, budget=40, policy=agents.make("random", DICE))
    report = arena.match(DICE, [agent, "random"], games=100, chunk=50, target_wins=1)
    assert report[0].win_interval[0] > 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"value": 3}, "value must be a function"),
        ({"policy": "scripted"}, "policy must be an agent"),
        ({"policy": agents.make("random", "starfarers")}, "is for starfarers"),
        ({"value": len, "horizon": 3}, "Unknown setting of a guided search 'horizon'"),
        ({"value": lambda leaves: [0.5]}, r"not an array of shape \(1,\)"),
        ({"value": lambda leaves: np.full(len(leaves), np.nan)}, "not finite"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(envs.AstrozooError, match=cause):
        search_agent(DICE, **arguments).act(decisions_of())


@pytest.mark.parametrize("rows", [3, -1, [5, 2, 2], slice(1, None, 4), np.arange(24) % 3 == 0, []])
def test_some_of_the_decisions(rows):
    decisions, bot = (
        decisions_of(game="merchant_prince"),
        agents.make("scripted", "merchant_prince"),
    )
    part, picked = decisions[rows], np.atleast_1d(np.arange(24)[rows])
    for name in ("observation", "action_mask", "seat", "game_id", "deal", "move"):
        assert np.array_equal(getattr(part, name), getattr(decisions, name)[picked])
    assert bot.act(part).tolist() == bot.act(decisions)[picked].tolist()
    assert [part.describe(n) for n in range(len(part))] == list(map(decisions.describe, picked))


def test_a_row_that_is_not_there_is_an_index_error():
    with pytest.raises(IndexError):
        decisions_of()[24]
    assert len(list(decisions_of(3))) == 3


def test_a_seat_for_each_row():
    batch, seats = envs.make_batch("merchant_prince", 6, players=3), np.array([2, 0, 1, 1, 0, 2])
    batch.reset(seed=0)
    step = batch.observe(seats)
    assert step.seat.tolist() == seats.tolist()
    for row, seat in enumerate(seats):
        assert np.array_equal(step.observation[row], batch.observe(seat).observation[row])
        assert np.array_equal(step.action_mask[row], batch.observe(seat).action_mask[row])
    for bad, cause in [
        (seats[:5], "each of the 6 rows"),
        (seats + 1, "0 to 2"),
        (seats / 2, "0 to 2"),
    ]:
        with pytest.raises(envs.AstrozooError, match=cause):
            batch.observe(bad)


@pytest.mark.long
def test_the_example_learns_from_search_to_beat_random_play():
    file = Path(__file__).parents[2] / "docs" / "examples" / "learn_from_search.py"
    example = runpy.run_path(str(file))
    assert example["main"](rounds=6)[0].win_interval[0] > 0.6
