"""Training an expert: its gradient, its targets, and runs that resume and name an agent."""

import copy
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.numpy import load_file

from astrozoo import agents, arena, envs, training
from astrozoo.agents.expert.network import layout_of
from astrozoo.agents.expert.profile import profile_of
from astrozoo.agents.expert.weights import ExpertWeights, shipped
from astrozoo.envs.core.records import cells_of
from astrozoo.training.expert import trainer
from astrozoo.training.expert.config import ExpertConfig, ExpertStage
from astrozoo.training.expert.league import ExpertLeague
from astrozoo.training.expert.model import ValueModel
from astrozoo.training.run.config import read_recipe
from astrozoo.training.run.monitor import Monitor
from support import DICE, every_published_game

STAGES = [{"games": 200}, {"games": 100, "experts": 0.5, "budget": 8, "replay": 1}]
SMALL = {"steps": 40_000, "leg_steps": 10_000, "eval_games": 20, "tables": [{}], "stages": STAGES}


def train(out, **arguments):
    arguments = {"config": SMALL, "progress": False} | arguments
    return training.train(DICE, out, recipe="expert", **arguments)


def games_by(arrays, td_lambda, games=50, game=DICE, **keys):
    league = ExpertLeague(game, ExpertConfig())
    stage = ExpertStage(styles=0, noise=0, **keys)
    with ThreadPoolExecutor(1) as pool:
        rng = np.random.default_rng(0)
        return league.play(pool, [arrays], stage, games, td_lambda, rng)[0].result()


def upper_layers(model, levels):
    sums = torch.from_numpy(model.first_layer(levels.reshape(-1, levels.shape[2])))
    hidden = model.narrow((sums + model.wide_bias).relu()).relu()
    return model.out(hidden).view(len(levels), -1, 2).detach()


def shipped_model(game):
    model = ValueModel(layout_of(profile_of(game)))
    model.adopt(ExpertWeights.read(shipped(game), game).arrays)
    return model


@pytest.fixture
def model():
    return shipped_model(DICE)


def test_weights_come_back_from_the_model_as_they_went_in(model):
    for name, array in ExpertWeights.read(shipped(DICE), DICE).arrays.items():
        assert model.arrays()[name] == pytest.approx(array, abs=1e-5)


def test_targets_are_results_at_lambda_one_and_the_next_prediction_at_zero(model):
    played = games_by(model.arrays(), 1.0, games=1)
    assert (played.targets[:, :, 0] == played.wins[0]).all()
    played = games_by(model.arrays(), 0.0, games=1)
    # This also shows that the compiled network, in integers, agrees with torch.
    chances = upper_layers(model, played.levels)[:, :, 0].softmax(1).numpy()
    assert played.targets[:-1, :, 0] == pytest.approx(chances[1:], abs=0.005)
    assert played.targets[-1, :, 0].tolist() == played.wins[0].tolist()


def test_an_exploring_move_is_not_held_against_the_position_before_it(model):
    usual, played = (games_by(model.arrays(), 1.0, explore=each) for each in (0, 1))
    assert played.scores.mean() != usual.scores.mean()
    predicted = upper_layers(model, played.levels)[:, :, 0].softmax(1).numpy()
    assert (abs(played.targets[:, :, 0] - predicted) < 0.005).mean() > 0.99  # some have no choice
    # With a few such moves, a target is the result, or the prediction where the next one was made.
    played = games_by(model.arrays(), 1.0, explore=0.05)
    targets, chances = played.targets[:, 0, 0], upper_layers(model, played.levels)[:, :, 0]
    is_cut = abs(targets - chances.softmax(1)[:, 0].numpy()) < 0.005
    is_result = np.isin(targets, [0, 0.5, 1])
    assert 0.05 < is_cut.mean() < 0.5
    assert is_result.mean() > 0.1
    assert (is_cut | is_result | (targets == np.roll(targets, -1))).all()


def test_other_worlds_take_noise_out_of_the_returns_and_change_no_game():
    game = "galaxy_trucker"  # its bots peek, so a world need not suit every seat
    model = shipped_model(game)

    def play(worlds):
        played = games_by(model.arrays(), 1.0, 600, game, worlds=worlds)
        errors = played.targets[:, :, 1] - upper_layers(model, played.levels)[:, :, 1].numpy()
        return played.scores.tolist(), errors

    (scores, plain), (again, calm) = play(0), play(8)
    assert again == scores
    assert calm.var() < 0.65 * plain.var()
    assert abs(calm.mean() - plain.mean()) < 0.05 * plain.std()


