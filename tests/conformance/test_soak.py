"""100 million decisions of each game, with every index, bound and invariant checked."""

import resource

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.conformance.rules import invariants_hold
from support import case_of, every_game, quick

ROWS = 1024
ALLOWED_GROWTH = 1.1


def soak(game, options, seed, decisions):
    """The scripted bot makes most moves in a quarter of the rows; all others are random."""
    batch = envs.make_batch(game, ROWS, checked=True, **options)
    step, bot, rng = (
        batch.reset(seed=seed),
        agents.make("scripted", game),
        np.random.default_rng(seed),
    )
    endings = 0
    for _ in range(-(-decisions // ROWS)):
        actions = envs.sample_actions(step.action_mask, rng)
        guided = np.flatnonzero(rng.random(ROWS // 4) < 0.9)
        actions[guided] = bot.act(batch.decisions(guided))
        endings += len(batch.step(actions, out=step).final_state)
    assert endings > 0


@pytest.mark.slow
@every_game
def test_soak(game):
    """Each option set is played twice, and the second pass needs no more memory than the first."""
    option_sets = [{}, *(quick(game, **options) for options in case_of(game).option_sets)]
    peaks = []
    for lap in range(2):
        for number, options in enumerate(option_sets):
            soak(game, options, (2 * number + lap) * ROWS, -(-50_000_000 // len(option_sets)))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    print(f"{game}: peak memory {peaks[0]} and then {peaks[1]} kB")
    assert peaks[1] < ALLOWED_GROWTH * peaks[0]


@pytest.mark.slow
@every_game
def test_invariants_at_length(game):
    for seed, options in enumerate(case_of(game).option_sets):
        invariants_hold(case_of(game), options, games=2000, seed=10_000 * seed)
