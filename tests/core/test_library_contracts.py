"""Arguments and attributes of Gymnasium's and PettingZoo's contracts are honoured or refused."""

import pickle

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence

from astrozoo import envs
from support import DICE, env_id

ID, PRINCE = env_id(DICE), "merchant_prince"


def twins(mode, **settings):
    """The native vector env, and Gymnasium's loop over single ones."""
    settings |= {"target_wins": 1}
    return (
        gymnasium.make_vec(ID, 4, autoreset_mode=mode, **settings),
        gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **settings),
    )


def assert_same(ours, theirs):
    for mine, other in zip(ours[:-1], theirs[:-1], strict=True):
        assert np.allclose(mine, other)
    present = theirs[-1]["_action_mask"]
    assert ours[-1].keys() == theirs[-1].keys()
    assert np.array_equal(ours[-1]["_action_mask"], present)
    assert np.array_equal(ours[-1]["action_mask"][present], theirs[-1]["action_mask"][present])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("limit", [None, 5])
def test_limits_resets_and_frames_are_those_of_gymnasiums_own_vector_env(mode, limit):
    native, looped = twins(mode, max_episode_steps=limit, render_mode="ansi_list")
    assert_same(native.reset(seed=1), looped.reset(seed=1))
    rng, truncations = np.random.default_rng(0), 0
    for turn in range(60):
        actions = envs.sample_actions(native.action_masks(), rng)
        ours = native.step(actions)
        assert_same(ours, looped.step(actions))
        truncations += ours[3].sum()
        marked = (ours[2] | ours[3]) & (mode == "Disabled") | (rng.random(4) < 0.05)
        if marked.any():
            seed = [None, turn, [None, 7, None, 9]][turn % 3]
            assert_same(
                *(e.reset(seed=seed, options={"reset_mask": marked}) for e in (native, looped))
            )
        if turn % 7 == 0:
            assert native.render() == looped.render()
            native = pickle.loads(pickle.dumps(native))
    assert bool(truncations) == bool(limit)


def test_without_autoreset_a_finished_game_must_be_reset():
    env = twins("Disabled", max_episode_steps=1)[0]
    env.reset(seed=0)
    env.step(env.action_masks().argmax(axis=1))
    with pytest.raises(envs.ResetNeededError, match="reset_mask"):
        env.step(env.action_masks().argmax(axis=1))


def test_a_reset_mask_that_cannot_be_honoured_is_refused():
    env, some = twins("Disabled")[0], np.array([True, False, False, True])
    with pytest.raises(envs.ResetNeededError):
        env.reset(options={"reset_mask": some})
    env.reset(seed=0)
    for mask in ([0, 3], some[:3], some.astype(int), some & False):
        with pytest.raises(envs.AstrozooError, match="reset_mask must be 4 booleans"):
            env.reset(options={"reset_mask": mask})
    with pytest.raises(envs.AstrozooError, match="share their starting positions"):
        env.reset(options={"reset_mask": some, "game_state": None})


def test_a_single_env_collects_frames():
    env = gymnasium.make(ID, render_mode="rgb_array_list")
    for each in env, gymnasium.make(env.spec):
        each.step(each.reset(seed=0)[1]["action_mask"].argmax())
        assert each.render_mode == "rgb_array_list"
        assert [frame.shape[2] for frame in each.render()] == [3, 3]
        assert each.render() == []


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_np_random_governs_the_deals(make):
    one, other = make(ID), make(ID)
    assert data_equivalence(one.reset(), other.reset(seed=one.np_random_seed))
    other.reset(seed=1)
    deals = []
    for env in one, other, make(ID):
        env.np_random = np.random.default_rng(3)
        deals.append([env.reset()[0].tobytes() for _ in range(4)])
    assert deals[0] == deals[1] == deals[2]
    assert len(set(deals[0])) > 1


@pytest.mark.parametrize("players", [2, 5])
def test_max_cycles_counts_parallel_steps(players):
    env = pettingzoo.make("parallel", env_id(PRINCE), max_cycles=25, players=players)
    rng = np.random.default_rng(0)
    for seed in range(2):
        seen, steps = env.reset(seed=seed)[0], 0
        while env.agents:
            actions = {each: envs.sample_actions(seen[each]["action_mask"], rng) for each in seen}
            seen, _, terminations, truncations, _ = env.step(actions)
            env, steps = pickle.loads(pickle.dumps(env)), steps + 1
        assert (steps, all(truncations.values()), any(terminations.values())) == (25, True, False)


def test_agent_selection_cannot_be_given_to_another_seat():
    env = envs.make(DICE)
    env.reset(seed=0)
    actor, action = env.agent_selection, next(iter(env.legal_moves()))
    (env.agent_selection,) = set(env.agents) - {actor}
    with pytest.raises(envs.AstrozooError, match="the rules choose who acts"):
        env.step(action)
    env.agent_selection = actor
    env.step(action)
