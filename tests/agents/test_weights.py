"""A scripted bot's weights are numbers, and no numbers make it fail unseen."""

import math

import gymnasium
import pytest

from astrozoo import envs
from astrozoo.agents.scripted import scripted_agent
from support import DICE, env_id


@pytest.mark.parametrize("value", [None, math.nan, "nan", "many", [1, 2], {}, 10**400, 1j])
def test_a_weight_that_is_no_number_is_refused_by_name(value):
    with pytest.raises(envs.AstrozooError, match="The weight enough must be a number, not"):
        scripted_agent(DICE, weights={"enough": value})


def test_a_weight_that_the_bot_needs_positive_is_refused_below_zero():
    with pytest.raises(envs.AstrozooError, match="The weight effort must be at least 0"):
        scripted_agent("starfarers", weights={"effort": (0.4, -1)})


def test_a_bot_that_forfeits_says_so():
    broken = scripted_agent("merchant_prince", weights={"worth": math.inf, "temper": -math.inf})
    env = gymnasium.make_vec(env_id("merchant_prince"), 8, opponents=broken)

    def play():
        env.reset(seed=0)
        for _ in range(20):
            env.step(env.action_masks().argmax(axis=1))

    with pytest.warns(UserWarning, match="bot of merchant_prince chose an illegal action"):
        play()
