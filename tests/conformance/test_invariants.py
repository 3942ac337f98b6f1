"""Bounds and the rules' invariants hold after every step, and every option does something."""

import numpy as np
import pytest

from astrozoo import envs
from support import Mixed, case_of, every_game, every_table, play_out, quick, tables_of


def play_checked(game, options, games, seed):
    batch = envs.make_batch(game, games, autoreset=False, checked=True, keep_log=False, **options)
    batch.reset(seed=seed)
    for step in play_out(batch, Mixed(game, seed)):
        over = step.terminated | step.truncated
        assert np.array_equal(step.action_mask.any(axis=1), ~over)
        assert not (step.terminated & step.truncated).any()
        assert 0 <= step.observation.min() <= step.observation.max() <= 1


@every_table
def test_invariants(game, options):
    play_checked(game, options, games=32, seed=0)


@pytest.mark.slow
@every_game
def test_invariants_at_length(game):
    for seed, options in enumerate(tables_of(game)):
        play_checked(game, options, games=2000, seed=10_000 * seed)


def has_effect(game, options, name):
    """Whether the same actions give other masks, scores or endings without the option."""
    without = {key: value for key, value in quick(game, **options).items() if key != name}
    batches = [
        envs.make_batch(game, 64, autoreset=False, **each)
        for each in (quick(game, **options), without)
    ]
    player, steps = Mixed(game), [batch.reset(seed=0) for batch in batches]
    while all(
        np.array_equal(getattr(steps[0], part), getattr(steps[1], part))
        for part in ("action_mask", "seat", "scores", "terminated", "truncated")
    ):
        if not steps[0].action_mask.any():
            return False
        actions = player.act(batches[0].decisions())
        steps = [batch.step(actions) for batch in batches]
    return True


@every_game
def test_every_option_has_an_effect(game):
    for name in envs.spec(game).options.keys():  # noqa: SIM118 - iterating gives pairs
        variants = [options for options in tables_of(game) if name in options]
        assert any(has_effect(game, options, name) for options in variants), name


@every_game
def test_options_show_in_the_view_and_share_the_spaces(game):
    def first_view(**options):
        env = envs.make(game, **options)
        env.reset(seed=0)
        assert env.observation_space("player_0")["observation"] == envs.spec(game).observation_space
        return env.view("player_0")

    for options in case_of(game).VARIANTS:
        assert first_view(**options) != first_view(), options
