import json
import os
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

from astrozoo import arena
from support import DICE


def test_json_is_one_object_whatever_the_bots_print(astrozoo, bot):
    agents = [bot("chatty"), bot("failing")]
    flags = ["--games", "1e1", "--seed", 2**64, "-o", "Max-Steps=1_000", "-o", "forced-keep=on"]
    flags += ["--on-error", "forfeit"]
    status, out, err = astrozoo("match", "Empire-Admiral-Fleet", *agents, *flags, "--json")
    assert status == 0
    assert "from C" in err
    assert "KeyError: 'no such plan'" in err
    expected = arena.match(
        DICE, agents, 10, 2**64, max_steps=1000, forced_keep=True, on_error="forfeit"
    )
    assert json.loads(out) == json.loads(json.dumps(expected.to_dict()))


def test_a_tournament_prints_tables_and_leaves_its_files(astrozoo, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    flags = ["--games", 6, "--out", "~/résultats 1", "--record", "~/my games"]
    status, out, _ = astrozoo("tournament", DICE, "random", "scripted", "random", *flags)
    assert status == 0
    assert all(words in out for words in ("rating", "Win matrix", "by seat", "random #2"))
    files = {file.name for file in (tmp_path / "résultats 1").glob("[a-z]*")}
    assert files == {"results.journal", "report.json", "report.png", "games.csv"}
    assert len(list((tmp_path / "my games").iterdir())) == 6


@pytest.mark.parametrize(
    "flags", ["--games=many", "--workers=0", "--seed=-1", "-oseed=1", "-ogame=x", "-oplayers=9"]
)
def test_a_mistake_exits_with_one_message(astrozoo, flags):
    status, out, err = astrozoo("match", DICE, "random", flags, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_tune_ends_with_a_command_that_runs_and_offers_no_resume(astrozoo, tmp_path, monkeypatch):
    line = "tune", DICE, "--games", 24, "--out", tmp_path / "my bot.json"
    _, *advised = shlex.split(astrozoo(*line)[1].partition("result: ")[2])
    assert astrozoo(*advised, "--games", 2)[0] == 0

    def interrupted(**_):
        raise KeyboardInterrupt

    monkeypatch.setattr(arena, "tune", interrupted)
    status, _, err = astrozoo(*line)
    assert (status, "resume" in err) == (130, False)


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_command_leaves_no_workers_and_resumes(astrozoo, bot, tmp_path, stop):
    journal = tmp_path / "out" / "results.journal"
    agents = [bot("Stalling"), "random"]
    command = ["tournament", DICE, *agents, "--games=60", "--out", journal.parent, "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "astrozoo.cli", *command, "--workers=2"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while not ((tmp_path / "stalled").exists() and journal.read_bytes().count(b"\n") > 3):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT) if stop == "ctrl-c" else process.kill()
        # The pipe closes once every worker has gone too.
        err = process.communicate(timeout=120)[1]
    assert len(workers) >= 2
    if stop == "ctrl-c":
        assert process.returncode == 130
        assert err == f"astrozoo: interrupted. Add --resume to carry on from {journal.parent}.\n"
    (tmp_path / "go").touch()
    saved = journal.read_bytes()
    resumed = json.loads(astrozoo(*command, "--workers=1", "--resume")[1])
    assert journal.read_bytes().startswith(saved)
    expected = arena.tournament(DICE, agents, 60)[0]
    assert resumed["agents"][0]["score_interval"] == list(expected.score_interval)
