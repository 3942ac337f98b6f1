import errno
import json
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from astrozoo import agents, arena, envs, training
from astrozoo.agents.neural.weights import Weights, pretrained_weights, unpack
from astrozoo.envs import AstrozooError
from astrozoo.training.muon import Muon
from astrozoo.training.ppo.config import Rollouts
from astrozoo.training.ppo.league import League
from astrozoo.training.ppo.teacher_env import TeacherVecEnv
from astrozoo.training.run.config import RECIPES, continued, next_segment, stage_steps
from astrozoo.training.run.folder import RunDir
from support import DICE, every_game, quick


def train(out, config=None, game=DICE, **arguments):
    return training.train(game, out, config=config, progress=False, **arguments)


def checkpoint(run):
    return unpack(run / "checkpoint.safetensors", "checkpoint", 1)


def files(run):
    return {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}


def assert_same_result(one, other):
    assert (one / "weights.safetensors").read_bytes() == (
        other / "weights.safetensors"
    ).read_bytes()
    ours, theirs = checkpoint(one)[1], checkpoint(other)[1]
    assert ours.keys() == theirs.keys()
    assert all((ours[name] == theirs[name]).all() for name in ours)


def test_a_run_leaves_its_folder_with_the_best_weights(run):
    config = json.loads((run / "config.json").read_text())
    assert (config["game"], config["steps"], config["seed"]) == (DICE, 2048, 0)
    curve = pd.read_csv(run / "curve.csv")
    assert curve["steps"].tolist() == [512, 1024, 1536, 2048]
    weights = Weights.read(run, DICE)
    assert weights.label.config == config
    assert curve.set_index("steps")["mean"][weights.label.steps] == curve["mean"].max()
    zipped = training.load(run / "model.zip", DICE, allow_pickle=True).policy.export()
    assert all((zipped[name] == array).all() for name, array in weights.arrays.items())
    with Image.open(run / "curve.png") as picture:
        assert picture.width > 400
    tags = EventAccumulator(str(run / "tensorboard")).Reload().Tags()["scalars"]
    assert {"train/agreement", "train/approx_kl", "rollout/ep_rew_mean"} <= set(tags)
    assert checkpoint(run)[0]["snapshots"] == 2


def test_the_seed_alone_decides_the_weights(run, tiny, tmp_path):
    assert_same_result(run, train(tmp_path / "same", run / "config.json"))
    other = checkpoint(train(tmp_path / "other", tiny, seed=2**64 - 1))[1]
    assert (other["policy/trunk0_weight"] != checkpoint(run)[1]["policy/trunk0_weight"]).all()


@pytest.mark.parametrize(
    ("fault", "writes", "raised"),
    [
        (KeyboardInterrupt(), 3, KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), 12, AstrozooError),
    ],
)
def test_a_stopped_run_resumes_to_the_same_weights(
    run, tiny, tmp_path, monkeypatch, fault, writes, raised
):
    countdown = iter(range(writes, -1, -1))

    def failing_sync(descriptor):
        if not next(countdown):
            raise fault

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing_sync)
        with pytest.raises(raised):
            train(tmp_path, tiny)
    assert not list(tmp_path.glob(".*.part"))
    assert_same_result(run, train(tmp_path, resume=True))


def test_a_resumed_run_can_be_made_longer_but_not_changed(run, tmp_path):
    out = shutil.copytree(run, tmp_path / "run")
    for change in ({"seed": 1}, {"players": 2}, {"steps": 100}, {"config": {"gamma": 0.5}}):
        with pytest.raises(AstrozooError, match="--resume"):
            train(out, resume=True, **change)
    with pytest.raises(AstrozooError, match=f"is for {DICE}"):
        train(out, game="starfarers", resume=True)
    train(out, resume=True, steps="2.56e3", target_wins="1")
    history = checkpoint(out)[0]["history"]
    assert history[:-1] == checkpoint(run)[0]["history"]
    assert (history[-1]["steps"], history[-1]["stage"]) == (2560, 1)


def test_a_named_recipe_is_one_more_file(tmp_path, monkeypatch):
    recipes = shutil.copytree(RECIPES, tmp_path / "recipes")
    (recipes / DICE / "brief.toml").write_text("steps = 64\neval_games = 2\ngamma = 0.5\n")
    monkeypatch.setattr("astrozoo.training.run.config.RECIPES", recipes)
    out = train(tmp_path / "run", recipe="Brief")
    config = json.loads((out / "config.json").read_text())
    assert (config["recipe"], config["steps"], config["gamma"]) == ("brief", 64, 0.5)
    assert checkpoint(train(out, recipe="brief", steps=128, resume=True))[0]["snapshots"] == 2
    with pytest.raises(AstrozooError, match="keeps a run's recipe, which is brief"):
        train(out, recipe="ppo", resume=True)
    with pytest.raises(AstrozooError, match="is for --recipe brief, not for ppo"):
        train(tmp_path / "again", out / "config.json")
    with pytest.raises(AstrozooError, match="Unknown recipe 'brief'"):
        train(tmp_path / "again", game="starfarers", recipe="brief")


