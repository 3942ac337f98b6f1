"""Tasks are named settings on each game's own spaces."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from astrozoo import envs, training
from astrozoo.benchmarks import learning
from astrozoo.envs import AstrozooError
from support import DICE

TASKS = [(game, task) for game in envs.games() for task in envs.spec(game).tasks.values()]


@pytest.mark.parametrize("game", envs.games())
def test_each_game_has_drills_a_short_game_and_the_full_one(game):
    *drills, short, full = envs.spec(game).tasks
    assert (short, full) == ("short", "full")
    assert 2 <= len(drills) <= 4


@pytest.mark.parametrize(("game", "task"), TASKS, ids=[task.id for _, task in TASKS])
def test_a_tasks_id_asks_only_in_its_phases_and_pays_progress(game, task):
    env, spec, rng = (
        gymnasium.make(task.id),
        envs.spec(game, **task.options),
        np.random.default_rng(0),
    )
    twin = gymnasium.make(
        f"astrozoo/{game}-v0", phases=task.phases, reward="progress", **task.options
    )
    assert (env.observation_space, env.action_space) == (spec.observation_space, spec.action_space)
    _, info = env.reset(seed=0)
    twin.reset(seed=0)
    for _ in range(30):
        phase = spec.Phase(env.view(env.seat).phase.argmax()).name
        assert task.phases is None or phase in task.phases
        action = envs.sample_actions(info["action_mask"], rng)
        _, reward, ended, _, info = env.step(action)
        assert reward == twin.step(action)[1]
        if ended:
            break
    assert env.options == spec.options


def test_a_task_takes_other_settings_but_not_another_value_of_its_own():
    env = training.make_vec_env(
        "starfarers", 2, task="Navigate", players=3, max_offers=0, reward="win"
    )
    config = env.tables[0][0].pool.config
    assert (config.options.players, config.reward) == (3, "win")
    for settings, message in [
        ({"task": "navigate", "max_offers": 2}, "sets max_offers to 0, not 2"),
        ({"task": "navigate", "phases": ["main"]}, "sets phases"),
        ({"task": "navigat"}, "navigate"),
    ]:
        with pytest.raises(AstrozooError, match=message):
            training.make_vec_env("starfarers", 2, **settings)


def test_a_new_game_policy_standardises_its_inputs_and_a_loaded_one_keeps_them(tmp_path):
    env = training.make_vec_env(DICE, 4, task="short")
    settings = {"n_steps": 2, "batch_size": 8, "policy_kwargs": {"game": DICE}, "seed": 0}
    model = MaskablePPO(training.GamePolicy, env, **settings).learn(8)
    gain = model.policy.arrays["input_gain"]
    assert gain.max() > 2
    with torch.no_grad():
        gain.fill_(1)
    model.save(tmp_path / "model.zip")
    loaded = MaskablePPO.load(tmp_path / "model.zip", env).learn(8)
    assert (loaded.policy.arrays["input_gain"] == 1).all()


def test_the_page_shows_the_tasks_and_the_stored_results():
    for page in learning.GUIDE, learning.PAGE:
        assert learning.refreshed(page) == page.read_text("utf-8")
