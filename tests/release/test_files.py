"""Files that the release wrote open whole, and carry on as they did there."""

import json
import pickle
import shutil

import pandas as pd
import pytest
import torch
from release import matches, scenes
from release.pins import DICE, FOLDER, losses, read
from sb3_contrib import MaskablePPO

from astrozoo import arena, training

SCENES, REPORTS = read("games")["scenes"], read("matches")["reports"]
RUN = FOLDER / "run"


def unpickled(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", sorted(SCENES.keys() - scenes.NOT_PICKLED))
def test_a_pickle_plays_on_and_can_be_pickled_again(name):
    thing = unpickled(f"pickles/{name}")
    again = pickle.dumps(thing)
    assert scenes.play_on(thing) == SCENES[name]
    assert scenes.play_on(pickle.loads(again)) == SCENES[name]


def test_a_pickled_report():
    report = unpickled("report")
    assert losses(REPORTS["tournament"], matches.summary(report)) == []
    assert "pretrained" in repr(report)
    assert report.difference("scripted", "random") == matches.tournament().difference(0, 1)


def test_an_unfinished_tournament_resumes(tmp_path):
    out, counts = shutil.copytree(FOLDER / "unfinished_tournament", tmp_path / "out"), []
    report = matches.tournament(out=out, progress=lambda done, _: counts.append(done))
    assert (counts[0], counts[-1]) == (24, 48)
    assert losses(REPORTS["tournament"], matches.summary(report)) == []


def test_a_finished_match_writes_the_same_report_and_can_be_made_longer(tmp_path):
    then = FOLDER / "finished_match"
    out, counts = shutil.copytree(then, tmp_path / "out"), []
    for name in ("report.json", "games.csv"):
        (out / name).unlink()
    matches.stored_match(out=out)
    old, new = (json.loads((each / "report.json").read_text()) for each in (then, out))
    assert losses(old | {"versions": {}}, new) == []
    old, new = (pd.read_csv(each / "games.csv") for each in (then, out))
    assert new[old.columns].equals(old)
    longer = matches.stored_match(12, out=out, progress=lambda done, _: counts.append(done))
    assert counts[0] == 8
    assert matches.summary(longer) == matches.summary(matches.stored_match(12))


def test_replays_keep_their_names_and_play_the_same(tmp_path):
    matches.stored_match(2, record=tmp_path)
    for path in (FOLDER / "replays").iterdir():
        then, now = arena.load_replay(path), arena.load_replay(tmp_path / path.name)
        assert then.check() is None
        assert (then.log(-1), then.result) == (now.log(-1), now.result)


@pytest.mark.parametrize(
    "load",
    [
        lambda path, env: training.load(path, DICE, env, allow_pickle=True),
        lambda path, env: MaskablePPO.load(path, env, device="cpu"),
    ],
    ids=["astrozoo", "sb3"],
)
def test_the_model_zip_holds_the_weights_and_learns_on(load):
    env = training.make_vec_env(DICE, 16)
    model = load(RUN / "model.zip", env)
    assert isinstance(model.policy, training.GamePolicy)
    assert model.policy.optimizer.state
    shown = torch.as_tensor(env.reset())
    values = model.policy.predict_values(shown)
    assert torch.allclose(values, training.load(RUN, DICE, env).policy.predict_values(shown))
    model.learn(1)
    assert not torch.equal(values, model.policy.predict_values(shown))
    assert arena.match(DICE, [model, "random"], 2)[0].errors == 0


def test_an_unfinished_run_plays_and_resumes(tmp_path):
    out = shutil.copytree(RUN, tmp_path / "run")
    assert arena.match(DICE, [out, "random"], 2, workers=1)[0].errors == 0
    training.train(DICE, out, resume=True, progress=False)
    then, now = (pd.read_csv(each / "curve.csv") for each in (RUN, out))
    assert (then["steps"].tolist(), now["steps"].tolist()) == ([256, 512], [256, 512, 768, 1024])
    assert now[then.columns][:2].equals(then)
    old, new = (json.loads((each / "config.json").read_text()) for each in (RUN, out))
    assert losses(old, new) == []
