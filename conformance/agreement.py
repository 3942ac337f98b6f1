"""Every interface, compiled or not, plays the same game step for step."""

from typing import Any

import gymnasium
import numpy as np

from .. import envs
from ..agents.scripted import default_agent
from .case import Case, Options, check
from .play import Mixed, env_id, is_over

_UNCOMPILED_STEPS = 500


@check(each_option_set=True)
def uncompiled_rules(case: Case, options: Options) -> None:
    """Run as Python, with every index and write checked, the rules play the compiled game."""
    rules, env, player = case.rules, envs.make(case.game, **options), Mixed(case.game)
    env.reset(seed=1)
    state = rules.State.over(env.game_state.copy())
    for count in range(_UNCOMPILED_STEPS):
        if is_over(env):
            break
        seat, decisions = rules.to_act(state), env.decisions()
        assert env.agent_selection == f"player_{seat}", "`to_act` names another seat"
        if count % 10 == 0:
            mask, view = np.zeros_like(decisions.action_mask[0]), rules.View()
            rules.legal(state, seat, mask)
            rules.observe(state, seat, view)
            assert np.array_equal(mask, decisions.action_mask[0]), "`legal` writes another mask"
            assert bytes(view) == decisions.view.tobytes(), "`observe` writes another view"
        action = player.choose(env)
        env.step(action)
        rules.step(state, seat, action)
        assert bytes(state) == env.game_state.tobytes(), (
            f"the states differ after decision {count + 1}, {env.action_name(action)!r}"
        )
    rules.check(state)


@check(each_option_set=True)
def aec_and_batch(case: Case, options: Options) -> None:
    """An AEC env and a row of a batch play the same games from the same seed."""
    game, options = case.game, options | {"max_steps": 400}
    batch, env = envs.make_batch(game, 3, **options), envs.make(game, **options)
    step, player, endings = batch.reset(seed=10), Mixed(game), 0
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
            endings += 1
            env.reset()
            assert batch.decisions().log(2) == env.log()
    assert np.array_equal(env.state(), batch.state()[2])


@check(each_option_set=True)
def gymnasium_and_aec(case: Case, options: Options) -> None:
    """A Gymnasium env shows and pays its seat what an AEC env does."""
    game, options = case.game, options | {"max_steps": 400, "reward": "score"}
    single, env = gymnasium.make(env_id(game), **options), envs.make(game, **options)
    bot, rng = default_agent(game), np.random.default_rng(0)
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
        action = int(envs.sample_actions(info["action_mask"], rng))
        env.step(action)
        observation, reward, terminated, truncated, info = single.step(action)
        total, over = total + float(reward), terminated or truncated
    assert total == env.scores[learner] - start


@check(applies_to=lambda case: case.spec.simultaneous)
def parallel_and_aec(case: Case, options: Options) -> None:
    """Seats that plan in turn see and get what they would if they planned at the same time."""
    options = options | {"players": min(case.spec.player_counts, key=lambda count: abs(count - 3))}
    parallel, env = envs.make_parallel(case.game, **options), envs.make(case.game, **options)
    for seed in range(3):
        seen, rng = parallel.reset(seed=seed)[0], np.random.default_rng(seed)
        plans: dict[str, list[Any]] = {agent: [] for agent in parallel.agents}
        while parallel.agents:
            actions = {
                each: int(envs.sample_actions(seen[each]["action_mask"], rng)) for each in plans
            }
            for agent, action in actions.items():
                if action != parallel.action_id("wait"):
                    plans[agent].append((seen[agent], action))
            seen, rewards, *_ = parallel.step(actions)
        env.reset(seed=seed)
        while not is_over(env):
            shown, action = plans[env.agent_selection].pop(0)
            assert all(np.array_equal(shown[key], env.last()[0][key]) for key in shown), (
                "what a seat sees depends on how far the others have planned"
            )
            env.step(action)
        assert not any(plans.values())
        assert (env.rewards, env.scores, env.log()) == (rewards, parallel.scores, parallel.log())
