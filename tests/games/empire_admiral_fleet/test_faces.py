"""The faces of six dice as one number, against the plain way of counting them."""

import numpy as np

from astrozoo.envs.empire_admiral_fleet.rules.faces import THROWS, land, pips_on, showing
from astrozoo.envs.empire_admiral_fleet.state import Turn


def test_dice_land_show_and_add_up_as_they_would_one_by_one():
    rng, turn, faces = np.random.default_rng(0), Turn(), [1] * 6
    turn.faces[:] = 1
    throws = [(63, THROWS - 1), (63, 0), *rng.integers((64, THROWS), size=(500, 2)).tolist()]
    for dice, throw in throws:
        thrown = [die for die in range(6) if dice >> die & 1]
        for die in thrown:
            faces[die] = throw // 6**die % 6 + 1
        land(turn, dice, throw)
        assert list(turn.faces) == faces
        assert pips_on(turn, dice) == sum(faces[die] for die in thrown)
        for face in range(1, 7):
            assert showing(turn, face) == sum(1 << die for die in range(6) if faces[die] == face)
