"""Observations as small integers."""

import pickle

import gymnasium
import numpy as np
import pytest

from astrozoo import arena, envs
from astrozoo.envs import AstrozooError
from support import DICE, env_id, every_game


def assert_widens(narrow, wide, spec):
    assert narrow.dtype == spec.observation_space.dtype
    assert all(spec.observation_space.contains(row) for row in narrow)
    assert np.array_equal(narrow * spec.observation_scale, wide)


def assert_batches_agree(game, **settings):
    spec, rng = envs.spec(game, narrow=True, **settings), np.random.default_rng(0)
    batches = [envs.make_batch(game, 8, narrow=flag, **settings) for flag in (True, False)]
    steps = [batch.reset(seed=0) for batch in batches]
    for _ in range(200):
        assert_widens(steps[0].observation, steps[1].observation, spec)
        actions = envs.sample_actions(steps[0].action_mask, rng)
        steps = [batch.step(actions, out=step) for batch, step in zip(batches, steps, strict=True)]
    assert np.array_equal(batches[0].decisions().observation, steps[1].observation)
    copied = pickle.loads(pickle.dumps(batches[0]))
    assert_widens(copied.observe().observation, steps[1].observation, spec)


@every_game
def test_a_narrow_observation_times_the_scale_is_the_usual_one(game):
    assert_batches_agree(game)


def test_full_observations_can_be_narrow():
    assert_batches_agree(DICE, observation="full")


def test_the_type_is_the_smallest_that_loses_nothing():
    games = "merchant_prince", "galaxy_trucker", "starfarers", DICE
    types = [envs.spec(game, narrow=True).observation_space.dtype for game in games]
    assert types == [np.uint8, np.uint8, np.int16, np.int16]


def test_a_vector_env_gives_narrow_observations_and_its_opponents_play_the_same():
    spec, rng = envs.spec(DICE, narrow=True), np.random.default_rng(0)
    narrow, wide = (
        gymnasium.make_vec(env_id(DICE), 4, opponents="pretrained", narrow=flag)
        for flag in (True, False)
    )
    assert narrow.single_observation_space == spec.observation_space
    seen = [each.reset(seed=0)[0] for each in (narrow, wide)]
    for _ in range(60):
        assert_widens(*seen, spec)
        narrow = pickle.loads(pickle.dumps(narrow))
        actions = envs.sample_actions(wide.action_masks(), rng)
        seen = [each.step(actions)[0] for each in (narrow, wide)]


def test_a_step_of_the_other_type_is_not_reused():
    narrow, wide = (envs.make_batch(DICE, 2, narrow=flag) for flag in (True, False))
    for batch, other in ((narrow, wide), (wide, narrow)):
        actions = batch.reset(seed=0).action_mask.argmax(axis=1)
        with pytest.raises(AstrozooError, match="out must be a step"):
            batch.step(actions, out=other.reset(seed=0))


def test_narrow_is_refused_where_it_would_be_ignored():
    with pytest.raises(AstrozooError, match="narrow must be True or False, not 'no'"):
        envs.make_batch(DICE, 2, narrow="no")
    with pytest.raises(AstrozooError, match="narrow"):
        envs.make(DICE, narrow=True)
    with pytest.raises(AstrozooError, match="narrow"):
        arena.match(DICE, ["random"], games=2, narrow=True)