def test_a_step_follows_the_gradient_of_the_loss_with_centred_inputs(model):
    played = games_by(model.arrays(), 0.5)

    def loss(of):
        return sum(np.multiply(of.learn(torch.optim.SGD(of.parameters(), 0), *batch), (1, 4)))

    batch, moved = ([(played.levels, played.targets)], 4), copy.deepcopy(model)
    before = loss(model)
    moved.learn(torch.optim.SGD([moved.increments], 0.002), *batch)
    expected = 0.002 * moved.increments.grad.square().sum().item()
    assert before - loss(moved) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(("stage", "is_learnt"), [({}, True), ({"mix_tables": False}, False)])
def test_the_network_learns_from_the_number_of_players(tmp_path, stage, is_learnt):
    tables, stages = [{}, {"players": 4}], [{"games": 20} | stage]
    train(tmp_path, steps=2000, config=SMALL | {"tables": tables, "stages": stages})
    layout, cells = layout_of(profile_of(DICE)), cells_of(profile_of(DICE).Features)
    row = layout.offsets[[cell.path for cell in cells].index("players")]
    arrays = load_file(tmp_path / "checkpoint.safetensors")
    assert (abs(arrays["exp_avg/increments"][row]).max() > 1e-6) == is_learnt


def test_a_run_learns_and_names_an_agent(tmp_path, astrozoo):
    status, _, errors = astrozoo(
        "train", DICE, "--recipe", "expert", "--out", tmp_path / "run", "--steps", "1e6"
    )
    assert status == 0, errors
    assert "of wins" in errors
    assert pd.read_csv(tmp_path / "run" / "curve.csv").steps.iloc[-1] >= 1e6
    assert (tmp_path / "run" / "curve.png").stat().st_size
    batch = envs.make_batch(DICE, 1)
    batch.reset(seed=0)
    agent = agents.make(str(tmp_path / "run"), DICE)
    level = agent.win_chances(batch.decisions())[0, 0]
    batch.game_state["players"]["total"][0, batch.observe().seat[0]] = 2
    assert agent.win_chances(batch.decisions())[0, 0] > level + 0.15
    assert arena.match(DICE, [tmp_path / "run", "random"], games=40)[0].win_share > 0.7


def test_a_stopped_run_resumes_to_the_same_weights_on_any_number_of_cores(tmp_path, monkeypatch):
    whole = train(tmp_path / "whole")
    save, calls = Monitor.save, iter([False, True])

    def stop_once(*arguments):
        if next(calls, False):
            raise KeyboardInterrupt
        save(*arguments)

    monkeypatch.setattr(Monitor, "save", stop_once)
    monkeypatch.setattr(trainer, "usable_cores", lambda: 1)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cut")
    cut = train(tmp_path / "cut", resume=True, config=None)
    assert (cut / "expert.safetensors").read_bytes() == (whole / "expert.safetensors").read_bytes()
    longer = train(cut, resume=True, config=None, steps=50_000)
    curve = pd.read_csv(longer / "curve.csv")
    assert curve.steps.iloc[-1] >= 50_000
    assert 0 < curve.low.min() < curve.high.max() < 1  # Student's would pass them on 20 games


