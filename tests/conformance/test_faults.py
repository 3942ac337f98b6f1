"""The kinds of fault that users of similar projects report, looked for in every game."""

import copy
import pickle
import random

import numpy as np
import pytest

from astrozoo import agents, envs
from support import Mixed, every_game, is_over, play_on, quick, same_step


def trajectory(env, game, steps=60):
    """The observations of some play, which show the luck but not the seed."""
    player, seen = Mixed(game), []
    while len(seen) < steps and not is_over(env):
        seen.append(env.last()[0]["observation"].tobytes())
        env.step(player.choose(env))
    return tuple(seen)


@every_game
def test_seeds_are_used_private_and_not_repeated(game):
    def stories(seed):
        env = envs.make(game)
        env.reset(seed=seed)
        first = trajectory(env, game)
        np.random.seed(random.getrandbits(30))
        env.reset()
        return first, trajectory(env, game)

    assert stories(1) == stories(1)
    assert len({*stories(1), *stories(2), *stories(2**64 - 1), *stories(None)}) == 8


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
@every_game
def test_a_copy_goes_on_with_the_game_by_itself(game, clone):
    env = envs.make(game)
    env.reset(seed=0)
    play_on(env, Mixed(game), 7)
    twin, before = clone(env), env.game_state.copy()
    assert twin.log() == env.log()
    told = trajectory(twin, game)
    assert env.game_state.tobytes() == before.tobytes()
    assert trajectory(env, game) == told


@every_game
def test_a_pickled_batch_goes_on(game):
    batch, bot = envs.make_batch(game, 4, max_steps=30), agents.make("random", game)
    batch.reset(seed=0)
    batch.step(bot.act(batch.decisions()))
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(50):
        assert same_step(*(each.step(bot.act(each.decisions())) for each in (batch, twin)))


@every_game
def test_last_hands_each_seat_all_its_rewards(game):
    env, player = envs.make(game, reward="score", **quick(game)), Mixed(game)
    for seed in range(4, 24):  # until someone scores, which a short game does not promise
        env.reset(seed=seed)
        start, received = env.scores, dict.fromkeys(env.agents, 0.0)
        for agent in env.agent_iter():
            _, reward, terminated, truncated, _ = env.last()
            received[agent] += reward
            env.step(None if terminated or truncated else player.choose(env))
        assert received == {agent: env.scores[agent] - start[agent] for agent in start}
        if any(received.values()):
            break
    assert any(received.values())


@every_game
def test_max_steps_truncates_with_no_winner_and_keeps_the_final_state(game):
    kept, replaced = (envs.make_batch(game, 4, autoreset=a, max_steps=3) for a in (False, True))
    kept.reset(seed=0)
    replaced.reset(seed=0)
    for _ in range(3):
        actions = Mixed(game).act(kept.decisions())
        last, step = kept.step(actions), replaced.step(actions)
    assert step.truncated.all()
    assert not step.terminated.any()
    assert not step.rewards.any()
    assert step.action_mask.any(axis=1).all()
    assert step.final_state.tobytes() == kept.game_state.tobytes()
    assert np.array_equal(replaced.observe(states=step.final_state).observation, last.observation)


@every_game
def test_masks_are_for_the_seat_to_act_and_refuse_all_else(game):
    env, player = envs.make(game), Mixed(game)
    env.reset(seed=0)
    for _ in range(8):
        before = env.game_state.tobytes()
        for agent in env.agents:
            assert env.observe(agent)["action_mask"].any() == (agent == env.agent_selection)
        for action in np.flatnonzero(env.last()[0]["action_mask"] == 0):
            with pytest.raises(envs.IllegalActionError, match=f"Action {action} .*Legal now"):
                env.step(action)
        assert env.game_state.tobytes() == before
        env.step(player.choose(env))


@every_game
def test_returned_arrays_are_the_callers_own(game):
    batch, twin = envs.make_batch(game, 4, max_steps=5), envs.make_batch(game, 4, max_steps=5)
    batch.reset(seed=0)
    twin.reset(seed=0)
    player, earlier = Mixed(game), []
    for _ in range(12):
        actions = player.act(twin.decisions())
        step, vandalised = twin.step(actions), batch.step(actions)
        assert same_step(step, vandalised)
        earlier.append((step, copy.deepcopy(step)))
        shown = batch.decisions()
        arrays = [getattr(vandalised, name) for name in step.__slots__]
        for array in (*arrays, shown.observation, shown.action_mask, shown.view, shown.seat):
            array.view(np.uint8)[...] = 1
    assert all(same_step(*pair) for pair in earlier)

    env = envs.make(game)
    env.reset(seed=0)
    first = env.last()[0]
    expected = copy.deepcopy(first)
    env.last()[0]["action_mask"][:] = 0
    env.step(first["action_mask"].argmax())
    assert all(np.array_equal(first[key], expected[key]) for key in first)
