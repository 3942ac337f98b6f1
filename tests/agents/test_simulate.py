import numpy as np

from astrozoo import agents, envs
from astrozoo.agents.search.simulate import NO_MOVE, final_values, simulate
from astrozoo.envs.engine import Runner
from support import DICE, decisions_at, samples, scrambled

PRINCE = "merchant_prince"


def to_the_end(pool, seats):
    bot = agents.make("random", pool.compiled.game.NAME)
    Runner(pool, [bot], np.zeros((pool.count, pool.players), np.int64)).play(pool.all)
    return final_values(pool, seats)


def test_the_moves_of_a_decision_meet_the_same_worlds_and_the_same_luck():
    decisions = decisions_at(DICE, samples(DICE)[:6])
    first = decisions.action_mask.argmax(axis=1)
    moves = np.column_stack([first, first, np.full(6, NO_MOVE)])
    values = simulate(decisions, moves, to_the_end, worlds=32)
    assert values.shape == (6, 3, 32)
    assert np.array_equal(values[:, 0], values[:, 1])
    assert np.isnan(values[:, 2]).all()
    assert {0, 1} <= set(values[:, 0].ravel())
    assert np.array_equal(simulate(decisions[2:], moves[2:, :1], to_the_end, 32), values[2:, :1])


def test_the_values_depend_on_no_secret():
    states, rng = samples(PRINCE)[:8], np.random.default_rng(0)
    truth = decisions_at(PRINCE, states)
    twins = [scrambled(PRINCE, states[[row]], seat, rng) for row, seat in enumerate(truth.seat)]
    other = decisions_at(PRINCE, np.concatenate(twins), seed=1000, seats=truth.seat)
    moves = envs.sample_actions(truth.action_mask, rng)[:, None]
    values = simulate(truth, moves, to_the_end, 8)
    assert values.std() > 0
    assert np.array_equal(simulate(other, moves, to_the_end, 8), values)