def test_nothing_is_overwritten(run, tiny, tmp_path):
    before = files(run)
    with pytest.raises(AstrozooError, match="already holds a run"):
        train(run, tiny)
    assert files(run) == before
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(AstrozooError, match="not an empty folder"):
            train(out, tiny)
    with pytest.raises(AstrozooError, match="no run to resume"):
        train(tmp_path, resume=True)
    with RunDir(run).held(), pytest.raises(AstrozooError, match="Another run"):
        train(run, resume=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": {"player": 2}}, "Did you mean 'players'"),
        ({"teacher": "optimal"}, "only solitaire"),
        ({"teacher": "bot", "teacher_temperature": 0.1}, "a teacher that searches"),
        ({"teacher": "expert", "policy_exponent": 0.5}, "needs a teacher_temperature"),
        ({"stages": [{"opponents": {"scriptd": 1}}]}, "Did you mean 'scripted'"),
        ({"network": {"levels": ["nothing"]}}, "view field 'nothing'"),
        ({"stages": [{"copied": {"roling": 1}}]}, "Did you mean 'ROLLING'"),
        ({"stages": [{"smoothing": 2}]}, "smoothing must be from 0 to 1"),
        ({"start": "missing.safetensors"}, "no such file"),
        ({"start": "pretrained"}, "has another"),
        ({"game": "starfarers"}, "is for starfarers"),
    ],
)
def test_a_mistake_is_found_before_anything_is_written(tiny, tmp_path, change, message):
    with pytest.raises(AstrozooError, match=message):
        train(tmp_path / "run", tiny | change)
    assert not (tmp_path / "run").exists()


def test_fine_tuning_starts_from_the_weights_and_skips_imitation(run, tmp_path):
    out = train(tmp_path, {"eval_games": 4, "threads": 1}, steps=64, start=run, players=2)
    assert [stage["kind"] for stage in Weights.read(out, DICE).label.config["stages"]] == ["ppo"]
    start, tuned = Weights.read(run, DICE).arrays, checkpoint(out)[1]
    assert 0 < np.abs(start["trunk0_weight"] - tuned["policy/trunk0_weight"]).max() < 0.02


def test_fine_tuning_that_makes_a_policy_worse_keeps_the_start_as_the_best(tmp_path, capfd):
    ruinous = {"stages": [{"learning_rate": 1.0}], "eval_games": 200, "tables": [{"players": 1}]}
    ruinous["threads"] = 1
    out = training.train(DICE, tmp_path, 512, config=ruinous, start="pretrained")
    start, end = capfd.readouterr().err.splitlines()
    assert re.search(r" 0 of 512 .* start .* points \(95% interval \S+ to \S+\)  \(best\)", start)
    assert "(best)" not in end
    train(out, resume=True, steps=1024)
    best, pretrained = Weights.read(out, DICE), pretrained_weights(DICE)
    assert best.label.steps == 0
    zipped = training.load(out / "model.zip", DICE, allow_pickle=True).policy.export()
    for name, array in pretrained.arrays.items():
        assert (best.arrays[name] == array).all()
        assert (zipped[name] == array).all()


def test_an_empty_config_file_gets_a_warning(run, tmp_path):
    (tmp_path / "empty.toml").write_text("# steps = 100\n")
    with pytest.warns(UserWarning, match=r"empty\.toml is empty, so the whole recipe applies"):
        train(shutil.copytree(run, tmp_path / "run"), tmp_path / "empty.toml", resume=True)


def solitaire_run(out, stage, **keys):
    stages = [stage | {"rollout": 8, "minibatch": 256}]
    keys |= {"steps": 30_000, "envs": 256, "eval_games": 50, "stages": stages}
    return train(out, training.Config().changed(keys), players=1)


def solitaire_score(agent):
    return arena.match(DICE, [agent], 1000, workers=1, players=1).agents[0].mean_score


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
@pytest.mark.parametrize("stage", [{"kind": "imitation"}, {"kind": "ppo"}])
def test_each_kind_of_stage_learns(tmp_path, stage, optimizer):
    assert solitaire_score(solitaire_run(tmp_path, stage, optimizer=optimizer)) > 6