def test_a_run_can_start_from_the_shipped_expert(tmp_path):
    slow = [{"games": 10, "learning_rate": [1e-7, 1e-7]}]
    run = train(tmp_path, start="expert", steps=500, config=SMALL | {"stages": slow})
    start, end = ExpertWeights.read(shipped(DICE), DICE), load_file(run / "checkpoint.safetensors")
    assert end["snapshot0/embedding"] == pytest.approx(start.arrays["embedding"], abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agent": "expert"}, "Give recipe alone"),
        ({"device": "cuda"}, "device is for training a policy"),
        ({"callback": print}, "callback is for training a policy"),
        ({"reward": "score"}, "Unknown empire_admiral_fleet option 'reward'"),
        ({"config": {"gamma": 1}}, "Unknown config key 'gamma'"),
        ({"start": "pretrained"}, "not an astrozoo expert weights file"),
        ({"resume": True}, "no run to resume"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(tmp_path, arguments, cause):
    with pytest.raises(envs.AstrozooError, match=cause):
        train(tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()


def test_a_run_resumes_by_its_own_recipe_and_by_no_other(tmp_path):
    train(tmp_path / "run", steps=500)
    for other in ({"recipe": "ppo"}, {"agent": "policy"}):
        with pytest.raises(envs.AstrozooError, match="keeps a run's recipe, which is expert"):
            training.train(DICE, tmp_path / "run", resume=True, **other)
    with pytest.raises(envs.AstrozooError, match="Add --recipe expert"):
        training.train(DICE, tmp_path / "again", config=tmp_path / "run" / "config.json")
    training.train(DICE, tmp_path / "run", 1000, resume=True, progress=False)
    assert pd.read_csv(tmp_path / "run" / "curve.csv").steps.iloc[-1] >= 1000


def test_a_run_keeps_the_weights_of_its_best_evaluation(tmp_path, monkeypatch):
    # At dice a poor network plays nearly as well as a good one, so the test supplies the merits.
    merits, judged, evaluate = iter([0.5, 0.7, 0.4, 0.6]), [], ExpertLeague.evaluate

    def with_merit(league, threads, network):
        judged.append(network["embedding"])
        return next(merits), evaluate(league, threads, network)[1]

    monkeypatch.setattr(ExpertLeague, "evaluate", with_merit)
    config = SMALL | {"leg_steps": 1000, "stages": [{"games": 20}]}
    train(tmp_path, start="expert", steps=2000, config=config)
    train(tmp_path, resume=True, config=None, steps=3000)
    assert pd.read_csv(tmp_path / "curve.csv")["steps"][0] == 0
    best = ExpertWeights.read(tmp_path, DICE).arrays["embedding"]
    assert [(each == best).all() for each in judged] == [False, True, False, False]


def test_a_released_run_that_was_killed_before_it_published_does_so_when_resumed(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "70b33cf" / "expert_run"
    run = shutil.copytree(stored, tmp_path / "run", ignore=shutil.ignore_patterns("expert.*"))
    train(run, resume=True, config=None)
    then, now = (ExpertWeights.read(path, DICE) for path in (stored, run))
    assert now.label.games == then.label.games
    assert all(now.arrays[name] == pytest.approx(then.arrays[name]) for name in then.arrays)


def test_a_step_pulls_back_a_sum_that_the_compiled_network_could_not_hold(model):
    played = games_by(model.arrays(), 0.5)
    with torch.no_grad():
        model.wide_bias[:2] = torch.tensor([30, -30])
        model.narrow.weight[:, :3] = 0  # so that nothing else moves these units
    model.learn(torch.optim.SGD(model.parameters(), 0), [(played.levels, played.targets)], 4)
    assert model.wide_bias.grad[:3].sign().tolist() == [1, -1, 0]


def test_seeds_train_as_single_runs_do_and_have_a_mean_curve(tmp_path):
    runs, single = (
        train(tmp_path / "runs", steps=4000, seeds=2),
        train(tmp_path / "single", steps=4000, seed=1),
    )
    weights = [each / "expert.safetensors" for each in (runs / "seed_0", runs / "seed_1", single)]
    assert weights[0].read_bytes() != weights[1].read_bytes() == weights[2].read_bytes()
    mean, *each = (pd.read_csv(runs / name / "curve.csv") for name in (".", "seed_0", "seed_1"))
    assert mean["steps"].tolist() == each[0]["steps"].tolist() != each[1]["steps"].tolist()
    last = (each[0]["mean"].iloc[-1] + each[1]["mean"].iloc[-1]) / 2
    assert mean["mean"].iloc[-1] == pytest.approx(last, abs=0.01)


@every_published_game
def test_each_recipe_fits_its_game_and_is_the_one_that_the_weights_name(game):
    recipe = ExpertConfig.parse(read_recipe(game, "expert"), "key")
    assert len(ExpertLeague(game, recipe).env_configs) == len(recipe.tables)
    assert ExpertConfig.parse(ExpertWeights.read(shipped(game), game).label.config, "key") == recipe
