"""The solver against the rules' reference values, and the scripted bot against the solver."""

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.agents.games.empire_admiral_fleet.optimal import solve
from astrozoo.envs.empire_admiral_fleet.components import DICE as DICE_COUNT
from astrozoo.envs.empire_admiral_fleet.components import ROLES, SYMBOL
from astrozoo.envs.empire_admiral_fleet.options import POWERS, Options, StoredOptions
from astrozoo.envs.empire_admiral_fleet.rules.turn import earns_bonus
from astrozoo.envs.empire_admiral_fleet.state import Turn
from support import DICE, play_out

ONLY_POWER = (6.199441, 5.695135, 5.695135, 7.317716, 5.695135, 5.143449)
KEPT_AS_EMPIRE = (6.577263, 4.794828, 4.794828, 8.669031, 4.521629, 0.542131)


def mean_score(agent, games=100_000, **options):
    batch = envs.make_batch(DICE, games, players=1, autoreset=False, **options)
    batch.reset(seed=0)
    *_, last = play_out(batch, agents.make(agent, DICE))
    return last.scores.mean(), 3 * last.scores.std() / np.sqrt(games)


def best_score(empire=None, **settings):
    """The solver's expected score of a fresh turn, or of rolling on with only an Empire kept."""
    options = Options(players=1, **settings)
    positions = solve(options).values[0, 0]
    if empire is not None:
        turn, stored = Turn(), StoredOptions()
        options.store(stored)
        turn.roles[0], turn.kept = empire, 1
        positions = solve(options).values[1, int(earns_bonus(turn, stored))]
    faces = [SYMBOL if die == empire else slice(SYMBOL) for die in reversed(range(DICE_COUNT))]
    return float(positions.reshape((SYMBOL + ROLES,) * DICE_COUNT)[tuple(faces)].mean())


def test_reference_values():
    assert round(best_score(), 6) == 7.172255
    assert tuple(round(best_score(empire), 6) for empire in range(6)) == KEPT_AS_EMPIRE
    assert round(best_score(powers=()), 6) == 5.695135


@pytest.mark.parametrize(("power", "value"), list(zip(POWERS, ONLY_POWER, strict=True)))
def test_reference_values_with_one_power(power, value):
    assert round(best_score(powers=(power,)), 6) == value


@pytest.mark.parametrize("options", [{}, {"colony_reroll": "any", "forced_keep": True}])
def test_optimal_scores_what_it_promises_and_scripted_nearly_as_much(options):
    best = best_score(**options)
    mean, margin = mean_score("optimal", **options)
    assert mean == pytest.approx(best, abs=margin)
    assert mean_score("scripted", **options)[0] > 0.95 * best


def test_optimal_refuses_a_table():
    env = envs.make(DICE)
    env.reset(seed=0)
    with pytest.raises(envs.AstrozooError, match="players=1"):
        agents.make("optimal", DICE).choose(env)
