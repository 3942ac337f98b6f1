"""A task's benchmark, and training on a task."""

import json

import numpy as np
import pandas as pd
import pytest
import torch

from astrozoo import agents, arena, envs, training
from astrozoo.arena.report.stats import Tally, normalized_mean
from astrozoo.envs import AstrozooError
from astrozoo.training.ppo.model import _standardised_by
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


def test_a_recipe_has_its_own_keys_for_a_task(tmp_path):
    def config_of(task):
        keys = {"eval_games": 8, "threads": 1, "envs": 8}
        run = training.train(
            "starfarers",
            tmp_path / str(task),
            256,
            recipe="scratch",
            task=task,
            config=keys,
            progress=False,
        )
        return json.loads((run / "config.json").read_text())

    whole, drill = config_of(None), config_of("Bargain")
    assert [stage["options"] for stage in whole["stages"]] == [{"max_offers": 0}, {}]
    assert [stage["options"] for stage in drill["stages"]] == [{}]


def test_a_stage_trains_on_its_own_options_and_is_evaluated_on_the_runs(tmp_path):
    def note(locals_, _):
        seen.append(locals_["env"].tables[0][0].pool.players)
        return True

    seen, stages = [], [{"options": {"Players": 4}}, {}]
    config = {"threads": 1, "eval_games": 12, "envs": 8, "stages": stages}
    run = training.train(
        DICE, tmp_path / "run", 256, recipe="scratch", config=config, callback=note, players=3
    )
    assert seen == [4] * 16 + [3] * 16
    assert set(pd.read_csv(run / "curve.csv")["options"]) == {"task full, players=3"}
    config["stages"] = [{"options": {"plyers": 4}}]
    with pytest.raises(AstrozooError, match="plyers"):
        training.train(DICE, tmp_path / "bad", 256, recipe="scratch", config=config)
    assert not (tmp_path / "bad").exists()


def test_the_barrier_keeps_every_move_alive(tmp_path):
    def rarest(barrier):
        stage = {"barrier": barrier, "entropy": 0, "learning_rate": 0.01, "minibatch": 256}
        config = {"threads": 1, "eval_games": 8, "envs": 128, "stages": [stage]}
        how = {"recipe": "scratch", "task": "solitaire", "config": config, "progress": False}
        run = training.train(DICE, tmp_path / str(barrier), 25_000, **how)
        chances = agents.make(run, DICE).probabilities(decisions)
        return np.quantile(chances[decisions.action_mask > 0], 0.1)

    batch = envs.make_batch(DICE, 256, players=1)
    batch.reset(seed=0)
    decisions = batch.decisions()
    assert rarest(0.1) > 5 * rarest(0)


def test_advantages_by_phase_have_one_scale_in_all_phases():
    noise = torch.randn(3000, 1, generator=torch.Generator().manual_seed(0))
    phases = torch.eye(4)[torch.arange(3000) % 3]  # the last phase never comes up
    found = _standardised_by(phases, noise * (phases @ torch.tensor([[1.0], [5], [10], [0]])))
    assert found.reshape(-1, 3).std(dim=0).tolist() == pytest.approx([1, 1, 1], abs=0.1)


def test_an_expert_takes_no_task(tmp_path):
    with pytest.raises(AstrozooError, match="task is for training a policy"):
        training.train(DICE, tmp_path, recipe="expert", task="short")


@pytest.mark.parametrize("task", envs.spec(PRINCE).tasks)
def test_staying_at_home_solves_no_task(task):
    """It earns a point a turn with no risk, which over a few turns is more than `scripted` does."""
    card = arena.benchmark(PRINCE, AlwaysFirst(), True, task=task)
    assert card.normalized < 0.7
