"""Every interface, compiled or not, plays the same game step for step."""

import gymnasium
import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.engine import find_game
from support import Mixed, env_id, every_game, every_table, is_over, quick, same_step

UNCOMPILED_STEPS = 500


@every_table
def test_uncompiled_rules_agree(game, options):
    """The checked proxies also check each index and each write, in states and in views."""
    rules, env, player = find_game(game), envs.make(game, **options), Mixed(game)
    env.reset(seed=1)
    state = rules.State.over(env.game_state.copy())
    for count in range(UNCOMPILED_STEPS):
        if is_over(env):
            break
        seat, decisions = rules.to_act(state), env.decisions()
        assert env.agent_selection == f"player_{seat}"
        if count % 10 == 0:
            mask, view = np.zeros_like(decisions.action_mask[0]), rules.View()
            rules.legal(state, seat, mask)
            rules.observe(state, seat, view)
            assert np.array_equal(mask, decisions.action_mask[0])
            assert bytes(view) == decisions.view.tobytes()
        action = player.choose(env)
        env.step(action)
        rules.step(state, seat, action)
        assert bytes(state) == env.game_state.tobytes()
    rules.check(state)


@every_table
def test_aec_and_batch_agree(game, options):
    options = options | {"max_steps": 400}
    batch, env, player = (
        envs.make_batch(game, 3, **options),
        envs.make(game, **options),
        Mixed(game),
    )
    step, endings = batch.reset(seed=10), 0
    env.reset(seed=12)
    while endings < 2:
        seen = env.last()[0]
        assert env.agent_selection == f"player_{step.seat[2]}"
        assert np.array_equal(seen["observation"], step.observation[2])
        assert np.array_equal(seen["action_mask"], step.action_mask[2])
        actions = player.act(batch.decisions())
        step = batch.step(actions)
        env.step(actions[2])
        assert list(env.rewards.values()) == step.rewards[2].tolist()
        assert list(env.scores.values()) == step.scores[2].tolist()
        assert env.terminations["player_0"] == step.terminated[2]
        assert env.truncations["player_0"] == step.truncated[2]
        if is_over(env):
            assert step.final_state[-1].tobytes() == env.game_state.tobytes()
            assert batch.decisions().log(2) != env.log()
            endings += 1
            env.reset()
    assert np.array_equal(env.state(), batch.state()[2])
    assert batch.decisions().log(2) == env.log()


@every_table
def test_gymnasium_and_aec_agree(game, options):
    options = options | {"max_steps": 400, "reward": "score"}
    single = gymnasium.make(env_id(game), opponents="scripted", **options)
    env, bot, rng = (
        envs.make(game, **options),
        agents.make("scripted", game),
        np.random.default_rng(0),
    )
    observation, info = single.reset(seed=3)
    env.reset(seed=3)
    learner, total, over = f"player_{info['seat']}", 0.0, False
    start = env.scores[learner]
    while True:
        while not is_over(env) and env.agent_selection != learner:
            env.step(bot.choose(env))
        assert np.array_equal(env.observe(learner)["observation"], observation)
        assert is_over(env) == over
        if over:
            break
        assert np.array_equal(env.observe(learner)["action_mask"], info["action_mask"])
        action = envs.sample_actions(info["action_mask"], rng)
        env.step(action)
        observation, reward, terminated, truncated, info = single.step(action)
        total, over = total + reward, terminated or truncated
    assert total == env.scores[learner] - start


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


@pytest.mark.parametrize("game", [g for g in envs.games() if envs.spec(g).simultaneous])
@pytest.mark.parametrize("seed", range(3))
def test_parallel_and_aec_agree(game, seed):
    options = quick(game, players=3)
    parallel, env = envs.make_parallel(game, **options), envs.make(game, **options)
    seen, _ = parallel.reset(seed=seed)
    rng, plans = np.random.default_rng(seed), {agent: [] for agent in parallel.agents}
    while parallel.agents:
        actions = {agent: envs.sample_actions(seen[agent]["action_mask"], rng) for agent in plans}
        for agent, action in actions.items():
            if action != parallel.action_id("wait"):
                plans[agent].append((seen[agent], action))
        seen, rewards, *_ = parallel.step(actions)
    env.reset(seed=seed)
    while not is_over(env):
        shown, action = plans[env.agent_selection].pop(0)
        assert all(np.array_equal(shown[key], env.last()[0][key]) for key in shown)
        env.step(action)
    assert not any(plans.values())
    assert (env.rewards, env.scores, env.log()) == (rewards, parallel.scores, parallel.log())
