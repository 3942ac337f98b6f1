"""The solver against the rules' reference values, and the scripted bot against the solver."""

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.agents.games.empire_admiral_fleet.optimal import solve
from astrozoo.envs.empire_admiral_fleet.options import POWERS, Options
from support import DICE, play_out

ONLY_POWER = (6.199441, 5.695135, 5.695135, 7.317716, 5.695135, 5.143449)
KEPT_AS_EMPIRE = (6.577263, 4.794828, 4.794828, 8.669031, 4.521629, 0.542131)


def mean_score(agent, games=100_000, **options):
    batch = envs.make_batch(DICE, games, players=1, autoreset=False, **options)
    batch.reset(seed=0)
    *_, last = play_out(batch, agents.make(agent, DICE))
    return last.scores.mean(), 3 * last.scores.std() / np.sqrt(games)


def test_reference_values():
    standard = solve(Options(players=1))
    assert round(standard.value(), 6) == 7.172255
    assert tuple(round(standard.value(empire), 6) for empire in range(6)) == KEPT_AS_EMPIRE
    assert round(solve(Options(players=1, powers=())).value(), 6) == 5.695135


@pytest.mark.parametrize(("power", "value"), list(zip(POWERS, ONLY_POWER, strict=True)))
def test_reference_values_with_one_power(power, value):
    assert round(solve(Options(players=1, powers=(power,))).value(), 6) == value


@pytest.mark.parametrize("options", [{}, {"colony_reroll": "any", "forced_keep": True}])
def test_optimal_scores_what_it_promises_and_scripted_nearly_as_much(options):
    best = solve(Options(players=1, **options)).value()
    mean, margin = mean_score("optimal", **options)
    assert mean == pytest.approx(best, abs=margin)
    assert mean_score("scripted", **options)[0] > 0.95 * best


def test_optimal_refuses_a_table():
    env = envs.make(DICE)
    env.reset(seed=0)
    with pytest.raises(envs.AstrozooError, match="players=1"):
        agents.make("optimal", DICE).choose(env)
