"""A state from outside is refused in one line, or else compiled code can safely play on from it."""

import contextlib

import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.core.records import cells_of
from astrozoo.envs.engine import find_game
from support import every_game, positions, quick


def write(states, cell, value):
    raw = np.array([value], f"i{cell.field.element.itemsize}").view(np.uint8)
    states.view(np.uint8)[cell.offset : cell.offset + len(raw)] = raw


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


def fuzz(game, tries):
    """Change a few numbers within their bounds, and play on from what is let in."""
    options, rng = quick(game), np.random.default_rng(0)
    pool, cells = positions(game, **options), list(cells_of(find_game(game).State))
    fields = {}
    for cell in cells:
        fields.setdefault(id(cell.field), []).append(cell)
    fields = list(fields.values())
    batch = envs.make_batch(game, 2, checked=True, on_illegal="raise", **options)
    bot, admitted = agents.make("scripted", game), 0
    for _ in range(tries):
        state = pool[rng.integers(len(pool))][None].copy()
        for _ in range(rng.integers(1, 4)):
            field = fields[rng.integers(len(fields))]
            cell = field[rng.integers(len(field))]
            write(state, cell, rng.integers(cell.field.low, cell.field.high, endpoint=True))
        try:
            step = batch.load(state)
        except envs.AstrozooError as refusal:
            assert "\n" not in str(refusal)  # noqa: PT017 - being let in is as good
            continue
        admitted += 1
        # A forged state may come to break an invariant, but must never cause an IndexError.
        with contextlib.suppress(envs.InvariantError):
            batch.resample(seed=0)
            for _ in range(12):
                actions = bot.act(batch.decisions())
                actions[1] = envs.sample_actions(step.action_mask[1], rng)
                step = batch.step(actions)
    assert 0 < admitted < tries


@every_game
def test_forged_states(game):
    fuzz(game, 1500)


@pytest.mark.slow
@every_game
def test_many_forged_states(game):
    fuzz(game, 30_000)
