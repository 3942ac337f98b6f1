"""A scripted bot's weights are numbers, and no numbers make it fail unseen."""

import math

import pytest

from astrozoo import envs
from astrozoo.agents.scripted import scripted_agent
from support import DICE


@pytest.mark.parametrize("value", [None, math.nan, "nan", "many", [1, 2], {}, 10**400, 1j])
def test_a_weight_that_is_no_number_is_refused_by_name(value):
    with pytest.raises(envs.AstrozooError, match="The weight enough must be a number, not"):
        scripted_agent(DICE, weights={"enough": value})
