"""The faster forms of an interface play the same games as the plain ones."""

import gymnasium
import numpy as np
import pytest

from astrozoo import envs
from support import Mixed, env_id, every_game, quick, same_step


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@every_game
def test_the_native_vector_env_agrees_with_gymnasiums_own(game, mode):
    options = quick(game, max_steps=300, opponents=["scripted"])
    native = gymnasium.make_vec(env_id(game), 4, autoreset_mode=mode, **options)
    looped = gymnasium.make_vec(env_id(game), 4, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == looped.metadata["autoreset_mode"]
    ours, theirs = native.reset(seed=5), looped.reset(seed=5)
    rng, endings = np.random.default_rng(0), 0
    while endings < 8:
        actions = envs.sample_actions(ours[-1]["action_mask"], rng)
        ours, theirs = native.step(actions), looped.step(actions)
        for mine, other in zip(ours[:-1], theirs[:-1], strict=True):
            assert np.allclose(mine, other)
        assert ours[-1].keys() == theirs[-1].keys()
        assert np.array_equal(ours[-1]["action_mask"], theirs[-1]["action_mask"])
        assert ours[-1]["action_mask"].any(axis=1).all()
        for row in np.flatnonzero(ours[-1].get("_final_obs", [])):
            assert np.array_equal(ours[-1]["final_obs"][row], theirs[-1]["final_obs"][row])
        endings += (ours[2] | ours[3]).sum()


@every_game
def test_threads_and_reused_arrays_change_nothing(game):
    plain, fast = (envs.make_batch(game, 9, threads=n, max_steps=40) for n in (1, 2))
    step, reused, player = plain.reset(seed=0), fast.reset(seed=0), Mixed(game)
    for _ in range(100):
        actions = player.act(plain.decisions())
        step = plain.step(actions)
        assert fast.step(actions, out=reused) is reused
        assert same_step(step, reused)
