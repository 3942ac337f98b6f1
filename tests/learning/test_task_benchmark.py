"""A task's benchmark, and training on a task."""

import json

import numpy as np
import pandas as pd
import pytest

from astrozoo import agents, arena, envs, training
from astrozoo.arena.report.stats import Tally, normalized_mean
from astrozoo.envs import AstrozooError
from support import DICE

PRINCE = "merchant_prince"


class AlwaysFirst:
    def act(self, decisions):
        return decisions.action_mask.argmax(axis=1)


class Watcher:
    """Plays at random, and notes the phases in which it is asked."""

    def __init__(self, game):
        self.inner, self.phases = agents.make("random", game), set()

    def act(self, decisions):
        self.phases.update(decisions.view.phase.argmax(axis=1).tolist())
        return self.inner.act(decisions)


@pytest.mark.parametrize(("game", "task"), [(PRINCE, "discard"), (DICE, "solitaire")])
def test_random_is_0_and_scripted_is_1(game, task):
    low, high = (arena.benchmark(game, each, True, task=task) for each in ("random", "scripted"))
    assert (low.normalized, high.normalized) == (0, 1)
    assert low.mean_score == high.random_score < high.mean_score
    assert (high.win_share is None) == (task == "solitaire")
    assert high.task == envs.spec(game).tasks[task].id


def test_the_agent_is_asked_in_the_tasks_phases_alone():
    watcher = Watcher(PRINCE)
    card = arena.benchmark(PRINCE, watcher, True, task="discard")
    assert watcher.phases == {envs.spec(PRINCE).Phase.DISCARDING}
    assert card.normalized_interval[0] < 0 < card.normalized_interval[1] < 0.5


def test_a_match_on_a_task_tells_what_happened_and_resumes_only_as_that_task(tmp_path):
    report = arena.match(PRINCE, ["random", "scripted"], 8, task="discard", out=tmp_path)
    assert report.agents[0].mean_score > 20
    assert len(report.mean_stats())
    with pytest.raises(AstrozooError, match=r"task=.*discard"):
        arena.match(PRINCE, ["random", "scripted"], 8, out=tmp_path)


def test_the_command_plays_a_match_on_a_task_but_no_tournament(astrozoo):
    line = PRINCE, "random", "scripted", "--games", 8, "--task", "discard", "--json"
    expected = arena.match(PRINCE, ["random", "scripted"], 8, task="discard")
    printed = json.loads(astrozoo("match", *line)[1])
    assert printed == json.loads(json.dumps(expected.to_dict()))
    assert printed["task"] == envs.spec(PRINCE).tasks["discard"].id
    assert printed["task"] in repr(expected)
    status, _, err = astrozoo("tournament", *line)
    assert (status, "No such option" in err) == (2, True)


def test_the_interval_covers_the_true_score_about_95_times_in_100():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        luck = rng.normal(size=100)
        tallies = [Tally(mean + luck + rng.normal(size=100), np.ones(100)) for mean in (1.4, 0, 2)]
        low, high = normalized_mean(*tallies).interval
        covered += low <= 0.7 <= high
    assert 930 <= covered <= 970


def test_the_commands_list_score_and_save(astrozoo, tmp_path):
    status, listed, _ = astrozoo("tasks", "starfarers")
    assert (status, "navigate" in listed, "weld" in listed) == (0, True, False)
    line = ("benchmark", DICE, "pretrained", "--task", "short", "--quick", "--json", "--out")
    first, again = (json.loads(astrozoo(*line, tmp_path)[1]) for _ in range(2))
    assert first == again == json.loads((tmp_path / "benchmark.json").read_text())
    assert first["task"] == f"astrozoo/{DICE}-short-v0"


def test_the_scratch_recipe_learns_a_task_with_no_teacher(tmp_path):
    config = {"threads": 1, "eval_games": 200}
    run = training.train(DICE, tmp_path, 100_000, recipe="scratch", task="solitaire", config=config)
    assert arena.benchmark(DICE, run, task="solitaire").normalized > 0.6
    assert set(pd.read_csv(run / "curve.csv")["options"]) == {"task solitaire"}
    with pytest.raises(AstrozooError, match="keeps a run's task"):
        training.train(DICE, run, 200_000, task="short", resume=True)


@pytest.mark.parametrize("game", envs.games())
def test_no_scratch_recipe_asks_a_teacher(game):
    config = training.Config.parse(training.run.config.read_recipe(game, "scratch"), "key")
    assert not any(stage.needs_teacher for stage in config.stages)
    assert not config.head_start


def test_an_expert_takes_no_task(tmp_path):
    with pytest.raises(AstrozooError, match="task is for training a policy"):
        training.train(DICE, tmp_path, recipe="expert", task="short")


@pytest.mark.parametrize("task", envs.spec(PRINCE).tasks)
def test_staying_at_home_solves_no_task(task):
    """It earns a point a turn with no risk, which over a few turns is more than `scripted` does."""
    card = arena.benchmark(PRINCE, AlwaysFirst(), True, task=task)
    assert card.normalized < 0.7
