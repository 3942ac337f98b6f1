"""A state from outside is refused in one line, or else compiled code can safely play on from it."""

import numpy as np
import pytest

from astrozoo import envs
from astrozoo.conformance.edits import edited_positions, forged_states, write
from astrozoo.envs.core.records import cells_of
from astrozoo.envs.engine import find_game
from support import case_of, every_game, quick


@every_game
def test_every_number_is_held_to_its_bounds(game):
    batch = envs.make_batch(game, 1)
    batch.reset(seed=0)
    sound = batch.game_state.copy()
    for cell in cells_of(find_game(game).State):
        room = np.iinfo(f"i{cell.field.element.itemsize}")
        for value in (cell.field.low - 1, cell.field.high + 1):
            if room.min <= value <= room.max:
                state = sound.copy()
                write(state, cell, value)
                with pytest.raises(envs.InvariantError) as refusal:
                    batch.load(state)
                assert f"{cell.path} must be" in str(refusal.value)


@pytest.mark.slow
@every_game
def test_many_forged_states(game):
    forged_states(case_of(game), quick(game), 30_000)


@pytest.mark.slow
@every_game
def test_ten_thousand_random_edits(game):
    tables = [{}, *case_of(game).variants]
    for seed, options in enumerate(tables):
        edited_positions(case_of(game), options, -(-10_000 // len(tables)), 600, seed, shown=50)
