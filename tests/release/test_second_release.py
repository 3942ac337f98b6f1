"""Files that commit 70b33cf wrote open whole, and carry on as they did there."""

import json
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest
from release import matches, scenes, second
from release.pins import DICE, digest, losses

from astrozoo import agents, arena, training
from astrozoo.envs import AstrozooError

PINS = json.loads((second.FOLDER / "pins.json").read_text())


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(second.FOLDER, tmp_path / "stored"))


def unpickled(name):
    return pickle.loads(Path("pickles", f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", PINS["pickles"])
def test_a_pickle_plays_on_and_can_be_pickled_again(name):
    thing = unpickled(name)
    again = pickle.dumps(thing)
    assert scenes.play_on(thing) == PINS["pickles"][name]
    assert scenes.play_on(pickle.loads(again)) == PINS["pickles"][name]


@pytest.mark.parametrize("name", PINS["journals"])
def test_a_journal_resumes_with_the_deals_and_seats_that_it_began_with(name):
    is_users = name.startswith(("users", "live"))
    if is_users:
        with pytest.raises(AstrozooError, match=r"resume=True|have changed"):
            second.JOURNALS[name](24, out=name)
    report = second.JOURNALS[name](24, out=name, resume=is_users)
    assert report.reused == 16
    assert losses(PINS["journals"][name], matches.summary(report)) == []


def test_a_journal_still_knows_an_edited_bot():
    Path("bot.py").write_text(second.BOT.replace("-1", "0"))
    with pytest.raises(AstrozooError, match="have changed"):
        second.JOURNALS["users_match"](16, out="users_match", resume=True)


def test_a_pickled_report():
    report = unpickled("report")
    assert losses(PINS["journals"]["users_tournament"], matches.summary(report)) == []
    assert ("bot.py:act" in repr(report), len(report.stats())) == (True, 4 * 24)


def test_a_benchmark_is_reused_whole_and_its_scorecard_opens():
    then = json.loads(Path("benchmark/benchmark.json").read_text())
    card = second.benchmark(out="benchmark")
    assert card.reused == card.games == 360
    del then["citation"], then["versions"]
    for now in (card, unpickled("scorecard")):
        assert losses(then, json.loads(json.dumps(now.to_dict()))) == []
        assert now.citation in repr(now)


def test_tuned_styles_play():
    assert digest(agents.make("scripted:style.json", DICE).bot.weights) == PINS["style"]
    assert arena.match(DICE, ["scripted:exploit/cma.json", "random"], 40)[0].win_share > 0.6


def test_an_exploits_result_is_made_again():
    then = json.loads(Path("exploit/exploit.json").read_text())
    now = training.exploit(DICE, "random", games=24, attacks="exploiters,cma", progress=False)
    assert losses(then, json.loads(json.dumps(now.to_dict()))) == []


def test_a_collection_is_collected_again():
    arena.collect(DICE, ["scripted", "pretrained:v1"], 2, out="again", **second.SHORT)
    for folder in ("collection", "again"):
        arrays = arena.load_collection(folder)
        assert {name: digest(each) for name, each in arrays.items()} == PINS["collection"]


def test_transcripts_are_added_to():
    then = {path: path.read_text() for path in Path("transcripts").iterdir()}
    second.converse()
    now = {path: path.read_text() for path in Path("transcripts").iterdir()}
    assert now == {path: 2 * text for path, text in then.items()}


def test_an_experts_run_plays_and_resumes():
    assert scenes.play_on(agents.make("expert_run", DICE)) == PINS["expert"]
    then = pd.read_csv("expert_run/curve.csv")
    second.train_expert(steps=8000, resume=True)
    now = pd.read_csv("expert_run/curve.csv")
    assert now[then.columns][: len(then)].equals(then)
    assert now["steps"].iloc[-1] >= 8000
