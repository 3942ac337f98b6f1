"""The autopilot makes the decisions of other phases, and a share of the learner's own."""

import pickle

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from astrozoo import agents, envs, training
from astrozoo.envs import AstrozooError
from support import DICE

PRINCE, TRUCKER = "merchant_prince", "galaxy_trucker"


class Slow:
    """The scripted bot, as an agent that is not compiled."""

    def __init__(self, game):
        self.inner, self.decisions = agents.make("scripted", game), 0

    def act(self, decisions):
        self.decisions += len(decisions)
        return self.inner.act(decisions)


def run(env, steps):
    rng, seen = np.random.default_rng(0), [env.reset()]
    seen += [env.step(envs.sample_actions(env.action_masks(), rng))[0] for _ in range(steps)]
    return np.array(seen)


@pytest.mark.parametrize("assist", [0.2, 0.8])
def test_the_autopilot_makes_that_share_of_the_decisions(assist):
    pilot = Slow(PRINCE)
    run(training.make_vec_env(PRINCE, 64, assist=assist, autopilot=pilot), 50)
    assert pilot.decisions / (pilot.decisions + 64 * 51) == pytest.approx(assist, abs=0.02)


@pytest.mark.parametrize("opponents", ["scripted", ["scripted", "random"]])
@pytest.mark.parametrize(
    "settings",
    [
        {"assist": 0.5},
        {"phases": ["weld"]},
        {"phases": ["reach"], "assist": 0.3, "skip_forced": True},
    ],
)
def test_a_compiled_autopilot_plays_as_one_in_python_does(settings, opponents):
    compiled, slow = (
        run(training.make_vec_env(TRUCKER, 8, opponents, autopilot=pilot, rounds=1, **settings), 60)
        for pilot in (None, Slow(TRUCKER))
    )
    assert np.array_equal(compiled, slow)


def test_assist_can_be_turned_on_and_off_and_is_pickled():
    plain, changed = (training.make_vec_env(PRINCE, 8) for _ in range(2))
    changed.set_assist(0.5)
    expected = run(training.make_vec_env(PRINCE, 8, assist=0.5), 20)
    assert np.array_equal(run(pickle.loads(pickle.dumps(changed)), 20), expected)
    changed.set_attr("assist", 0)
    alone = run(plain, 20)
    assert np.array_equal(run(changed, 20), alone)
    assert not np.array_equal(alone, expected)


def test_the_gymnasium_envs_take_assist():
    def moves(env):
        env.reset(seed=0)
        for _ in range(5):
            env.step(env.action_masks().argmax(axis=-1))
        return int(env._pool.infos["steps"][0])

    name = f"astrozoo/{TRUCKER}-v0"
    for make in (gymnasium.make, lambda *a, **k: gymnasium.make_vec(*a, 1, **k)):
        later = make(name)
        later.set_assist(0.9)
        assert moves(later) == moves(make(name, assist=0.9)) != moves(make(name))


@pytest.mark.parametrize("assist", [1, -0.1, "half", True, float("nan"), None])
def test_a_bad_assist_is_refused(assist):
    with pytest.raises(AstrozooError, match="at least 0 and less than 1"):
        training.make_vec_env(DICE, 2, assist=assist)


def test_the_schedule_lowers_assist_to_nothing_in_each_call_of_learn():
    class Watch(BaseCallback):
        def _on_step(self):
            seen.append(env.assist)
            return True

    env = training.make_vec_env(DICE, 4)
    model = MaskablePPO("MlpPolicy", env, n_steps=2, batch_size=8, n_epochs=1, seed=0)
    with pytest.raises(AstrozooError, match="assist, which is 0"):
        model.learn(8, training.AssistSchedule())
    for _ in range(2):
        seen = []
        env.set_assist(0.6)
        model.learn(32, [training.AssistSchedule(), Watch()], reset_num_timesteps=False)
        assert seen[::2] == pytest.approx([0.6, 0.4, 0.2, 0])