class LastMove:
    def act(self, decisions):
        masks = decisions.action_mask
        return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def test_a_copied_phase_follows_even_a_bad_teacher(tmp_path):
    out = solitaire_run(tmp_path, {"copied": {"rolling": 1}}, teacher=f"{__file__}:LastMove")
    teachers = solitaire_score(LastMove())
    assert solitaire_score(out) == pytest.approx(teachers, abs=0.3)
    assert teachers < solitaire_score("random")


def test_smoothing_leaves_every_legal_move_its_share(tmp_path):
    out = solitaire_run(tmp_path, {"kind": "imitation", "smoothing": 0.5})
    step = envs.make_batch(DICE, 256, players=1).reset(seed=0)
    twofold = step.action_mask.sum(axis=1) == 2
    legal = step.action_mask[twofold] > 0
    logits = agents.make(out, DICE).logits(step.observation[twofold], legal)
    odds = np.exp(np.ptp(logits[legal].reshape(-1, 2), axis=1))
    assert np.median(odds) == pytest.approx(0.75 / 0.25, rel=0.25)


def test_muon_takes_steps_of_even_singular_values():
    torch.manual_seed(0)
    for shape in ((20, 50), (50, 20)):
        matrix, narrow = torch.zeros(shape), torch.zeros(2, 50)
        matrix.grad = torch.randn(shape) * torch.logspace(0, -1, shape[1])
        narrow.grad = torch.randn(2, 50)
        Muon([matrix, narrow], lr=0.1).step()
        sizes = torch.linalg.svdvals(matrix) / (0.1 * 0.2 * 50**0.5)
        assert 0.6 < sizes.min() <= sizes.max() < 1.25
        assert (matrix * matrix.grad).sum() < 0
        assert narrow.numpy() == pytest.approx(-0.1 * narrow.grad.sign().numpy(), rel=1e-3)


@every_game
@pytest.mark.long
def test_each_recipe_runs_when_scaled_down(game, tmp_path):
    config = {"eval_games": 2, "head_start": 2, "tables": [{}]}
    out = train(tmp_path, config, game, steps=200, **quick(game))
    assert 200 <= checkpoint(out)[0]["history"][-1]["steps"] < 230
    assert agents.make(out, game).game == game


def test_shaping_pays_the_lead_and_the_teacher_labels_every_step():
    config = training.Config().changed({"options": {"players": 3}, "stages": [{"imitation": 1}]})
    plain, shaped = (TeacherVecEnv(League(DICE, config), config, 16, seed=0) for _ in range(2))
    shaped.lead_reward, shaped.taught = 0.5, True
    plain.start_games()
    shaped.start_games()
    rng, extra, playing = np.random.default_rng(0), np.zeros(16), np.ones(16, bool)
    for _ in range(12):
        masks = plain.action_masks()
        actions = envs.sample_actions(masks, rng)
        _, rewards, dones, _ = shaped.step(actions)
        extra, playing = extra + rewards - plain.step(actions)[1], playing & ~dones
        assert masks[np.arange(16), shaped.take_labels().actions].all()
    games = shaped.tables[0][0]
    own = games.pool.scores[np.arange(16), games.seats]
    lead = own - (games.pool.scores.sum(axis=1) - own) / 2
    assert lead[playing].any()
    assert extra[playing] == pytest.approx(0.5 * lead[playing])


@pytest.mark.parametrize("steps", [1, 777, 10**6, 123_456_789])
def test_segments_cover_the_steps_in_stage_order(steps):
    config = training.default_config("starfarers").changed({"steps": steps})
    done, stages = 0, []
    while done < steps:
        segment = next_segment(config, done)
        done, stages = done + Rollouts.of(config, segment).steps, [*stages, segment.stage_number]
    assert done - steps <= max(steps // 8, len(config.tables))
    assert stages == sorted(stages)
    longer = stage_steps(continued(config, config.changed({"steps": 2 * steps})))
    assert longer[-1] == range(stage_steps(config)[-1].start, 2 * steps)


def test_a_responder_gains_on_a_weak_agent():
    settings = {"games": 200, "attacks": "ppo", "progress": False, "target_wins": 1}
    found = training.exploit(DICE, "random", 512, **settings)
    assert (found.start, found.par, found.games) == ("pretrained", 0.5, 200)
    assert found.gain == pytest.approx(found.win_share - 0.5)
    assert found.gain_interval[0] > 0.1
    with pytest.raises(AstrozooError, match="solitaire"):
        training.exploit(DICE, "scripted", players=1)
