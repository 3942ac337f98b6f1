"""Nothing is replaced unasked, and a refusal comes before any game is played."""

import pytest

from astrozoo import arena, envs
from astrozoo.envs import AstrozooError
from support import DICE


class Counter:
    calls = 0

    def act(self, decisions):
        Counter.calls += 1
        return decisions.action_mask.argmax(axis=1)


def report():
    return arena.match(DICE, ["scripted", "random"], 2)


def save_replay(path, **settings):
    env = envs.make(DICE)
    env.reset(seed=0)
    env.save_replay(path, **settings)


def to_gif(path, **settings):
    save_replay(path.with_name("game"), overwrite=True)
    arena.load_replay(path.with_name("game")).to_gif(path, frames=2, **settings)


def benchmark(agent="random", **settings):
    return arena.benchmark("merchant_prince", agent, quick=True, **settings)


# By the file that is in the way: what would write it, given its path.
WRITERS = [
    ("report.json", lambda file, **s: arena.match(DICE, [Counter], 2, out=file.parent, **s)),
    ("games.csv", lambda file, **s: arena.tournament(DICE, [Counter], 2, out=file.parent, **s)),
    ("action.npy", lambda file, **s: arena.collect(DICE, [Counter], 2, out=file.parent, **s)),
    ("collection.json", lambda file, **s: arena.collect(DICE, [Counter], 2, out=file.parent, **s)),
    ("config.json", lambda file, **s: arena.tune(DICE, Counter, 24, out=file, **s)),
    ("benchmark.png", lambda file, **s: benchmark(Counter, out=file.parent, **s)),
    ("report.png", lambda file, **s: report().save(file.parent, **s)),
    ("benchmark.json", lambda file, **s: benchmark().save(file.parent, **s)),
    ("rows.csv", lambda file, **s: report().to_csv(file, **s)),
    ("game.replay", save_replay),
    ("game.gif", to_gif),
]


@pytest.mark.parametrize(("name", "write"), WRITERS, ids=[name for name, _ in WRITERS])
def test_a_file_is_replaced_only_with_overwrite(tmp_path, monkeypatch, name, write):
    monkeypatch.setattr(Counter, "calls", 0)
    (file := tmp_path / name).write_bytes(b"mine")
    with pytest.raises(AstrozooError, match=f"{name} already exists.*overwrite=True"):
        write(file)
    with pytest.raises(AstrozooError, match="overwrite must be True or False"):
        write(file, overwrite="no")
    assert (file.read_bytes(), Counter.calls) == (b"mine", 0)
    assert {each.name for each in tmp_path.iterdir()} <= {name, ".lock", "game"}
    write(file, overwrite=True)
    assert file.read_bytes() != b"mine"


def test_a_users_second_run_does_not_replace_the_replays_of_the_first(tmp_path):
    arena.match(DICE, [Counter, "random"], 4, record=tmp_path)
    with pytest.raises(AstrozooError, match=r"\.replay already exists"):
        arena.match(DICE, [Counter, "random"], 2, record=tmp_path)
    assert len(list(tmp_path.iterdir())) == 4
    arena.match(DICE, [Counter, "random"], 2, record=tmp_path, overwrite=True)
    assert len(list(tmp_path.iterdir())) == 2


def test_an_overwritten_benchmark_resumes_with_nothing_of_the_old_one(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > 36:
            raise KeyboardInterrupt

    monkeypatch.setattr(arena.Report, "save", lambda *_, **__: None)
    benchmark(out=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        benchmark("scripted", out=tmp_path, overwrite=True, progress=interrupt)
    card = benchmark("scripted", out=tmp_path)
    assert (card == benchmark("scripted"), 36 < card.reused <= 72) == (True, True)


def test_a_run_that_stopped_before_its_first_game_leaves_the_folder_free(tmp_path):
    with pytest.raises(AstrozooError, match="has stopped"):
        arena.match(DICE, {"bot": lambda *_: 1 / 0}, 2, out=tmp_path)
    assert arena.match(DICE, {"bot": Counter}, 2, out=tmp_path).games == 2


def test_the_flags(astrozoo, bot, tmp_path):
    match = "match", DICE, bot("first"), "random", "--games", 2, "--out", tmp_path, "--json"
    assert [astrozoo(*match, *more)[0] for more in ([], [], ["--overwrite"])] == [0, 2, 0]
    status, _, said = astrozoo(*match, "--resume")
    assert (status, "2 of 2 games were reused" in said) == (0, True)
    assert "resume needs the folder" in astrozoo(*match[:6], "--resume")[2]
    tune = "tune", DICE, "--games", 24, "--out", tmp_path / "report.json"
    assert [astrozoo(*tune, *more)[0] for more in ([], ["--overwrite"])] == [2, 0]


def test_a_benchmark_that_is_refused_keeps_its_scorecard(tmp_path):
    arena.benchmark(DICE, "random", quick=True, out=tmp_path, workers=1)
    with pytest.raises(AstrozooError, match="without resume"):
        arena.benchmark(DICE, "scripted", quick=True, out=tmp_path, resume=True, overwrite=True)
    assert (tmp_path / "benchmark.json").exists()
